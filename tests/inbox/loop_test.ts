/** Ask, answer, reply: the whole loop, and the rules of a Send. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { browse, button, sees } from "../support/browser.ts";
import { ask, QUEUE } from "../support/questions.ts";
import { readmeExample } from "../support/readme.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const KEY = "q-08a1a8c5";
const redis = { selected: ["Redis"] };

scenario("a question over stdio is answered in the window and wakes the wait", async (box) => {
  const agent = await box.agent({ cwd: join(box.project, "src") });
  const sent = await agent.send(QUEUE);
  assert.deepEqual(box.recorded("opened"), []);
  assert.deepEqual([sent.project.root, sent.project.name, sent.new_thread], [box.project, "shop", true]);
  assert.deepEqual(sent.questions, [{ key: KEY, kind: "single", prompt: "Which queue?" }]);
  const [row] = await box.rows();
  assert.deepEqual([row.section, row.waiting_on_person, row.author.branch, row.author.name], [
    "stopped",
    true,
    "main",
    "test-agent",
  ]);
  assert.deepEqual(row.questions, {
    open: 1,
    picked: 0,
    stopped: true,
    holds_up: ["deploy", "notes"],
    prompt: "Which queue?",
  });

  const waiting = agent.wait({ thread_id: sent.thread_id });
  const browser = await browse(box);
  const page = await browser.tab();
  assert.equal(page.url(), `${box.registry.url}/`);
  await page.locator(".section.stopped").getByRole("link", { name: "Which queue?" }).click();
  await page.getByRole("radio", { name: "Redis" }).check();
  await button(page, "Send").click();
  const { status, reply, questions } = await waiting;
  assert.equal(status, "replied");
  assert.equal(
    reply.body,
    "Answered 1 question.\n\n## Answers to your questions\n\n1 of 1 question answered.\n\n### Q1. Which queue? (line 2)\nAnswer: Redis (your recommendation)",
  );
  assert.deepEqual([questions[0].state, questions[0].answer], ["sent", {
    v: 1,
    key: KEY,
    kind: "single",
    prompt: "Which queue?",
    ...redis,
  }]);

  await box.untilDeliveries(sent.thread_id, "delivered");
  assert.ok((await agent.call("resolve_message", { message_id: sent.message_id })).thread.resolved_at);
  assert.equal((await box.rows())[0].section, "quiet");
  await page.getByRole("img", { name: "Resolved" }).waitFor();
});

scenario("the README's example question gets the answer given in the window", async (box) => {
  const inbox = box.spawn(["--no-open"]);
  const link = await until(() => /http\S+\n/.exec(inbox.stdout)?.[0]);
  const asking = box.run(readmeExample());
  const browser = await browse(box);
  const page = await browser.context.newPage();
  await page.goto(link);
  await page.locator(".row").click();
  await page.getByRole("radio", { name: "SQS" }).check();
  await button(page, "Send").click();
  const { code, stdout } = await asking;
  assert.deepEqual([code, stdout], [0, "SQS\n"]);
  await sees(page, "All answered");
});

scenario("the reply text has the count, the words and every kind of answer", async (box) => {
  const agent = await box.agent();
  const first = await agent.send(
    [QUEUE, ask("Which regions?", ["EU", "US"], "-multi"), ask("Name for the flag?", [])].join("\n\n"),
  );
  const [queue, regions, flag] = first.questions.map(({ key }) => ({ key, revision: 0 }));
  const reply = await box.reply(first.message_id, "Go ahead.", {
    questions: [{ ...regions, answer: { selected: ["EU"], other: "Brazil" } }, {
      ...queue,
      answer: { ...redis, note: "only for staging" },
    }],
  });
  assert.equal(
    reply.body,
    `Answered 2 questions.

Go ahead.

## Answers to your questions

2 of 3 questions answered.

### Q1. Which queue? (line 2)
Answer: Redis (your recommendation)
Note: only for staging

### Q2. Which regions? (line 14)
Answer:
- EU
- Other: Brazil

### Unanswered
- Q3. Name for the flag? (line 20)`,
  );
  assert.equal(reply.words, "Go ahead.");

  const second = await agent.send(ask("Ship?"), { reply_to: reply.message_id });
  const both = await box.reply(second.message_id, "", {
    questions: [
      { key: second.questions[0].key, revision: 0, answer: { skipped: true, note: "one\ntwo" } },
      { ...flag, message_id: first.message_id, answer: { text: "fast\n\nimport" } },
    ],
  });
  assert.equal(
    both.body,
    `Answered 2 questions.

## Answers to your questions in ${first.message_id}

3 of 3 questions answered.

### Q3. Name for the flag? (line 20)
Answer:
> fast
>
> import

## Answers to your questions in ${second.message_id}

1 of 1 question answered.

### Q1. Ship? (line 2)
Skipped
Note:
> one
> two`,
  );
});

scenario("picks and Sends are checked before anything is written", async (box) => {
  const agent = await box.agent();
  const { message_id, thread_id } = await agent.send(`${QUEUE}\n${ask("Ship?")}`);
  const pick = (...questions) => box.api(`messages/${message_id}/picks`, { questions });
  const send = (more) => box.api(`messages/${message_id}/reply`, { idempotency_key: "one", ...more });
  const picked = await pick({ key: KEY, revision: 0, answer: redis });
  assert.deepEqual(picked.questions.map(({ state, revision }) => [state, revision]), [["picked", 1], [
    "open",
    0,
  ]]);
  assert.equal(
    (await agent.read({ thread_id })).thread.messages[0].questions[0].answer,
    null,
    "an unsent pick is private",
  );
  const ship = { key: picked.questions[1].key, revision: 0, answer: { selected: ["Yes"] } };

  const before = box.lines.length;
  const refusals = [
    [await pick(ship, { key: KEY, revision: 0, answer: redis }), {
      status: 409,
      code: "question_revision_conflict",
      current_revision: 1,
    }],
    [await pick({ key: KEY, revision: 1, answer: { selected: ["Kafka"] } }), {
      status: 422,
      field: "questions.0.answer.selected",
    }],
    [await pick({ key: KEY, revision: 1, answer: { selected: ["Redis", "SQS"] } }), {
      status: 422,
      code: "validation_error",
    }],
    [await pick({ key: "q-0", revision: 0, answer: null }), { status: 404, code: "question_not_found" }],
    [await pick(ship, ship), { status: 422, field: "questions.1.key" }],
    [await send({ questions: [ship, { key: KEY, revision: 0 }] }), {
      status: 409,
      code: "question_revision_conflict",
    }],
    [await send({ questions: [{ key: ship.key, revision: 0 }] }), {
      status: 422,
      field: "questions.0.answer",
    }],
    [await send({ words: " \n" }), { status: 422, field: "words" }],
    [await send({ words: "x".repeat(2 ** 20 + 1) }), { status: 413, code: "too_large" }],
    [await box.api("messages/msg_0/reply", { idempotency_key: "k", words: "x" }), {
      status: 404,
      code: "message_not_found",
    }],
    [await box.api("threads/msg_0"), { status: 404, code: "thread_not_found" }],
    [await box.api("threads?project=prj_0"), { status: 404, code: "project_not_found" }],
  ];
  for (const [result, expected] of refusals) assert.partialDeepStrictEqual(result, expected);
  assert.equal(box.lines.length, before);

  const first = await send({ questions: [{ key: KEY, revision: 1 }] });
  assert.deepEqual(first.questions.map(({ state, sent_revision }) => [state, sent_revision]), [["sent", 1], [
    "open",
    null,
  ]]);
  const again = await send({ questions: [{ key: KEY, revision: 1 }] });
  assert.deepEqual([first.replayed, again.replayed, again.reply.message_id], [
    false,
    true,
    first.reply.message_id,
  ]);
  assert.equal(box.lines.length, before + 1);
  assert.equal((await send({ words: "other" })).code, "idempotency_key_reused");
  assert.equal((await pick({ key: KEY, revision: 1, answer: null })).code, "question_already_sent");

  const { thread } = await box.api(`messages/${message_id}/resolve`, {});
  assert.equal(thread.messages[0].questions[1].state, "closed");
  assert.partialDeepStrictEqual(await send({ idempotency_key: "two", words: "late" }), {
    status: 409,
    code: "thread_resolved",
  });
  assert.equal((await send({ questions: [{ key: KEY, revision: 1 }] })).replayed, true);
});

scenario("a superseded question cannot be picked, and its pick is never sent", async (box) => {
  const agent = await box.agent();
  const first = await agent.send(`${QUEUE}\n${ask("Ship?")}`);
  await box.api(`messages/${first.message_id}/picks`, {
    questions: [{ key: KEY, revision: 0, answer: redis }],
  });
  assert.match(
    await agent.refused("send_message", { body: "x", supersedes: [first.message_id] }),
    /^validation_error: .*reply_to/,
  );
  assert.match(
    await agent.refused("send_message", {
      body: "x",
      reply_to: first.message_id,
      supersedes: [`${first.message_id}/q-0`],
    }),
    /^question_not_found/,
  );
  await agent.send("Settled elsewhere.", {
    reply_to: first.message_id,
    supersedes: [`${first.message_id}/${KEY}`],
  });

  assert.deepEqual((await box.thread(first.thread_id)).messages[0].questions.map(({ state }) => state), [
    "superseded",
    "open",
  ]);
  assert.equal((await box.rows())[0].section, "waiting");
  const sent = await box.api(`messages/${first.message_id}/reply`, {
    idempotency_key: "k",
    questions: [{ key: KEY, revision: 1 }],
  });
  assert.deepEqual([sent.status, sent.code], [409, "question_superseded"]);
  await agent.send("That too.", { reply_to: first.message_id, supersedes: [first.message_id] });
  assert.equal((await box.rows())[0].section, "new");
});

scenario("a thread moves through the sections, newest first within each", async (box) => {
  const agent = await box.agent();
  const order = async () => (await box.rows()).map(({ section, subject }) => `${section} ${subject}`);
  const news = await agent.send("News");
  await agent.send(ask("Old?"));
  await agent.send(":::question\nHeld?\nHolds up: deploy\n:::");
  await agent.send(QUEUE);
  const asked = await agent.send(ask("Newer?"));
  assert.deepEqual(await order(), [
    "stopped Which queue?",
    "holding Held?",
    "waiting Newer?",
    "waiting Old?",
    "new News",
  ]);
  assert.partialDeepStrictEqual((await box.api("projects")).projects, [{
    name: "shop",
    waiting: 4,
    threads: 5,
  }]);

  await box.api(`threads/${news.thread_id}/seen`, { seq: news.cursor });
  await box.reply(asked.message_id, "", {
    questions: [{ key: asked.questions[0].key, revision: 0, answer: { selected: ["No"] } }],
  });
  await agent.call("resolve_message", { message_id: asked.message_id });
  assert.deepEqual(
    (await order()).slice(3),
    ["sent Newer?", "quiet News"],
    "an agent's resolve hides no undelivered reply",
  );
  await box.api(`threads/${news.thread_id}/draft`, { revision: 0, text: "half a thought" });
  await agent.call("resolve_message", { message_id: news.message_id });
  assert.deepEqual((await order()).slice(3), ["new News", "sent Newer?"], "nor a draft");
});

scenario("a question that a resolve closed stays closed after a new message, until a Reopen", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send(QUEUE);
  const pick = (revision) =>
    box.api(`messages/${thread_id}/picks`, { questions: [{ key: KEY, revision, answer: redis }] });
  const states = async () =>
    (await box.thread(thread_id)).messages.flatMap(({ questions }) => questions).map(({ state }) => state);
  await pick(0);
  await agent.call("resolve_message", { message_id: thread_id });
  await agent.send("Shipped", { reply_to: thread_id });
  assert.deepEqual([await states(), (await pick(1)).code], [["closed"], "thread_resolved"]);
  assert.partialDeepStrictEqual((await box.rows())[0], {
    section: "new",
    resolved_at: null,
    waiting_on_person: false,
    questions: { open: 0, picked: 0, prompt: null },
  });
  await agent.send(ask("Announce it?"), { reply_to: thread_id });
  assert.deepEqual([await states(), (await box.rows())[0].questions.prompt], [
    ["closed", "open"],
    "Announce it?",
  ]);
  await box.api(`messages/${thread_id}/resolve`, { resolved: false });
  assert.deepEqual(await states(), ["picked", "open"]);
});
