/** Running a live session: its steps, its usage, Stop, its commands, and further ways to allow. */
import assert from "node:assert/strict";
import { LIMITS } from "../../core/limits.ts";
import { commandForm } from "../../core/sessions/control.ts";
import { answerPrompt, liveSession, PERMISSION } from "../support/live_session.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

scenario("a turn's steps are bounded, are read by their changes, and end with the turn", async (box) => {
  const host = await liveSession(box);
  const steps = (after = "") => box.api(`sessions/${host.id}/steps?after=${after}`);
  await host.startTurn("Task");
  await host.notify("turn/step", { id: "said", output: "First the tests.", state: "done" });
  await host.notify("turn/step", { id: "a", title: "Running npm test", input: "npm test", state: "running" });
  assert.ok((await host.listed(({ step }) => step === "Running npm test")).step_since);
  const first = await steps();
  assert.deepEqual(first.steps.map(({ kind, title, state }) => [kind, title, state]), [
    ["text", "First the tests.", "done"],
    ["tool", "Running npm test", "running"],
  ]);

  await host.notify("turn/step", { id: "a", output: `${"x".repeat(100_000)}3 passed`, state: "done" });
  await host.listed(({ step }) => step === null);
  const { steps: [changed, ...others], fresh } = await steps(first.cursor);
  assert.deepEqual([others, fresh], [[], false]);
  assert.match(changed.detail, /^npm test\n\nOutput:\n…x+3 passed$/);
  assert.ok(changed.detail.length < LIMITS.stepText + 100);

  for (let i = 0; i < LIMITS.steps; i++) {
    await host.notify("turn/step", { id: `${i}`, title: `Step ${i}`, state: "running" });
  }
  assert.equal((await host.endTurn({ outcome: "interrupted" })).step, null);
  const last = await steps();
  assert.deepEqual([last.steps.length, last.left_out, last.steps.at(-1).state], [LIMITS.steps, 2, "failed"]);
  assert.ok(
    box.logFiles.every((path) => !Deno.readTextFileSync(path).includes("npm test")),
    "no step is stored",
  );
  await host.startTurn("Next");
  assert.partialDeepStrictEqual(await steps(last.cursor), { fresh: true, left_out: 0 });
  assert.deepEqual((await steps()).steps, []);
});

scenario(
  "Stop is for the turn that the person saw, also when the next follows with no pause",
  async (box) => {
    const host = await liveSession(box);
    const stop = (known_since) => box.api(`sessions/${host.id}/interrupt`, { known_since });
    assert.equal((await stop()).code, "session_changed");
    const first = await host.startTurn("One", "one");
    const atPrompt = await host.raise().then(() => host.listed());
    assert.equal(atPrompt.turn_since, first.turn_since);
    for (const since of [first.since, first.turn_since, atPrompt.since]) {
      const stopping = stop(since);
      assert.equal((await host.next("turn/interrupt", true)).turn, "one");
      assert.equal((await stopping).status, 200);
    }

    await host.notify("dialog/close", { key: "1" });
    await host.notify("turn/end", { id: "one", outcome: "finished", words: "" });
    await host.notify("turn/start", { id: "two" });
    await host.listed(({ turn_since }) => turn_since && turn_since !== first.turn_since);
    for (const since of [first.since, atPrompt.since]) {
      assert.equal(
        (await stop(since)).code,
        "session_changed",
      );
    }

    const command = box.ok(["interrupt", host.conversationId]);
    assert.equal((await host.next("turn/interrupt", true)).turn, "two");
    await command;
    assert.equal(host.requests().length, 4);
  },
);

scenario("a second terminal on a working session does not hide its turn from Stop", async (box) => {
  const working = await liveSession(box);
  await working.startTurn("Task");
  const second = await liveSession(box);
  await second.tell("idle");
  await second.raise();
  const stopping = box.api(`sessions/${working.id}/interrupt`, {});
  await working.next("turn/interrupt", true);
  assert.equal((await stopping).status, 200);
});

scenario("a session runs only its own commands, and only between turns", async (box) => {
  const host = await liveSession(box);
  const listed = [{ name: "compact", description: "Sum\nup" }, { name: "no good" }, {
    name: "compact",
    description: "Sum up",
  }];
  async function asks(body) {
    const answer = box.api(`sessions/${host.id}/commands`, body);
    await host.next("commands/list", listed);
    return { answer };
  }
  assert.deepEqual((await (await asks()).answer).commands, [{ name: "compact", description: "Sum up" }]);
  assert.equal((await (await asks({ name: "model" })).answer).code, "validation_error");
  const { answer } = await asks({ name: "compact", arguments: "keep the plan" });
  assert.partialDeepStrictEqual(await host.next("commands/run", null), {
    name: "compact",
    arguments: "keep the plan",
  });
  assert.equal((await answer).status, 200);
  await host.startTurn("Task");
  assert.equal((await (await asks({ name: "compact" })).answer).code, "session_changed");
});

Deno.test("a path or a comment that starts with a slash has not the form of a command", () => {
  for (const text of ["/etc/hosts is wrong", "// why?", "/", "/ 2", "see /clear"]) {
    assert.equal(commandForm(text), undefined);
  }
  assert.deepEqual(commandForm(" /review  a.ts\nb.ts\n"), { name: "review", arguments: "a.ts\nb.ts" });
});

scenario("a session offers only what it can do, and says why not the rest", async (box) => {
  const [watched, lacking] = [
    await liveSession(box, "watched", { prompts: "watch" }),
    await liveSession(box, "lacking", { about: { without: ["commands"] } }),
  ];
  await watched.notify("session/usage", {
    model: "m",
    limits: [{ name: "5-hour", usedPercent: 91, resetsAt: "never" }],
  });
  await watched.notify("session/usage", { contextTokens: 5 });
  const { can, usage } = await watched.listed(({ usage }) => usage.context_tokens);
  assert.deepEqual([can, (await lacking.listed()).can], [["steps"], ["interrupt", "steps"]]);
  assert.deepEqual(usage, {
    model: "m",
    context_tokens: 5,
    context_limit: null,
    cost_usd: null,
    limits: [{ name: "5-hour", used_percent: 91, resets_at: null }],
  });
  assert.match(await box.ok(["agents"]), /5-hour limit 91% used/);
  await watched.startTurn("Task");
  const refusal = await box.api(`sessions/${watched.id}/interrupt`, {});
  assert.deepEqual([refusal.status, refusal.code], [409, "not_supported"]);
  assert.match(refusal.error, /watch only/);
  assert.equal((await box.api(`sessions/${lacking.id}/commands`)).code, "not_supported");
  assert.deepEqual([...watched.requests(), ...lacking.requests()], []);
});

scenario("a further way to allow follows Allow and Deny, and only its own pick passes it on", async (box) => {
  const host = await liveSession(box);
  const otherAllows = [{ label: "Allow for this session", description: "Every rm" }];
  for (
    const [selected, otherAllow] of [["Allow", undefined], [
      "Allow for this session",
      "Allow for this session",
    ]]
  ) {
    const prompt = await host.raise({ ...PERMISSION, otherAllows });
    assert.deepEqual(prompt.questions[0].choices.map(({ label, description }) => [label, description]), [
      ["Allow", null],
      ["Deny", null],
      ["Allow for this session", "Every rm"],
    ]);
    const answering = answerPrompt(box, prompt, { selected: [selected] });
    const { answer } = await host.next("dialog/answer", "taken");
    assert.deepEqual([answer.allow, answer.otherAllow], [true, otherAllow]);
    await answering;
  }
  const plain = await host.raise();
  assert.equal(
    (await answerPrompt(box, plain, { selected: ["Allow for this session"] })).code,
    "validation_error",
  );
});

for (const how of ["at once", "afterwards"]) {
  scenario(`Send now, asked ${how}, says so and outlasts a restart`, async (box) => {
    const host = await liveSession(box);
    await host.startTurn("Task");
    // A tool call of its own keeps the reply out for now.
    const { thread_id } = await host.ask("Other");
    const waiting = host.call("wait_for_reply", { thread_id, timeout_seconds: 50 });
    await box.untilAgent(thread_id, "waiting");
    const body = { idempotency_key: "k", words: "Not that", now: how === "at once" };
    const { reply } = await box.api(`sessions/${host.id}/message`, body);
    if (!body.now) await box.api(`messages/${reply.message_id}/resend`, { now: true });
    await box.killServer();
    await box.start();
    await until(async () =>
      (await box.ok(["show", host.conversationId])).includes("Sent into Pi's running turn")
    );
    await box.reply(thread_id, "Go on");
    await waiting;
    assert.equal((await host.next("wake/put", "delivered")).now, true);
  });
}
