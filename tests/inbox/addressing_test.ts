/** An answer reaches only its asker, whole and once. */
import assert from "node:assert/strict";
import { adapter } from "../support/adapter.ts";
import { end } from "../support/processes.ts";
import { ask, QUEUE } from "../support/questions.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const answer = ({ message_id, questions: [{ key }] }, label) => ({
  message_id,
  key,
  revision: 0,
  answer: { selected: [label] },
});

/** Two scripts that wait in one named thread. */
async function twoScripts(box) {
  const scripts = [];
  for (const prompt of ["Deploy to staging?", "Drop the production table?"]) {
    const child = box.spawn(["send", "--wait", "--thread", "deploy"]);
    void child.finish(ask(prompt));
    await until(() => child.stderr.includes("Sent."));
    scripts.push(child);
  }
  const [{ thread_id }] = await box.rows();
  await box.untilWaiting(thread_id);
  const [deploy, drop] = (await box.thread(thread_id)).messages;
  return { scripts, thread_id, deploy, drop };
}

scenario("of two scripts in one thread, only the one whose question was answered ends", async (box) => {
  const { scripts: [first, second], thread_id, deploy, drop } = await twoScripts(box);
  // As the window does, it names the thread's last message.
  await box.reply(drop.message_id, "", { questions: [answer(deploy, "Yes")] });
  assert.match((await first.done).stdout, /Deploy to staging.*Answer: Yes/s);
  await box.untilDeliveries(thread_id, "delivered");
  await box.reply(drop.message_id, "Certainly not");
  assert.partialDeepStrictEqual(await second.done, { code: 0, stdout: "Certainly not\n" });
});

scenario("a script takes no answer over from one that has gone", async (box) => {
  const { scripts: [first, second], thread_id, deploy, drop } = await twoScripts(box);
  first.kill();
  await box.reply(drop.message_id, "", { questions: [answer(deploy, "Yes")] });
  await box.untilDeliveries(thread_id, "gone");
  await box.reply(deploy.message_id, "Yes, really");
  await box.reply(drop.message_id, "No");
  assert.equal((await second.done).stdout, "No\n");
  assert.deepEqual(await box.deliveries(thread_id), ["gone", "gone", "delivered"]);
});

scenario(
  "when one Send answers two scripts, each gets its own answer and the words, also across a restart",
  async (box) => {
    const { scripts, thread_id, deploy, drop } = await twoScripts(box);
    for (const { pid } of scripts) end(pid, "SIGSTOP");
    await box.ok(["restart"]);
    const { body } = await box.reply(drop.message_id, "Careful", {
      questions: [answer(deploy, "Yes"), answer(drop, "No")],
    });
    assert.match(body, /Answer: Yes.*Answer: No/s, "the thread shows the whole");
    await box.ok(["restart"]);
    const part = (prompt, label) =>
      `Answered 1 question.\n\nCareful\n\n## Answers to your questions\n\n1 of 1 question answered.\n\n### Q1. ${prompt} (line 2)\nAnswer: ${label}\n`;
    end(scripts[0].pid, "SIGCONT");
    assert.equal((await scripts[0].done).stdout, part("Deploy to staging?", "Yes"));
    end(scripts[1].pid, "SIGCONT");
    assert.equal((await scripts[1].done).stdout, part("Drop the production table?", "No"));
    assert.deepEqual(await box.deliveries(thread_id), ["delivered", "delivered"]);
  },
  { ignore: !POSIX },
);

scenario("a wait returns no reply that is only for others, and read_thread still shows it", async (box) => {
  const [a, b, pi] = [await box.agent(), await box.agent(), await adapter(box)];
  const first = await a.send(ask("A?"));
  const { thread_id } = first;
  const second = await b.send(ask("B?"), { reply_to: thread_id });
  const third = await pi.call("send_message", { body: ask("C?"), reply_to: thread_id });
  await box.reply(third.message_id, "", { questions: [answer(first, "Yes"), answer(third, "No")] });
  assert.doesNotMatch((await pi.next("wake/put", "delivered")).text, /Q1\. A|Yes/);
  const { reply, questions } = await a.wait({ thread_id });
  assert.doesNotMatch(JSON.stringify([reply.body, questions]), /C\?|"No"/);
  await Promise.all([a.close(), pi.shim.finish()]);
  await box.untilAgent(thread_id, "gone");
  for (const cursor of [undefined, second.cursor]) {
    assert.equal((await b.wait({ thread_id, cursor, timeout_seconds: 1 })).status, "waiting");
  }
  assert.match((await b.read({ thread_id })).thread.messages.at(-1).body, /Answer: Yes.*Answer: No/s);
});

scenario(
  "words reach the author of the message that they are written to, beside another's answer",
  async (box) => {
    const [a, b] = [await box.agent(), await box.agent()];
    const first = await a.send(ask("A?"));
    const second = await b.send("News from B", { reply_to: first.thread_id });
    await box.reply(second.message_id, "Thanks, B", { questions: [answer(first, "Yes")] });
    assert.equal((await b.wait({ timeout_seconds: 1 })).reply.body, "Thanks, B");
  },
);

scenario("words that are written to a reply reach those who got it", async (box) => {
  const [a, b] = [await box.agent(), await box.agent()];
  const first = await a.send(ask("A?"));
  await b.send(ask("B?"), { reply_to: first.thread_id });
  const reply = await box.reply(first.message_id, "Yes");
  await box.reply(reply.message_id, "But not today");
  assert.equal((await b.wait({ timeout_seconds: 1 })).status, "waiting");
  assert.equal((await a.wait()).later[0].body, "But not today");
});

scenario("direct callers that name no session share nothing, and wait by thread", async (box) => {
  const caller = await (await box.start()).direct(null);
  const projects = [box.project, box.repository("other")];
  const [mine, theirs] = await Promise.all(
    projects.map((project_path) => caller.send(QUEUE, { project_path })),
  );
  await box.reply(theirs.thread_id, "For the other");
  assert.match(
    await caller.refused("wait_for_reply", { timeout_seconds: 1 }),
    /^validation_error: .*Pass thread_id/,
  );
  assert.equal((await caller.wait({ thread_id: mine.thread_id, timeout_seconds: 1 })).status, "waiting");
  const { reply, cursor } = await caller.wait({ thread_id: theirs.thread_id });
  assert.equal(reply.body, "For the other");
  await caller.wait({ thread_id: theirs.thread_id, cursor, timeout_seconds: 1 });
  assert.deepEqual(await box.deliveries(theirs.thread_id), ["delivered"]);
});

for (const way of ["shims", "direct callers"]) {
  scenario(`of two ${way} that wait as one session, one gets the reply`, async (box) => {
    await box.start();
    const open = () => way === "shims" ? box.agent() : box.direct();
    const both = [await open(), await open()];
    const one = { agent_session: "one" };
    const { thread_id, cursor } = await both[0].send(QUEUE, one);
    const waits = both.map((agent) => agent.wait({ ...one, thread_id, cursor, timeout_seconds: 3 }));
    // Each is waiting once a later call of its own has been answered.
    for (const agent of both) await agent.read(one);
    await box.untilWaiting(thread_id);
    await box.reply(thread_id, "Once");
    assert.deepEqual((await Promise.all(waits)).map(({ status }) => status).sort(), ["replied", "waiting"]);
  });

  scenario(`a correction comes with the reply that it corrects, for ${way}`, async (box) => {
    await box.start();
    const agent = await (way === "shims" ? box.agent() : box.direct());
    const [{ thread_id }, other] = [await agent.send("Where to?"), await agent.send("Other")];
    await box.reply(thread_id, "prod");
    await box.reply(other.thread_id, "Elsewhere");
    await box.reply(thread_id, "NO, staging");
    const { content: [{ text }], structuredContent: { reply, later, cursor } } = await agent.raw(
      "wait_for_reply",
      {},
    );
    assert.deepEqual([reply, ...later].map(({ body }) => body), ["prod", "Elsewhere", "NO, staging"]);
    assert.match(text, /the newest decides.*\nprod\n.*\nElsewhere\n.*\nNO, staging$/s);
    assert.equal((await agent.wait({ cursor, timeout_seconds: 1 })).status, "waiting");
    assert.deepEqual(
      [...await box.deliveries(thread_id), ...await box.deliveries(other.thread_id)],
      Array(3).fill("delivered"),
    );
  });
}

scenario("send --wait fails when nobody reads its stdout, and the reply stays undelivered", async (box) => {
  const script = box.exec([
    "sh",
    "-c",
    '{ "$@"; echo "exit $?" >&2; } | true',
    "sh",
    ...box.command,
    "send",
    "--wait",
  ]);
  const done = script.finish(QUEUE);
  await until(() => script.stderr.includes("Sent."));
  const [{ thread_id }] = await box.rows();
  await box.reply(thread_id, "Unread");
  assert.match((await done).stderr, /stdout is closed.*exit 1/s);
  await box.untilDeliveries(thread_id, "gone");
  assert.partialDeepStrictEqual((await (await box.agent()).wait({ thread_id })).reply, {
    body: "Unread",
    repeat: false,
  });
}, { ignore: !POSIX });

scenario("a cancellation on /mcp ends its own client's wait, and no other", async (box) => {
  await box.start();
  const [a, b] = [await box.direct("a"), await box.direct("b")];
  const [mine, theirs] = [await a.send(QUEUE), await b.send(QUEUE)];
  const cancel = new AbortController();
  // Both clients have made as many requests, so their waits have the same id.
  void a.wait({ thread_id: mine.thread_id }, { signal: cancel.signal });
  const waiting = b.wait({ thread_id: theirs.thread_id });
  for (const { thread_id } of [mine, theirs]) await box.untilWaiting(thread_id);
  cancel.abort();
  await until(
    async () => (await box.thread(mine.thread_id)).agent_status === "present",
    "the wait to end",
    20_000,
  );
  await box.reply(theirs.thread_id, "Still waiting");
  assert.equal((await waiting).reply.body, "Still waiting");
});
