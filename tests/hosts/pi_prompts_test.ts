/** Pi's session, and other extensions' dialogs, in its terminal interface. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { write } from "../support/files.ts";
import { answerPrompt } from "../support/live_session.ts";
import { end } from "../support/processes.ts";
import { mainJob } from "./main_job.ts";
import { callWords } from "./model.ts";
import { assertInstructed, assertWritesArrive, attachFile, idle, listed, shown } from "./person.ts";
import { piTerminal } from "./pi_terminal.ts";
import { hostScenario } from "./stage.ts";

const GATE = `export default (pi) => pi.on("tool_call", async ({ toolName }, { ui }) => {
  if (toolName === "bash" && !await ui.confirm("Run it?", "Gate")) return { block: true, reason: "Gated" };
});`;

hostScenario(
  piTerminal,
  "a session is listed from its start, and can be written to",
  async ({ box, model, open }) => {
    const host = await open();
    assert.partialDeepStrictEqual(await listed(box), {
      host: "pi",
      title: null,
      project: { root: box.project },
      steers: true,
      has_pane: true,
    });
    await assertWritesArrive(box, model, host);
    assertInstructed(model.requests[0]);
    await host.prompt("/name Checkout");
    const { last_words, lacks } = await listed(box, ({ title }) => title === "Checkout");
    assert.deepEqual([last_words, lacks], ["Done.", []]);

    const path = await attachFile(box, model);
    await host.prompt(callWords("read", { path }));
    await model.sees("In the file");
  },
);

hostScenario(
  piTerminal,
  mainJob("another extension's dialog is only shown"),
  async ({ box, model, open }) => {
    write(join(box.home, ".pi", "agent", "extensions", "gate.js"), GATE);
    const host = await open();
    const run = callWords("bash", { command: "echo ran-$((1 + 1))" });
    await host.prompt(run);
    const prompt = await shown(box);
    assert.deepEqual([prompt.answerable, prompt.questions[0].prompt], [false, "Run it?"]);
    assert.equal((await answerPrompt(box, prompt, { text: "Yes" })).code, "prompt_not_answerable");
    await host.tty.keys("Escape");
    await model.sees("Gated");
    await idle(box);

    const { pid } = box.registry;
    end(pid, "SIGSTOP");
    box.defer(() => end(pid, "SIGCONT"));
    await host.prompt(run);
    await host.tty.shows("Run it?");
    await host.tty.keys("Enter");
    await model.sees("ran-2");
  },
);
