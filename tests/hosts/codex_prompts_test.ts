/** Codex in its terminal, followed through its daemon. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { read, until } from "../support/sandbox.ts";
import { codexDaemon } from "./drivers.ts";
import { callWords } from "./model.ts";
import { hostScenario } from "./stage.ts";

const COMMAND = callWords("exec_command", {
  cmd: "echo ran >> runs",
  sandbox_permissions: "require_escalated",
  justification: "To count",
});

const sessions = async (box) => (await box.api("sessions")).sessions;
const inState = (box, wanted) =>
  until(async () => (await sessions(box)).find(({ state }) => state === wanted), wanted);
const prompted = async (box) => (await inState(box, "blocked")).prompts[0];
const answer = (box, { id, questions: [{ key }] }, label, note?) =>
  box.api(`prompts/${id}/answer`, { questions: [{ key, answer: { selected: [label], note } }] });

async function opened({ box, open }) {
  await box.start();
  const host = await open();
  await inState(box, "idle");
  return host;
}

hostScenario(codexDaemon, "a command is allowed, denied, or settled in the terminal", async (stage) => {
  const { box, model } = stage;
  const host = await opened(stage);
  const runs = () => read(join(box.project, "runs"));
  async function ask() {
    await inState(box, "idle");
    await host.prompt(COMMAND);
    await host.tty.shows("Yes, proceed");
    return await prompted(box);
  }
  const first = await ask();
  assert.match(first.detail, /echo ran >> runs/);
  assert.equal((await answer(box, first, "Allow")).confirmed, true);
  assert.partialDeepStrictEqual(await inState(box, "idle"), { last_words: "Done.", worktree: box.project });
  await answer(box, await ask(), "Deny", "Not on Fridays");
  await model.sees("Not on Fridays");
  const dismissed = await ask();
  await host.tty.keys("Escape");
  await ask();
  await assert.rejects(answer(box, dismissed, "Allow"), /prompt_gone|has closed/);
  assert.equal(runs(), "ran\n");
  await host.tty.keys("y");
  assert.deepEqual((await inState(box, "idle")).lacks, []);
  assert.equal(runs(), "ran\nran\n");

  const patch = `*** Begin Patch\n*** Add File: ${box.home}/note\n+hello\n*** End Patch`;
  await host.prompt(callWords("exec", `text(await tools.apply_patch(${JSON.stringify(patch)}))`));
  const edit = await prompted(box);
  assert.match(edit.detail, /note\nhello/);
  await answer(box, edit, "Allow");
  await until(() => read(join(box.home, "note")));
  assert.equal((await sessions(box)).length, 1);
});

hostScenario(
  codexDaemon,
  "write first and Send now arrive once, and watch-only answers nothing",
  async (stage) => {
    const { box, model } = stage;
    await box.ok(["connect", "codex", "--watch-only"]);
    const host = await opened(stage);
    const [{ id }] = await sessions(box);
    const send = async (words, now?) =>
      (await box.api(`sessions/${id}/message`, { words, now, idempotency_key: crypto.randomUUID() })).reply;
    const first = await send("HOLD on");
    await model.held();
    await box.untilDeliveries(first.thread_id, "delivered");
    assert.match(JSON.stringify(model.requests[0].body), /Inbox is where the person/);
    const second = await send("Change course", true);
    model.release();
    await box.untilDeliveries(second.thread_id, "delivered");
    await model.sees("Change course");
    await inState(box, "idle");

    await host.prompt(COMMAND);
    const prompt = await prompted(box);
    await assert.rejects(answer(box, prompt, "Allow"), /not_answerable|watch only/);
    await host.tty.shows("Yes, proceed");
    await host.tty.keys("Escape");
    await inState(box, "idle");
    await send("After Esc");
    await model.sees("After Esc");
    for (const words of ["HOLD on", "Change course", "After Esc"]) {
      assert.equal(model.requests.filter(({ text }) => text.includes(words)).length, 1, words);
    }
    assert.equal(read(join(box.project, "runs")), "");

    await stage.open();
    await until(async () => (await sessions(box)).filter(({ state }) => state === "idle").length === 2);
    assert.equal((await sessions(box)).length, 2);
  },
);

hostScenario(codexDaemon, "Plan mode's question and plan are answered", async (stage) => {
  const { box, model } = stage;
  const host = await opened(stage);
  await host.tty.keys("BTab");
  await host.tty.shows("Plan mode");
  const options = ["Red", "Teal"].map((label) => ({ label, description: "A colour" }));
  const questions = [{ id: "colour", header: "Colour", question: "Which?", options }];
  await host.prompt(callWords("request_user_input", { questions }));
  await answer(box, await prompted(box), "Teal");
  await model.sees("Teal");
  await inState(box, "idle");
  await host.prompt("PROPOSE");
  const plan = await prompted(box);
  assert.match(plan.detail, /# Paint it/);
  await answer(box, plan, "Allow");
  await model.sees("Implement the plan.");
});
