/** Claude Code's session and its own dialogs, in its terminal interface. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { INSTRUCTIONS } from "../../core/tools/specs.ts";
import { end, filesIn, read, sleep, until, write } from "../support/sandbox.ts";
import { FULL, size } from "../support/stress.ts";
import { parallelModel } from "./claude_model.ts";
import { claudeTerminal } from "./claude_terminal.ts";
import { claude } from "./drivers.ts";
import { callWords } from "./model.ts";
import { adapterFile, hostScenario, shimsOf } from "./stage.ts";

const ALLOW = { selected: ["Allow"] };
const deny = (note) => ({ selected: ["Deny"], note });
const TAKEN = { status: 200, ok: true, confirmed: true };
const GONE = { code: "prompt_gone" };
const ONLY_SHOWN = { code: "prompt_not_answerable" };
const COUNT = { command: "echo x >> runs", description: "Count a run" };
const runs = (box) => read(join(box.project, "runs")).length / 2;

hostScenario(claude, "a session is listed from its start, and its model is instructed", async (stage) => {
  const { box, model } = stage;
  const host = await claudeTerminal(stage);
  const first = await host.session(({ has_pane }) => has_pane);
  assert.partialDeepStrictEqual(first, { worktree: box.project, state: "idle", steers: true, wakes: true });
  await host.type("/rename Checkout");
  await host.tty.shows("renamed");
  await host.type("Hello");
  const done = await host.session(({ last_words }) => last_words === "Done.");
  assert.deepEqual([done.title, done.lacks], ["Checkout", []]);

  const [{ body, tools }] = model.requests;
  assert.ok(body.system.some(({ text }) => text.includes(INSTRUCTIONS)));
  const cost = Buffer.byteLength(
    JSON.stringify([tools.filter(({ name }) => /inbox/.test(name)), INSTRUCTIONS]),
  );
  if (FULL) console.log(`Tools and instructions: ${cost} bytes`);
  assert.ok(cost < 7_000, `${cost} bytes`);

  await host.idle();
  await host.type("/clear");
  await host.session(({ id, has_pane, steers }) => id !== first.id && has_pane && steers);
  assert.equal((await box.api("sessions")).sessions.length, 1);
});

hostScenario(claude, "an allowed command runs once, and a denied one never", async (stage) => {
  const { box, model } = stage;
  const host = await claudeTerminal(stage);
  const prompt = await host.raise("Bash", COUNT);
  assert.equal(prompt.detail, 'echo x >> runs\n\n# description: "Count a run"');
  await host.tty.shows("Do you want to proceed?");
  assert.deepEqual(await host.answer(prompt, ALLOW), TAKEN);
  await host.idle();
  assert.deepEqual(await host.answer(await host.raise("Bash", COUNT), deny("Not on Fridays")), TAKEN);
  await model.sees("Not on Fridays");
  await host.idle();
  assert.equal(runs(box), 1);
  assert.doesNotMatch(await host.tty.screen(), /Do you want to proceed/);
  assert.deepEqual(box.holding("Count a run"), []);
  await until(() => shimsOf(host.tty.pid).length === 1, "the children that held the hooks to end");
});

hostScenario(claude, "a dialog that the terminal closed takes no late answer", async (stage) => {
  const { box } = stage;
  const host = await claudeTerminal(stage);
  const slow = { command: "echo x >> runs; until [ -e go ]; do sleep 0.1; done" };
  const allowed = await host.raise("Bash", slow);
  await host.press("1");
  await host.session(({ state }) => state === "working");
  assert.partialDeepStrictEqual(await host.answer(allowed, deny()), GONE);
  write(join(box.project, "go"), "");
  await host.idle();

  const dismissed = await host.raise("Bash", slow);
  await host.press("Escape");
  await host.idle();
  const open = await host.raise("Bash", slow);
  for (const late of [allowed, dismissed]) {
    assert.partialDeepStrictEqual(await host.answer(late, ALLOW), GONE);
  }
  assert.deepEqual([await host.prompts(1), runs(box)], [[open], 1]);

  const [, answer] = await Promise.all([host.tty.keys("1"), host.answer(open, deny())]);
  await host.idle();
  assert.equal(runs(box), answer.confirmed ? 1 : 2, "with both at once, Inbox says which won");
  assert.doesNotMatch(await host.tty.screen(), /inbox:|hook error/i);
});

hostScenario(claude, "Esc at any moment withdraws the prompt, and leaves no process", async (stage) => {
  const host = await claudeTerminal(stage);
  for (let round = 0; round < size(10, 100); round++) {
    await host.raise("Bash", COUNT);
    await host.tty.keys("Escape");
    await host.idle();
  }
  await until(() => shimsOf(host.tty.pid).length === 1, "the children that held the hooks to end");
});

hostScenario(claude, "questions are answered from either side", async (stage) => {
  const host = await claudeTerminal(stage);
  const asked = (question, multiSelect, ...labels) => (
    { question, header: "H", multiSelect, options: labels.map((label) => ({ label, description: "Why" })) }
  );
  const questions = [
    asked("Which parts?", true, "Auth", "Logs, all"),
    asked("Which queue?", false, "A", "B"),
  ];
  const prompt = await host.raise("AskUserQuestion", { questions });
  assert.partialDeepStrictEqual(prompt.questions, [
    { kind: "multi", prompt: "Which parts?", choices: [{ label: "Auth", description: "Why" }] },
    { kind: "single", prompt: "Which queue?" },
  ]);
  assert.deepEqual(await host.answer(prompt, { selected: ["Auth", "Logs, all"] }, { other: "Kafka" }), TAKEN);
  assert.match((await stage.model.sees("Kafka")).text, /Auth, \\"Logs, all/);
  await host.idle();
  await host.raise("AskUserQuestion", { questions: questions.slice(1) });
  await host.press("Enter");
  await host.idle();
});

hostScenario(claude, "a write and an edit are shown as diffs", async (stage) => {
  const host = await claudeTerminal(stage);
  const file_path = join(stage.box.project, "list.txt");
  for (
    const [tool, input, diff] of [
      ["Write", { content: "a\nb\nc\n" }, "+a\n+b\n+c"],
      ["Write", { content: "a\nB\nc\n" }, " a\n-b\n+B\n c"],
      ["Edit", { old_string: "c", new_string: "d", replace_all: true }, "-c\n+d\n\n# replace_all: true"],
    ]
  ) {
    const prompt = await host.raise(tool, { file_path, ...input });
    assert.equal(prompt.detail, `--- ${file_path}\n+++ ${file_path}\n${diff}`);
    assert.deepEqual(await host.answer(prompt, ALLOW), TAKEN);
    await host.idle();
  }
  assert.equal(read(file_path), "a\nB\nd\n");
});

hostScenario(claude, "a plan is sent back, then approved without widening the mode", async (stage) => {
  const { box, model } = stage;
  const host = await claudeTerminal(stage, { mode: "plan" });
  await host.type("Plan it");
  const [file_path] = /\/[^\s"]+\/plans\/[\w-]+\.md/.exec(JSON.stringify((await model.sees("Plan it")).body));
  await host.idle();
  write(file_path, "# Plan\n\nMove the queue.");
  const prompt = await host.raise("ExitPlanMode", {});
  assert.partialDeepStrictEqual(prompt, { kind: "plan", detail: "# Plan\n\nMove the queue." });
  assert.deepEqual(await host.answer(prompt, deny("Add a rollback")), TAKEN);
  await model.sees("Add a rollback");
  await host.idle();
  assert.deepEqual(await host.answer(await host.raise("ExitPlanMode", {}), ALLOW), TAKEN);
  await model.sees("approved your plan");
  await host.idle();
  await host.tty.shows("manual mode on");
  await host.raise("Write", { file_path: join(box.project, "new.txt"), content: "x" });
});

hostScenario(claude, "two dialogs at once each get their own answer", async (stage) => {
  const { box, model } = stage;
  const host = await claudeTerminal(stage, { url: parallelModel(stage) });
  const [file_path] = ["north", "south"].map((name) => write(join(box.root, name), `Secret of the ${name}`));
  await host.type(`TWICE north south ${callWords("Read", { file_path })}`);
  const prompts = await host.prompts(2);
  const [north, south] = ["north", "south"].map((name) =>
    prompts.find(({ detail }) => detail.includes(name))
  );
  assert.deepEqual(await host.answer(south, ALLOW), TAKEN);
  assert.deepEqual(await host.prompts(1), [north]);
  assert.deepEqual(await host.answer(north, deny()), TAKEN);
  assert.doesNotMatch((await model.sees("Secret of the south")).text, /Secret of the north/);
});

hostScenario(claude, "a subagent's dialog is only shown", async (stage) => {
  const host = await claudeTerminal(stage);
  const task = { description: "Count", prompt: callWords("Bash", COUNT), run_in_background: true };
  const prompt = await host.raise("Agent", task);
  assert.match(prompt.detail, /echo x >> runs/);
  assert.partialDeepStrictEqual(await host.answer(prompt, ALLOW), ONLY_SHOWN);
  await host.press("1");
  await host.prompts(0);
  await until(() => runs(stage.box) === 1);
});

hostScenario(claude, "a host that only watches has no prompt answered", async (stage) => {
  await stage.box.ok(["connect", "claude-code", "--watch-only"]);
  const host = await claudeTerminal(stage);
  assert.partialDeepStrictEqual(await host.answer(await host.raise("Bash", COUNT), ALLOW), ONLY_SHOWN);
  await host.press("Escape");
  await host.idle();
  assert.equal(runs(stage.box), 0);
});

hostScenario(claude, "dialogs work with the Inbox paused, killed or stopped", async (stage) => {
  const { box } = stage;
  const host = await claudeTerminal(stage);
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
  await host.session(({ last_words }) => last_words);

  await host.raise("Bash", COUNT);
  await box.killServer();
  await allowInTerminal(2);
  await box.start();
  await host.idle();

  await box.ok(["stop"]);
  await host.type(callWords("Bash", COUNT));
  await host.tty.shows("Do you want to proceed?");
  await box.start();
  assert.deepEqual(await host.answer((await host.prompts(1))[0], ALLOW), TAKEN);
  await host.idle();

  await host.raise("Bash", COUNT);
  for (const shim of shimsOf(host.tty.pid)) end(shim);
  await allowInTerminal(4);
});

hostScenario(claude, "a headless run is not held at a permission", async ({ box, model }) => {
  const { code } = await claude.once(box, model, callWords("Bash", COUNT)).finish();
  assert.deepEqual([code, runs(box)], [0, 0]);
});

hostScenario(claude, "write first and Send now arrive once", async (stage) => {
  const { box, model } = stage;
  const host = await claudeTerminal(stage);
  const { id } = await host.session();
  const send = async (words, more) =>
    (await box.api(`sessions/${id}/message`, { idempotency_key: crypto.randomUUID(), words, ...more })).reply;
  const inFlight = () => until(() => filesIn(join(box.dir, "claims")).some((path) => read(path) === "1"));
  const first = await send(`Please run it.\n${callWords("Bash", COUNT)}`);
  const [prompt] = await host.prompts(1);
  const now = await send("Stop there", { now: true });
  await inFlight();
  await host.answer(prompt, ALLOW);
  assert.match((await model.sees("Stop there")).text, /tool_result/, "it came within the turn");
  await box.untilDeliveries(now.thread_id, "delivered");
  await host.idle();

  // A turn that makes no further call takes it as the start of the next.
  await host.type("HOLD");
  await model.held();
  const last = await send("And this", { now: true });
  await inFlight();
  model.release();
  await box.untilDeliveries(last.thread_id, "delivered");
  await model.woken(last);
  await host.idle();
  assert.deepEqual([first, now, last].map((reply) => model.wakes(reply)), [["A"], ["A"], ["A"]]);
});

hostScenario(claude, "reading a reply's file raises a permission, which Inbox can answer", async (stage) => {
  const { box, model } = stage;
  const host = await claudeTerminal(stage);
  const { sha256 } = await box.upload("The attached words");
  await box.api(`sessions/${(await host.session()).id}/message`, {
    idempotency_key: "1",
    attachments: [{ sha256, name: "notes.txt" }],
  });
  const [file_path] = /\/[^\s"]+\/copies\/[^\s"]+\.txt/.exec((await model.sees("notes.txt")).text);
  await host.idle();
  const prompt = await host.raise("Read", { file_path });
  assert.equal(prompt.questions[0].prompt, "Use Read?");
  assert.deepEqual(await host.answer(prompt, ALLOW), TAKEN);
  await model.sees("The attached words");
});

hostScenario(claude, "an API that has changed costs one ability, and says so", async (stage) => {
  const path = adapterFile(stage.box, claude);
  const changed = read(path).replace("|PermissionRequest", "").replace("promptModel:", "renamed:");
  write(path, changed.replace("$.env.get(", "$.env.renamed("));
  const host = await claudeTerminal(stage);
  assert.match((await host.raise("Bash", COUNT)).only_shown, /does not tell Inbox/);
  await host.press("1");
  assert.match(`${(await host.idle()).lacks}`, /where a session runs.*tell the model/);
});

if (FULL) {
  hostScenario(claude, "dialogs that are left for two minutes can still be answered", async (stage) => {
    const host = await claudeTerminal(stage, { url: parallelModel(stage) });
    const [file_path] = ["north", "south"].map((name) => write(join(stage.box.root, name), `In the ${name}`));
    await host.type(`TWICE north south ${callWords("Read", { file_path })}`);
    const prompts = await host.prompts(2);
    await sleep(120_000);
    const south = prompts.find(({ detail }) => detail.includes("south"));
    assert.deepEqual(await host.answer(south, ALLOW), TAKEN);
    await host.press("1");
    assert.match((await stage.model.sees("In the south")).text, /In the north/);
  });
}
