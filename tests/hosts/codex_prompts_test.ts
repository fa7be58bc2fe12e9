/** Codex in its terminal, followed through its daemon. */
import assert from "node:assert/strict";
import { INSTRUCTIONS } from "../../core/tools/specs.ts";
import { answerPrompt, sessionsOf } from "../support/live_session.ts";
import { end } from "../support/processes.ts";
import { sleep, until } from "../support/waiting.ts";
import { COMMAND, configure, opened, otherClient } from "./codex.ts";
import { codexDaemon } from "./drivers.ts";
import { mainJob } from "./main_job.ts";
import { callWords } from "./model.ts";
import { ALLOW, deny, idle, listed, prompts, runs, shown, stayAway, writeFirst } from "./person.ts";
import { hostScenario } from "./stage.ts";

/** Has the model ask to run the command, and returns its prompt once the terminal shows it too. */
async function raise(box, host) {
  await idle(box);
  await host.prompt(COMMAND);
  await host.tty.shows("Yes, proceed");
  return await shown(box);
}

hostScenario(
  codexDaemon,
  mainJob("a command is allowed, denied, or settled in the terminal"),
  async (stage) => {
    const { box, model } = stage;
    const host = await opened(stage);
    const ask = () => raise(box, host);
    const first = await ask();
    assert.match(first.detail, /echo ran >> runs/);
    await stayAway();
    assert.equal((await answerPrompt(box, first, ALLOW)).confirmed, true);
    assert.partialDeepStrictEqual(await idle(box), { last_words: "Done.", worktree: box.project });
    assert.equal((await answerPrompt(box, await ask(), deny("Not on Fridays"))).confirmed, true);
    await model.sees("Not on Fridays");
    const dismissed = await ask();
    await host.tty.keys("Escape");
    await ask();
    assert.equal((await answerPrompt(box, dismissed, ALLOW)).code, "prompt_gone");
    assert.equal(runs(box), 1);
    await stayAway();
    await host.tty.keys("y");
    assert.deepEqual((await idle(box)).lacks, []);
    assert.equal(runs(box), 2);

    const raced = await ask();
    await Promise.all([host.tty.keys("y"), answerPrompt(box, raced, ALLOW)]);
    await idle(box);
    assert.equal(runs(box), 3, "allowed on both sides at once, it runs once");
    assert.doesNotMatch(await host.tty.screen(), /Yes, proceed/);

    for (const lead of [0, 5, 10, 15, 20]) {
      const [prompt, before] = [await ask(), runs(box)];
      const denying = sleep(lead).then(() => answerPrompt(box, prompt, deny()));
      const [, { confirmed }] = await Promise.all([host.tty.keys("y"), denying]);
      await idle(box);
      assert.equal(runs(box) - before, confirmed ? 0 : 1, "with both at once, Inbox says which won");
      // If the Deny won, the key went into the prompt line.
      await host.tty.keys("C-u");
    }
  },
);

hostScenario(codexDaemon, "a subagent's dialog is only shown", async (stage) => {
  const { box } = stage;
  const host = await opened(stage);
  await host.prompt(callWords("spawn_agent", { task_name: "count", message: COMMAND, fork_turns: "none" }));
  const prompt = await shown(box);
  assert.match(prompt.detail, /echo ran >> runs/);
  assert.equal((await answerPrompt(box, prompt, ALLOW)).code, "prompt_not_answerable");
  await host.tty.shows("Yes, proceed");
  await host.tty.keys("y");
  await prompts(box, 0);
  await until(() => runs(box) === 1);
});

hostScenario(codexDaemon, "dialogs work with the Inbox paused, killed or stopped", async (stage) => {
  const { box } = stage;
  const host = await opened(stage);
  async function allowInTerminal(count) {
    await host.tty.shows("Yes, proceed");
    await host.tty.keys("y");
    await until(() => runs(box) === count);
  }
  const { pid } = box.registry;
  box.defer(() => end(pid, "SIGCONT"));
  end(pid, "SIGSTOP");
  await host.prompt(COMMAND);
  await allowInTerminal(1);
  await host.idle();
  end(pid, "SIGCONT");
  await listed(box, ({ last_words }) => last_words);

  await raise(box, host);
  await box.killServer();
  await allowInTerminal(2);
  await box.start();
  await idle(box);

  await box.ok(["stop"]);
  await host.prompt(COMMAND);
  await host.tty.shows("Yes, proceed");
  await box.start();
  assert.equal((await answerPrompt(box, await shown(box), ALLOW)).confirmed, true);
  await until(() => runs(box) === 3);
});

hostScenario(codexDaemon, "a question that did not stop the turn waits after it", async (stage) => {
  const { box, model } = stage;
  const host = await opened(stage);
  const questions = [{ title: "Which colour?", options: ["Red", "Teal"] }];
  const ask = () => host.prompt(callWords("request_user_input_async", { questions }));
  await ask();
  const prompt = await shown(box);
  assert.partialDeepStrictEqual(prompt.questions, [{ prompt: "Which colour?", choices: [{ label: "Red" }] }]);
  await answerPrompt(box, prompt, { selected: ["Teal"] });
  await model.sees("Which colour?\\nTeal");
  await idle(box);

  await ask();
  const late = await shown(box);
  await stage.settle(host);
  await idle(box);
  assert.equal((await answerPrompt(box, late, { selected: ["Red"] })).code, "prompt_gone");
});

hostScenario(
  codexDaemon,
  "write first and Send now arrive once, and watch-only answers nothing",
  async (stage) => {
    const { box, model } = stage;
    await box.ok(["connect", "codex", "--watch-only"]);
    const host = await opened(stage);
    model.answer = { hold: true };
    const first = await writeFirst(box, "Hold on");
    await model.held();
    model.answer = {};
    await box.untilDeliveries(first.thread_id, "delivered");
    // Its tools and instructions are the last section in the description of the script tool.
    const { description } = model.requests[0].tools.find(({ name }) => name === "exec");
    const [own] = /## mcp__inbox\n[^]*/.exec(description);
    assert.ok(own.includes(INSTRUCTIONS) && Buffer.byteLength(JSON.stringify(own)) < 7_000, own);
    const second = await writeFirst(box, "Change course", { now: true });
    model.release();
    await box.untilDeliveries(second.thread_id, "delivered", "delivered");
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
    // Codex repeats a request that a message overtook, so only the last one is counted in.
    const history = JSON.stringify(model.requests.at(-1).body.input);
    for (const words of ["Hold on", "Change course", "After Esc"]) {
      assert.equal(history.split(words).length, 2, words);
    }
    assert.equal(runs(box), 0);

    await stage.open();
    await until(async () => (await sessionsOf(box)).filter(({ state }) => state === "idle").length === 2);
    assert.equal((await sessionsOf(box)).length, 2);
  },
);

hostScenario(codexDaemon, "Plan mode's question and plan are answered", async (stage) => {
  const { box, model } = stage;
  configure(box, (text) => `model_reasoning_effort = "high"\nsandbox_mode = "read-only"\n${text}`);
  const host = await opened(stage);
  await host.tty.keys("BTab");
  await host.tty.shows("Plan mode");
  const options = ["Red", "Teal"].map((label) => ({ label, description: "A colour" }));
  const questions = [{ id: "colour", header: "Colour", question: "Which?", options }];
  await host.prompt(callWords("request_user_input", { questions }));
  const question = await shown(box);
  assert.deepEqual(question.notes, []);
  await answerPrompt(box, question, { selected: ["Teal"] });
  await model.sees("Teal");
  await idle(box);
  await host.prompt("PROPOSE");
  const plan = await shown(box);
  assert.match(plan.detail, /# Paint it/);
  assert.match(plan.notes[0], /leaves Plan mode/);
  await answerPrompt(box, plan, ALLOW);
  const { body } = await model.sees("Implement the plan.");
  assert.deepEqual([model.requests[0].body.reasoning.effort, body.reasoning.effort], ["medium", "high"]);
  const client = await otherClient(box);
  assert.partialDeepStrictEqual(
    await client.request("thread/resume", { threadId: (await idle(box)).session }),
    {
      collaborationMode: { mode: "default" },
      approvalPolicy: "on-request",
      sandbox: { type: "readOnly" },
    },
  );
});

hostScenario(
  codexDaemon,
  "a plan that the terminal moved to a new thread cannot be started again",
  async (stage) => {
    const { box } = stage;
    const host = await opened(stage);
    await host.tty.keys("BTab");
    await host.tty.shows("Plan mode");
    await host.prompt("PROPOSE");
    const plan = await shown(box);
    await host.tty.shows("clear context");
    await host.tty.keys("2");
    await until(async () => (await sessionsOf(box)).some(({ prompts }) => prompts[0]?.only_shown));
    assert.equal((await answerPrompt(box, plan, ALLOW)).code, "prompt_gone");
  },
);
