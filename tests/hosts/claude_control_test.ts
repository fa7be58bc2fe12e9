/** Running Claude Code from the Inbox, in its terminal interface. */
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { ALLOW_FOR_SESSION } from "../../core/sessions/allow.ts";
import { read, write } from "../support/files.ts";
import { answerPrompt } from "../support/live_session.ts";
import { until } from "../support/waiting.ts";
import { claudeTerminal } from "./claude_terminal.ts";
import {
  checkAllowForSession,
  checkReadsAttachedFile,
  checkTextStep,
  checkWatchAndStop,
  commandsOf,
  runCommand,
} from "./control_checks.ts";
import { nextSession } from "./conversation_checks.ts";
import { claude } from "./drivers.ts";
import { callWords } from "./model.ts";
import { ALLOW, deny, idle, listed, shown, writeFirst } from "./person.ts";
import { hostScenario } from "./stage.ts";

const STOPPED = /The person stopped your last turn/;
const labelsOf = (prompt) => prompt.questions[0].choices.map(({ label }) => label);

async function start({ box, model }, mode?, options?) {
  const host = await claudeTerminal(box, model, mode, options);
  const settings = [box.home, box.project].flatMap((folder) =>
    ["settings.json", "settings.local.json"].map((name) => join(folder, ".claude", name))
  );
  return {
    ...host,
    prompt: host.type,
    shell: (command) => callWords("Bash", { command }),
    read: (file_path) => callWords("Read", { file_path }),
    settings: () => settings.map(read),
    startNewSession: () => host.type("/clear"),
    /** Has the model make a call, and waits for the turn to end with no prompt. */
    async unasked(tool, input) {
      const words = crypto.randomUUID();
      model.answer = { words };
      await host.type(callWords(tool, input));
      await listed(box, ({ state, last_words }) => state === "idle" && last_words === words);
    },
    /** Has the model make a call, and answers the prompt that this raises. */
    async asked(tool, input, answer = deny()) {
      const prompt = await host.raise(tool, input);
      assert.equal((await answerPrompt(box, prompt, answer)).status, 200);
      await idle(box);
      return prompt;
    },
  };
}

hostScenario(claude, "a session is watched, stopped and given commands", async (stage) => {
  const { box, model } = stage;
  write(join(box.project, ".claude/commands/greet.md"), "Greet $ARGUMENTS warmly");
  write(join(box.project, ".claude/skills/tidy/SKILL.md"), "---\ndescription: Tidies\n---\nSweep the floor");
  // Only a subscription has usage limits.
  const host = await start(stage, "default", {
    env: { ANTHROPIC_AUTH_TOKEN: "", CLAUDE_CODE_OAUTH_TOKEN: "test" },
  });
  await checkWatchAndStop(stage, host);
  assert.match((await model.sees("Do it the other way")).text, STOPPED);

  // The Inbox started this turn, and it waits at a dialog.
  await writeFirst(box, host.shell("sh other.sh"));
  await shown(box);
  assert.doesNotMatch(model.requests.at(-1).text, STOPPED);
  const first = await listed(box);
  assert.equal((await box.api(`sessions/${first.id}/interrupt`, {})).status, 200);
  await idle(box);
  await checkTextStep(stage, host);
  assert.match((await model.sees("Look for it")).text, STOPPED);

  const reset = Math.floor(Date.now() / 1000) + 3_600;
  const limit = { "status": "allowed", "5h-utilization": "0.9", "5h-reset": `${reset}` };
  model.answer = {
    headers: Object.fromEntries(
      Object.entries(limit).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]),
    ),
  };
  const names = await commandsOf(box);
  assert.deepEqual(["model", "config", "diff", "exit"].filter((name) => names.includes(name)), []);
  await runCommand(stage, "greet", "Ann");
  await model.sees("Greet Ann warmly");
  await until(() => box.holding("/greet Ann").length, "the command in the conversation");
  const { usage } = await listed(box, ({ usage }) => usage.limits.length);
  assert.deepEqual(usage.limits, [{
    name: "5-hour",
    used_percent: 90,
    resets_at: new Date(reset * 1000).toISOString(),
  }]);
  assert.ok(usage.context_tokens && usage.context_limit && usage.cost_usd, JSON.stringify(usage));
  await runCommand(stage, "tidy");
  await model.sees("Sweep the floor");

  await runCommand(stage, "compact");
  await host.tty.shows("Compacted");
  await runCommand(stage, "clear");
  assert.deepEqual((await nextSession(box, first)).lacks, []);
});

hostScenario(claude, "a grant covers what its card says, and ends with the session", async (stage) => {
  const { box, model } = stage;
  const host = await start(stage);
  await checkAllowForSession(stage, host);
  await answerPrompt(box, await shown(box), deny());
  await idle(box);
  const grant = async (tool, input) =>
    (await host.asked(tool, input, { selected: [ALLOW_FOR_SESSION] })).questions[0].choices[2].description;

  assert.match(await grant("Bash", { command: "git init one" }), /"git init" with any plain arguments/);
  await host.unasked("Bash", { command: "git init two" });
  await host.asked("Bash", { command: "git init three; sh count.sh" });

  const file_path = join(box.project, "notes.txt");
  assert.match(await grant("Write", { file_path, content: "One" }), /change \S+notes\.txt in any way/);
  await host.unasked("Edit", { file_path, old_string: "One", new_string: "Two" });
  assert.equal(read(file_path), "Two");
  await host.asked("Write", { file_path: join(box.project, "other.txt"), content: "One" });

  const [north, south] = ["north", "south"].map((name) => write(join(box.root, "maps", name), name));
  const secret = write(join(box.root, "secret"), "A secret");
  assert.match(await grant("Read", { file_path: north }), /read any file under \S+maps\//);
  await host.unasked("Read", { file_path: south });

  await checkReadsAttachedFile(stage, host);
  const copies = join(box.dir, "copies");
  for (const folder of [copies, dirname(north)]) {
    Deno.symlinkSync(secret, join(folder, "link.txt"));
    await host.asked("Read", { file_path: join(folder, "link.txt") });
  }
  await host.asked("Read", { file_path: `${copies}/../inbox.json` });
  await host.asked("Write", { file_path: join(copies, "new.txt"), content: "One" });
  assert.ok(!model.requests.some(({ text }) => text.includes("A secret")));
});

hostScenario(
  claude,
  "an approved plan keeps the mode from before, or takes the one chosen",
  async (stage) => {
    const { box, model } = stage;
    const host = await start(stage, "acceptEdits");
    await host.tty.keys("BTab");
    await host.tty.shows("plan mode on");
    await host.type("Plan it");
    write(
      /\/[^\s"]+\/plans\/[\w-]+\.md/.exec(JSON.stringify((await model.sees("Plan it")).body))[0],
      "# Plan",
    );
    await idle(box);
    const prompt = await host.asked("ExitPlanMode", {}, ALLOW);
    assert.deepEqual(labelsOf(prompt), [
      "Allow",
      "Deny",
      "Allow, and use auto mode",
      "Allow, and ask before each edit",
    ]);
    await host.tty.shows("accept edits on");

    for (
      const [label, sign] of [["Allow, and ask before each edit", "manual mode on"], [
        "Allow, and use auto mode",
        "auto mode on",
      ]]
    ) {
      await host.unasked("EnterPlanMode", {});
      await host.asked("ExitPlanMode", {}, { selected: [label] });
      await host.tty.shows(sign);
    }
  },
);
