/** Codex in its terminal, followed through its daemon. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { answerPrompt, sessionsOf } from "../support/live_session.ts";
import { read, until } from "../support/sandbox.ts";
import { codexDaemon } from "./drivers.ts";
import { callWords } from "./model.ts";
import { ALLOW, deny, idle, runs, shown, writeFirst } from "./person.ts";
import { hostScenario } from "./stage.ts";

const COMMAND = callWords("exec_command", {
  cmd: "echo ran >> runs",
  sandbox_permissions: "require_escalated",
  justification: "To count",
});

async function opened({ box, open }) {
  await box.start();
  const host = await open();
  await idle(box);
  return host;
}

hostScenario(codexDaemon, "a command is allowed, denied, or settled in the terminal", async (stage) => {
  const { box, model } = stage;
  const host = await opened(stage);
  async function ask() {
    await idle(box);
    await host.prompt(COMMAND);
    await host.tty.shows("Yes, proceed");
    return await shown(box);
  }
  const first = await ask();
  assert.match(first.detail, /echo ran >> runs/);
  assert.equal((await answerPrompt(box, first, ALLOW)).confirmed, true);
  assert.partialDeepStrictEqual(await idle(box), { last_words: "Done.", worktree: box.project });
  await answerPrompt(box, await ask(), deny("Not on Fridays"));
  await model.sees("Not on Fridays");
  const dismissed = await ask();
  await host.tty.keys("Escape");
  await ask();
  assert.equal((await answerPrompt(box, dismissed, ALLOW)).code, "prompt_gone");
  assert.equal(runs(box), 1);
  await host.tty.keys("y");
  assert.deepEqual((await idle(box)).lacks, []);
  assert.equal(runs(box), 2);

  const patch = `*** Begin Patch\n*** Add File: ${box.home}/note\n+hello\n*** End Patch`;
  await host.prompt(callWords("exec", `text(await tools.apply_patch(${JSON.stringify(patch)}))`));
  const edit = await shown(box);
  assert.match(edit.detail, /note\nhello/);
  await answerPrompt(box, edit, ALLOW);
  await until(() => read(join(box.home, "note")));
});

hostScenario(
  codexDaemon,
  "write first and Send now arrive once, and watch-only answers nothing",
  async (stage) => {
    const { box, model } = stage;
    await box.ok(["connect", "codex", "--watch-only"]);
    const host = await opened(stage);
    const first = await writeFirst(box, "HOLD on");
    await model.held();
    await box.untilDeliveries(first.thread_id, "delivered");
    assert.match(JSON.stringify(model.requests[0].body), /Inbox is where the person/);
    const second = await writeFirst(box, "Change course", { now: true });
    model.release();
    await box.untilDeliveries(second.thread_id, "delivered");
    await model.sees("Change course");
    await idle(box);

    await host.prompt(COMMAND);
    const prompt = await shown(box);
    assert.equal((await answerPrompt(box, prompt, ALLOW)).code, "prompt_not_answerable");
    await host.tty.shows("Yes, proceed");
    await host.tty.keys("Escape");
    await idle(box);
    await writeFirst(box, "After Esc");
    await model.sees("After Esc");
    for (const words of ["HOLD on", "Change course", "After Esc"]) {
      assert.equal(model.requests.filter(({ text }) => text.includes(words)).length, 1, words);
    }
    assert.equal(runs(box), 0);

    await stage.open();
    await until(async () => (await sessionsOf(box)).filter(({ state }) => state === "idle").length === 2);
    assert.equal((await sessionsOf(box)).length, 2);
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
  await answerPrompt(box, await shown(box), { selected: ["Teal"] });
  await model.sees("Teal");
  await idle(box);
  await host.prompt("PROPOSE");
  const plan = await shown(box);
  assert.match(plan.detail, /# Paint it/);
  await answerPrompt(box, plan, ALLOW);
  await model.sees("Implement the plan.");
});
