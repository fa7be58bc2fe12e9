/** Claude Code's session and its own dialogs, in its terminal interface. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { filesIn, read, write } from "../support/files.ts";
import { answerPrompt } from "../support/live_session.ts";
import { end } from "../support/processes.ts";
import { size } from "../support/stress.ts";
import { until } from "../support/waiting.ts";
import { claudeTerminal } from "./claude_terminal.ts";
import { claude } from "./drivers.ts";
import { mainJob } from "./main_job.ts";
import { callWords } from "./model.ts";
import {
  ALLOW,
  assertInstructed,
  deny,
  idle,
  listed,
  prompts,
  runs,
  shown,
  stayAway,
  writeFirst,
} from "./person.ts";
import { adapterFile, hostScenario, shimsOf } from "./stage.ts";

const TAKEN = { status: 200, ok: true, confirmed: true };
const GONE = { code: "prompt_gone" };
const ONLY_SHOWN = { code: "prompt_not_answerable" };
const COUNT = { command: "echo x >> runs", description: "Count a run" };

hostScenario(
  claude,
  "a session is listed from its start, and its model is instructed",
  async ({ box, model }) => {
    const host = await claudeTerminal(box, model);
    const first = await listed(box, ({ has_pane }) => has_pane);
    assert.partialDeepStrictEqual(first, { worktree: box.project, state: "idle", steers: true, wakes: true });
    await host.type("/rename Checkout");
    await host.tty.shows("renamed");
    await host.type("Hello");
    const done = await listed(box, ({ last_words }) => last_words === "Done.");
    assert.deepEqual([done.title, done.lacks], ["Checkout", []]);

    assertInstructed(model.requests[0]);

    await idle(box);
    await host.type("/clear");
    await listed(box, ({ id, has_pane, steers }) => id !== first.id && has_pane && steers);
  },
);

hostScenario(
  claude,
  mainJob("an allowed command runs once, and a denied one never"),
  async ({ box, model }) => {
    const host = await claudeTerminal(box, model);
    const prompt = await host.raise("Bash", COUNT);
    assert.deepEqual([prompt.detail, prompt.notes.at(-1)], ["echo x >> runs", 'description: "Count a run"']);
    await host.tty.shows("Do you want to proceed?");
    assert.deepEqual(await answerPrompt(box, prompt, ALLOW), TAKEN);
    await idle(box);
    assert.deepEqual(await answerPrompt(box, await host.raise("Bash", COUNT), deny("Not on Fridays")), TAKEN);
    await model.sees("Not on Fridays");
    await idle(box);
    assert.equal(runs(box), 1);
    await until(async () => !/Do you want to proceed/.test(await host.tty.screen()), "the dialog to close");
    assert.deepEqual(box.holding("Count a run"), []);
    await until(() => shimsOf(host.tty.pid).length === 1, "the children that held the hooks to end");
  },
);

hostScenario(claude, "a dialog that the terminal closed takes no late answer", async ({ box, model }) => {
  const host = await claudeTerminal(box, model);
  const slow = { command: "echo x >> runs; until [ -e go ]; do sleep 0.1; done" };
  const allowed = await host.raise("Bash", slow);
  await host.press("1");
  await listed(box, ({ state }) => state === "working");
  assert.partialDeepStrictEqual(await answerPrompt(box, allowed, deny()), GONE);
  write(join(box.project, "go"), "");
  await idle(box);

  const dismissed = await host.raise("Bash", slow);
  await host.press("Escape");
  await idle(box);
  const open = await host.raise("Bash", slow);
  for (const late of [allowed, dismissed]) {
    assert.partialDeepStrictEqual(await answerPrompt(box, late, ALLOW), GONE);
  }
  assert.deepEqual([await prompts(box, 1), runs(box)], [[open], 1]);

  const [, answer] = await Promise.all([host.tty.keys("1"), answerPrompt(box, open, deny())]);
  await idle(box);
  assert.equal(runs(box), answer.confirmed ? 1 : 2, "with both at once, Inbox says which won");
  assert.doesNotMatch(await host.tty.screen(), /inbox:|hook error/i);
});

hostScenario(
  claude,
  "Esc at any moment withdraws the prompt, and leaves no process",
  async ({ box, model }) => {
    const host = await claudeTerminal(box, model);
    for (let round = 0; round < size(10, 100); round++) {
      await host.raise("Bash", COUNT);
      await host.tty.keys("Escape");
      await idle(box);
    }
    await until(() => shimsOf(host.tty.pid).length === 1, "the children that held the hooks to end");
  },
);

hostScenario(claude, "questions are answered from either side", async ({ box, model }) => {
  const host = await claudeTerminal(box, model);
  const asked = (question, multiSelect, ...labels) => (
    { question, header: "H", multiSelect, options: labels.map((label) => ({ label, description: "Why" })) }
  );
  const questions = [
    asked("Which parts?", true, "Auth", "Logs, all"),
    asked("Which queue?", false, "A", "B"),
  ];
  const prompt = await host.raise("AskUserQuestion", { questions });
  assert.partialDeepStrictEqual(prompt.questions, [
    { kind: "multi", prompt: "H: Which parts?", choices: [{ label: "Auth", description: "Why" }] },
    { kind: "single", prompt: "H: Which queue?" },
  ]);
  assert.deepEqual(
    await answerPrompt(box, prompt, { selected: ["Auth", "Logs, all"] }, { other: "Kafka" }),
    TAKEN,
  );
  assert.match((await model.sees("Kafka")).text, /Auth, \\"Logs, all/);
  await idle(box);
  await host.raise("AskUserQuestion", { questions: questions.slice(1) });
  await host.press("Enter");
  await idle(box);
});

hostScenario(
  claude,
  "a plan is sent back, then approved without widening the mode",
  async ({ box, model }) => {
    const host = await claudeTerminal(box, model, "plan");
    await host.type("Plan it");
    const [file_path] = /\/[^\s"]+\/plans\/[\w-]+\.md/.exec(
      JSON.stringify((await model.sees("Plan it")).body),
    );
    await idle(box);
    write(file_path, "# Plan\n\nMove the queue.");
    const prompt = await host.raise("ExitPlanMode", {});
    assert.partialDeepStrictEqual(prompt, { kind: "plan", detail: "# Plan\n\nMove the queue." });
    assert.deepEqual(await answerPrompt(box, prompt, deny("Add a rollback")), TAKEN);
    await model.sees("Add a rollback");
    await idle(box);
    const outdated = await host.raise("ExitPlanMode", {});
    write(file_path, "# Plan\n\nDrop the queue.");
    assert.partialDeepStrictEqual(await answerPrompt(box, outdated, ALLOW), GONE);
    const current = await shown(box);
    assert.match(current.detail, /Drop the queue/);
    assert.deepEqual(await answerPrompt(box, current, ALLOW), TAKEN);
    await model.sees("approved your plan");
    await idle(box);
    await host.tty.shows("manual mode on");
    await host.raise("Write", { file_path: join(box.project, "new.txt"), content: "x" });
  },
);

hostScenario(claude, "two dialogs at once each get their own answer", async ({ box, model }) => {
  const host = await claudeTerminal(box, model);
  const [file_path] = ["north", "south"].map((name) => write(join(box.root, name), `Secret of the ${name}`));
  await host.type(`TWICE north south ${callWords("Read", { file_path })}`);
  const both = await prompts(box, 2);
  const [north, south] = ["north", "south"].map((name) => both.find(({ detail }) => detail.includes(name)));
  assert.deepEqual(await answerPrompt(box, south, ALLOW), TAKEN);
  assert.equal((await prompts(box, 1))[0].id, north.id);
  assert.deepEqual(await answerPrompt(box, north, deny()), TAKEN);
  assert.doesNotMatch((await model.sees("Secret of the south")).text, /Secret of the north/);
});

hostScenario(claude, "a subagent's dialog is only shown", async ({ box, model }) => {
  const host = await claudeTerminal(box, model);
  const task = { description: "Count", prompt: callWords("Bash", COUNT), run_in_background: true };
  const prompt = await host.raise("Agent", task);
  assert.match(prompt.detail, /echo x >> runs/);
  assert.partialDeepStrictEqual(await answerPrompt(box, prompt, ALLOW), ONLY_SHOWN);
  await host.press("1");
  await prompts(box, 0);
  await until(() => runs(box) === 1);
});

hostScenario(claude, "a host that only watches has no prompt answered", async ({ box, model }) => {
  await box.ok(["connect", "claude-code", "--watch-only"]);
  const host = await claudeTerminal(box, model);
  assert.partialDeepStrictEqual(await answerPrompt(box, await host.raise("Bash", COUNT), ALLOW), ONLY_SHOWN);
  await host.press("Escape");
  await idle(box);
  assert.equal(runs(box), 0);
});

hostScenario(claude, "dialogs work with the Inbox paused, killed or stopped", async ({ box, model }) => {
  const host = await claudeTerminal(box, model);
  async function allowInTerminal(count) {
    await host.press("1");
    await until(() => runs(box) === count);
  }
  const { pid } = box.registry;
  box.defer(() => end(pid, "SIGCONT"));
  end(pid, "SIGSTOP");
  await host.type(callWords("Bash", COUNT));
  await allowInTerminal(1);
  end(pid, "SIGCONT");
  await listed(box, ({ last_words }) => last_words);

  await host.raise("Bash", COUNT);
  await box.killServer();
  await allowInTerminal(2);
  await box.start();
  await idle(box);

  await box.ok(["stop"]);
  await host.type(callWords("Bash", COUNT));
  await host.tty.shows("Do you want to proceed?");
  await box.start();
  assert.deepEqual(await answerPrompt(box, await shown(box), ALLOW), TAKEN);
  await idle(box);

  await host.raise("Bash", COUNT);
  for (const shim of shimsOf(host.tty.pid)) end(shim);
  await allowInTerminal(4);
});

hostScenario(claude, "a headless run is not held at a permission", async ({ box, model }) => {
  const { code } = await claude.once(box, model, callWords("Bash", COUNT)).finish();
  assert.deepEqual([code, runs(box)], [0, 0]);
});

hostScenario(claude, "write first and Send now arrive once", async ({ box, model }) => {
  const host = await claudeTerminal(box, model);
  const inFlight = () => until(() => filesIn(join(box.dir, "claims")).some((path) => read(path) === "1"));
  const first = await writeFirst(box, `Please run it.\n${callWords("Bash", COUNT)}`);
  const prompt = await shown(box);
  const now = await writeFirst(box, "Stop there", { now: true });
  await inFlight();
  await answerPrompt(box, prompt, ALLOW);
  assert.match((await model.sees("Stop there")).text, /tool_result/, "it came within the turn");
  await box.untilDeliveries(now.thread_id, "delivered", "delivered");
  await idle(box);

  // A turn that makes no further call takes it as the start of the next.
  await host.type("HOLD");
  await model.held();
  const last = await writeFirst(box, "And this", { now: true });
  await inFlight();
  model.release();
  await box.untilDeliveries(last.thread_id, "delivered", "delivered", "delivered");
  await model.woken(last);
  await idle(box);
  assert.deepEqual([first, now, last].map((reply) => model.wakes(reply)), [["A"], ["A"], ["A"]]);
});

hostScenario(claude, "an API that has changed costs one ability, and says so", async ({ box, model }) => {
  const path = adapterFile(box, claude);
  const changed = read(path).replace('"classic.PermissionRequest",', "$& { renamed: true },")
    .replace("isArray(result.sections)", "isArray(result.renamed)");
  write(path, changed.replace('$.env.get("TMUX")', "$.env.renamed()"));
  const host = await claudeTerminal(box, model);
  assert.match((await host.raise("Bash", COUNT)).only_shown, /does not tell Inbox/);
  await host.press("1");
  assert.match(`${(await idle(box)).lacks}`, /where a session runs.*tell the model/);
});

hostScenario(
  claude,
  "dialogs that were left open are answered from either side",
  async ({ box, model }) => {
    const host = await claudeTerminal(box, model);
    const [file_path] = ["north", "south"].map((name) => write(join(box.root, name), `In the ${name}`));
    await host.type(`TWICE north south ${callWords("Read", { file_path })}`);
    const both = await prompts(box, 2);
    await stayAway();
    const south = both.find(({ detail }) => detail.includes("south"));
    assert.deepEqual(await answerPrompt(box, south, ALLOW), TAKEN);
    await host.press("1");
    assert.match((await model.sees("In the south")).text, /In the north/);
  },
);
