/** Copilot CLI is watched, stopped, given commands and asked less often, from Inbox. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { ALLOW_FOR_SESSION } from "../../core/sessions/allow.ts";
import { read, write } from "../support/files.ts";
import { answerPrompt } from "../support/live_session.ts";
import { until } from "../support/waiting.ts";
import { OTHER_SERVER } from "./card_checks.ts";
import {
  checkAllowForSession,
  checkReadsAttachedFile,
  checkTextStep,
  checkWatchAndStop,
  commandsOf,
  runCommand,
} from "./control_checks.ts";
import { nextSession, postsOf, untilPosts } from "./conversation_checks.ts";
import { copilot } from "./copilot.ts";
import { callWords } from "./model.ts";
import { deny, idle, listed, shown } from "./person.ts";
import { hostScenario } from "./stage.ts";

const SETTINGS = ["settings.json", "config.json", "permissions-config.json", "mcp-config.json"];
const choicesOf = (prompt) => prompt.questions[0].choices;

async function start({ model, open }) {
  const host = await open();
  /** Has the model make one call. */
  async function make(words) {
    model.script = [words];
    await host.prompt(`Go on, ${crypto.randomUUID()}`);
    await until(() => !model.script.length, "the call");
  }
  return {
    ...host,
    make,
    shell: (command) => callWords("bash", { command, description: "Do it" }),
    read: (path) => callWords("view", { path }),
  };
}

async function refuse(box) {
  await answerPrompt(box, await shown(box), deny("No"));
  await idle(box);
}

hostScenario(copilot, "a turn is watched and stopped, and its commands run", async (stage) => {
  const { box, model } = stage;
  write(
    join(box.home, ".copilot", "skills", "tidy", "SKILL.md"),
    "---\nname: tidy\ndescription: Tidies\n---\nSweep the floor",
  );
  await box.start();
  const host = await start(stage);
  const session = await idle(box);
  assert.deepEqual(await commandsOf(box), ["compact", "plan", "review", "tidy"]);
  await checkWatchAndStop(stage, host);
  await checkTextStep(stage, host);
  const { usage, lacks } = await listed(box);
  assert.deepEqual([usage.model, usage.context_limit, usage.context_tokens > 0, lacks], [
    "m",
    128_000,
    true,
    [],
  ]);

  const id = session.conversation_id;
  const posts = await postsOf(box, id);
  await runCommand(stage, "tidy", "the hall");
  assert.match((await model.sees("Sweep the floor")).text, /the hall/);
  await untilPosts(box, id, [...posts, ["typed", "/tidy the hall"], ["finished", "Done."]]);
  await runCommand(stage, "review", "the doors");
  await model.sees("the doors");
  await runCommand(stage, "compact");
  await host.tty.shows("Compaction completed");

  /** Plans, approves with that choice, and returns the other ways that the card had. */
  async function approve(choice, mode, ...calls) {
    const summary = crypto.randomUUID();
    const finish = callWords("task_complete", { summary });
    model.script = [callWords("exit_plan_mode", { summary: "Paint it" }), ...calls, finish];
    await runCommand(stage, "plan", "the painting");
    const plan = await shown(box);
    model.requests = [];
    await answerPrompt(box, plan, { selected: [choice] });
    await model.sees(`You are now in ${mode} mode`);
    await listed(box, ({ state, last_words }) => state === "idle" && last_words === summary);
    return choicesOf(plan).slice(2).map(({ label }) => label);
  }
  const create = callWords("create", { path: join(box.project, "paint"), file_text: "Blue" });
  assert.deepEqual(await approve("Allow in Autopilot mode", "autopilot", create), [
    "Allow in Autopilot mode",
    "Leave plan mode only",
  ]);
  await model.sees("Permission denied");
  assert.deepEqual(await approve("Allow", "autopilot"), [
    "Allow in Interactive mode",
    "Leave plan mode only",
  ]);
});

hostScenario(
  copilot,
  "a grant has the scope that its card shows, and an attached file is read unasked",
  async (stage) => {
    const { box, model } = stage;
    // Copilot allows all of the temporary folder, which the whole sandbox would otherwise lie in.
    Deno.mkdirSync(box.env.TMPDIR = join(box.root, "tmp"));
    write(join(box.project, "package.json"), JSON.stringify({ scripts: { test: "sh count.sh" } }));
    const mcpServers = { not_inbox: { type: "stdio", tools: ["*"], ...OTHER_SERVER } };
    write(join(box.home, ".copilot", "mcp-config.json"), JSON.stringify({ mcpServers }));
    await box.start();
    const host = await start(stage);
    await checkReadsAttachedFile(stage, host);
    const copies = join(box.dir, "copies");
    const secret = write(join(box.dir, "secret"), "Not attached");
    Deno.symlinkSync(secret, join(copies, "link.txt"));
    for (const path of [join(copies, "link.txt"), `${copies}/../secret`]) {
      await host.make(host.read(path));
      await refuse(box);
    }

    await checkAllowForSession(stage, {
      ...host,
      repeatable: "npm test",
      different: "npm run other",
      settings: () => SETTINGS.map((name) => read(join(box.home, ".copilot", name))),
      async startNewSession() {
        await host.prompt("/clear");
        await host.tty.shows("wants elevated permissions");
        // This choice has Copilot remember the consent for the folder.
        await host.tty.keys("2");
        await host.idle();
      },
    });
    await refuse(box);

    async function grant(words, scope) {
      await host.make(words);
      const prompt = await shown(box);
      assert.match(choicesOf(prompt)[2].description, scope);
      await answerPrompt(box, prompt, { selected: [ALLOW_FOR_SESSION] });
      await idle(box);
    }
    await grant(
      callWords("create", { path: join(box.project, "one"), file_text: "1" }),
      /any file.*redirect/,
    );
    await host.make(host.shell("echo 2 > two"));
    await until(() => read(join(box.project, "two")), "the second file to be written unasked");
    await idle(box);
    await grant(callWords("echo", { words: "once" }), /echo of the server not_inbox/);
    await host.make(callWords("echo", { words: "twice" }));
    await model.sees("Echoed: twice");
    await idle(box);
    await host.make(callWords("sample", {}));
    await refuse(box);

    const before = await idle(box);
    await runCommand(stage, "clear");
    await nextSession(box, before);
  },
);
