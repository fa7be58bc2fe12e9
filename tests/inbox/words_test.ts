/** A Send that names who its words are for gives them, its files and its comments to nobody else. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { adapter } from "../support/adapter.ts";
import { write } from "../support/files.ts";
import { ask } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const answer = ({ message_id, questions: [{ key }] }, label) => ({
  message_id,
  key,
  revision: 0,
  answer: { selected: [label] },
});

const picture = async (box) => [{
  sha256: (await box.upload(Uint8Array.fromHex("89504e470d0a1a0a"))).sha256,
  name: "shot.png",
}];

const commentOn = ({ attachments: [{ sha256 }] }, text) => ({ sha256, from: 1, to: 1, text });

/** Two agents that each attach a file and ask in one thread. */
async function twoAskers(box) {
  const [a, b] = [await box.agent(), await box.agent()];
  const file = (name) => [write(join(box.project, name), name)];
  const { thread_id } = await a.send(ask("A?"), { attachments: file("a.txt") });
  await b.send(ask("B?"), { reply_to: thread_id, attachments: file("b.txt") });
  const [first, second] = (await box.thread(thread_id)).messages;
  return { a, b, thread_id, first, second };
}

scenario("an asker who is only answered gets neither words nor files, by a wait or a wake", async (box) => {
  const { a, b, thread_id, first, second } = await twoAskers(box);
  const pi = await adapter(box);
  const third = await pi.call("send_message", { body: ask("C?"), reply_to: thread_id });
  const reply = await box.reply(third.message_id, "Thanks", {
    questions: [answer(first, "Yes"), answer(second, "No"), answer(third, "No")],
    attachments: await picture(box),
    words_to: [first.message_id],
    also_to: [second.message_id],
  });
  assert.deepEqual(reply.words_to, [first.author.session]);
  assert.deepEqual(
    reply.answers.map((each) => each.message_id),
    [first, second, third].map((each) => each.message_id),
  );

  const [mine, theirs] = [await a.raw("wait_for_reply", {}), await b.raw("wait_for_reply", {})];
  assert.match(mine.content[0].text, /Thanks.*shot\.png.*Answer: Yes/s);
  assert.deepEqual([mine, theirs].map(({ content }) => content.length), [2, 1], "only one gets the image");
  for (const text of [JSON.stringify(theirs), (await pi.next("wake/put", "delivered")).text]) {
    assert.match(text, /Answer: No/);
    assert.doesNotMatch(text, /Thanks|shot\.png/);
  }
  assert.match((await b.read({ thread_id })).next, /are for another session/);
  assert.doesNotMatch((await a.read({ thread_id })).next, /another session/);

  const later = await box.reply(reply.message_id, "One more thing");
  assert.deepEqual(later.deliveries.map(({ to }) => to.session), reply.words_to);
  assert.equal(later.words_to, undefined);
  assert.deepEqual(
    (await box.reply(third.message_id, "More", { words_to: [reply.message_id] })).words_to,
    reply.words_to,
  );
});

scenario("with words_to, a comment goes only to the author of its message", async (box) => {
  const { a, b, first, second } = await twoAskers(box);
  const comments = [commentOn(first, "On a"), commentOn(second, "On b")];
  const said = async (agent) => (await agent.wait({})).reply.body.match(/Hello|On \w/g);
  await box.reply(first.message_id, "Hello", { comments, words_to: [second.message_id] });
  assert.deepEqual([await said(a), await said(b)], [["On a"], ["Hello", "On b"]]);

  const wordless = await box.reply(first.message_id, "", { comments, words_to: [] });
  assert.deepEqual([await said(a), await said(b)], [["On a"], ["On b"]]);
  assert.equal((await box.reply(wordless.message_id, "Hello", { comments })).deliveries.length, 2);
  assert.deepEqual([await said(a), await said(b)], Array(2).fill(["Hello", "On a", "On b"]));
});

scenario("words for one script are not printed by another, and leave its Yes a Yes", async (box) => {
  const scripts = [];
  const file = write(join(box.project, "plan.txt"), "Plan");
  for (
    const args of [["ask", "Name?", "--attach", file], ["confirm", "Deploy?"], ["ask", "Where?", "EU", "US"]]
  ) {
    const child = box.spawn([...args, "--thread", "deploy"]);
    void child.finish();
    await until(() => child.stderr.includes("Sent."));
    scripts.push(child);
  }
  const [name, deploy, where] = (await box.thread((await box.rows())[0].thread_id)).messages;
  await box.reply(where.message_id, "Zebra", {
    questions: [answer(deploy, "Yes"), answer(where, "EU")],
    attachments: await picture(box),
    comments: [commentOn(name, "Too short")],
    words_to: [name.message_id],
  });
  const [named, ...others] = await Promise.all(scripts.map(({ done }) => done));
  assert.equal(named.stdout, "Zebra\n");
  assert.match(named.stderr, /Too short.*shot\.png/s);
  assert.deepEqual(others.map(({ code, stdout }) => [code, stdout]), [[0, ""], [0, "EU\n"]]);
  for (const { stderr } of others) assert.doesNotMatch(stderr, /Zebra|Too short|shot\.png/);
});

scenario("a part that another session takes over keeps its words, or its lack of them", async (box) => {
  const { a, b, thread_id, first, second } = await twoAskers(box);
  const reply = await box.reply(second.message_id, "Thanks", {
    questions: [answer(first, "Yes"), answer(second, "No")],
    words_to: [first.message_id],
  });
  await a.close();
  await box.untilDeliveries(thread_id, "gone", "no_wake");
  const pi = await adapter(box);
  await pi.tell("start");
  const live = await until(async () =>
    (await box.api("sessions")).sessions.find(({ host }) => host === "pi")
  );
  const resent = await box.api(`messages/${reply.message_id}/resend`, { to: live.id });
  assert.deepEqual(resent.reply.words_to, [live.session]);
  assert.match((await pi.next("wake/put", "delivered")).text, /Thanks.*Answer: Yes/s);

  await b.close();
  await box.untilDeliveries(thread_id, "delivered", "gone");
  const { body } = (await (await box.agent()).wait({ thread_id })).reply;
  assert.match(body, /^Answered 1 question\.\n\n## Answers.*Answer: No$/s);
  assert.deepEqual((await box.reply(reply.message_id, "More")).deliveries.map(({ to }) => to.session), [
    live.session,
  ]);
});

scenario("the heir of an asker that has gone gets its words and its comments", async (box) => {
  const { a, b, thread_id, first, second } = await twoAskers(box);
  await (await box.agent()).send("I carry on for A", { reply_to: thread_id });
  await a.close();
  const heir = await until(async () =>
    (await box.thread(`${thread_id}?fold=true`)).heirs[first.author.session]
  );
  const reply = await box.reply(second.message_id, "Thanks", {
    questions: [answer(second, "No")],
    comments: [commentOn(first, "On a")],
    words_to: [first.message_id],
  });
  assert.deepEqual(reply.words_to, [heir.session]);
  assert.doesNotMatch((await b.wait({})).reply.body, /Thanks|On a/);
  assert.match((await (await box.direct(heir.session)).wait({})).reply.body, /^Thanks.*On a$/s);
});

scenario("words_to has to name a post of the thread, and a retry has to name the same", async (box) => {
  const { a, first, second } = await twoAskers(box);
  const elsewhere = await a.send("Elsewhere");
  const statuses = [];
  for (const posts of [[], [elsewhere], [{ message_id: "msg_0" }], [first], [first], [second]]) {
    const body = { idempotency_key: "k", words: "Hello", words_to: posts.map((each) => each.message_id) };
    statuses.push((await box.api(`messages/${first.message_id}/reply`, body)).status);
  }
  assert.deepEqual(statuses, [422, 422, 404, 200, 200, 409]);
});

scenario("a draft keeps the further posts that it is addressed to, and they stay unfolded", async (box) => {
  const agent = await (await box.start()).direct();
  const ids = [];
  for (let i = 0; i < 9; i++) ids.push((await agent.send(`Step ${i}`, { reply_to: ids[0] })).message_id);
  await box.api(`threads/${ids[0]}/seen`, { seq: 9 });
  const written_for = { post: ids[8], asking: [], also: [ids[2]] };
  await box.api(`threads/${ids[0]}/draft`, { revision: 0, text: "Both of you", written_for });
  await box.ok(["restart"]);
  const { draft, messages } = await box.thread(`${ids[0]}?fold=true`);
  assert.deepEqual(draft.written_for, written_for);
  assert.deepEqual(messages.map(({ body }) => body), ["Step 2", "Step 6", "Step 7", "Step 8"]);
});
