/** The hosts that get the tools and no wake: each asks, waits and gets its reply, with no dialog in between. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { write } from "../support/files.ts";
import { QUEUE } from "../support/questions.ts";
import { until } from "../support/waiting.ts";
import { copilotEnv } from "./copilot.ts";
import { NODE, PROGRAMS } from "./install.ts";
import { mainJob } from "./main_job.ts";
import { callWords } from "./model.ts";
import { hostScenario } from "./stage.ts";

const settings = (box, folder, value) =>
  write(join(box.home, folder, "settings.json"), JSON.stringify(value, null, 2));
const general = { enableAutoUpdate: false };

/** A run with one prompt can show no dialog, so a tool that needs one fails there. */
const RUNS = [
  {
    title: "Gemini CLI",
    host: "gemini",
    prepare(box) {
      settings(box, ".gemini", {
        security: { auth: { selectedType: "gemini-api-key" } },
        model: { name: "gemini-2.5-flash" },
        general,
      });
      write(
        join(box.home, ".gemini", "trustedFolders.json"),
        JSON.stringify({ [box.project]: "TRUST_FOLDER" }),
      );
    },
    once: (box, model, prompt) =>
      box.exec([NODE, PROGRAMS.gemini, "-p", prompt], {
        env: { GEMINI_API_KEY: "test", GOOGLE_GEMINI_BASE_URL: model.url("A") },
      }),
  },
  {
    title: "Qwen Code",
    host: "qwen",
    prepare: (box) =>
      settings(box, ".qwen", {
        security: { auth: { selectedType: "openai" } },
        tools: { approvalMode: "default" },
        general,
      }),
    once: (box, model, prompt) =>
      box.exec([NODE, PROGRAMS.qwen, "-p", prompt], {
        env: { OPENAI_BASE_URL: `${model.url("A")}/v1`, OPENAI_API_KEY: "test", OPENAI_MODEL: "m" },
      }),
  },
  {
    title: "Copilot CLI without its extension",
    host: "copilot",
    name: "Copilot CLI",
    once: (box, model, prompt) =>
      box.exec([PROGRAMS.copilot, "--allow-tool", "inbox", "-p", prompt], {
        env: copilotEnv(box, model, "A"),
      }),
  },
];

for (const driver of RUNS) {
  hostScenario(
    driver,
    mainJob("it sees the tools, asks, and gets a long reply whole by waiting"),
    async ({ box, model }) => {
      await box.start();
      model.script = [callWords("send_message", { body: QUEUE }), callWords("wait_for_reply", {})];
      const running = driver.once(box, model, "Ask me").finish();
      const [{ thread_id, author }] = await until(async () => (await box.rows()).length && box.rows());
      assert.partialDeepStrictEqual(author, { host: driver.host, name: driver.name ?? driver.title });
      assert.match(JSON.stringify(model.requests[0].tools), /They read it cold/);
      await box.untilWaiting(thread_id);
      assert.doesNotMatch(model.requests[1].text, /will arrive by itself/);
      await box.reply(thread_id, `Use SQS\n${"A long line of the reply.\n".repeat(4_000)}`);
      const { text } = await model.sees("Use SQS");
      assert.match(text, /read_thread/, "the host has not cut off the call for the next page");
      assert.doesNotMatch(text, /truncated|too large/i);
      const { code, stderr } = await running;
      assert.equal(code, 0, stderr);
    },
  );
}
