/** What the routes offer the window: the order of waiting, search matches, folded threads, and checks of what was known. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { write } from "../support/files.ts";
import { ask } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";

scenario(
  "order=wait pages through the waiting sections from the longest wait, as `inbox answer` does",
  async (box) => {
    const agent = await (await box.start()).direct();
    const asked = [];
    for (const name of ["A?", "B?", "C?"]) asked.push(await agent.send(ask(name)));
    await agent.send("Still here", { reply_to: asked[0].thread_id });
    // Its wait ends with its answer, and begins anew with the next question.
    await box.reply(asked[1].thread_id, "", {
      questions: [{ key: asked[1].questions[0].key, revision: 0, answer: { skipped: true } }],
    });
    await agent.send(ask("Again?"), { reply_to: asked[1].thread_id });
    for (const search of ["", "&q=yes"]) {
      const seen = [];
      for (let before = "", next = true; next; before = `&before=${next}`) {
        const [section] =
          (await box.api(`threads?order=wait&section=waiting&limit=1${search}${before}`)).sections;
        seen.push(section.threads[0].subject);
        next = section.next;
      }
      assert.deepEqual(seen, ["A?", "C?", "B?"]);
    }
    assert.deepEqual((await box.rows()).map(({ subject }) => subject), ["B?", "A?", "C?"]);
  },
);

scenario("a search names the message that it found, with an excerpt", async (box) => {
  const agent = await (await box.start()).direct();
  const { thread_id } = await agent.send("First");
  const { message_id } = await agent.send(`${"Filler. ".repeat(50)}The Zoë\nreport is late.`, {
    reply_to: thread_id,
  });
  await agent.send("Last", { reply_to: thread_id });
  const [{ match }] = await box.rows(`q=${encodeURIComponent('"zoe report"')}`);
  assert.equal(match.message_id, message_id);
  assert.match(match.excerpt, /^….{0,30}The Zoë report is late\.$/);
});

scenario("a folded thread accounts for every post, and unfolds what is asked for", async (box) => {
  const agent = await (await box.start()).direct();
  const ids = [];
  for (let i = 0; i < 40; i++) ids.push((await agent.send(`Step ${i}`, { reply_to: ids[0] })).message_id);
  async function read(query) {
    const { messages, folds } = await box.thread(`${ids[0]}?fold=true${query}`);
    assert.equal(folds.reduce((sum, { posts }) => sum + posts, messages.length), 40);
    return messages.map(({ message_id }) => ids.indexOf(message_id));
  }
  assert.deepEqual(await read(""), [0, 1, 2, 3, 37, 38, 39]);
  await box.api(`threads/${ids[0]}/seen`, { seq: 999 });
  assert.deepEqual(await read(`&keep=${ids[3]}..${ids[5]},${ids[20]},msg_unknown`), [
    3,
    4,
    5,
    20,
    37,
    38,
    39,
  ]);
  assert.equal((await read(`&before=${ids[37]}`)).length, 40);
  assert.equal((await box.thread(ids[0])).messages.length, 40);
});

scenario("a Send or a resolve that did not know of a newer message is refused", async (box) => {
  const agent = await (await box.start()).direct();
  const { thread_id, cursor: known_seq } = await agent.send("First");
  const { cursor } = await agent.send("Second", { reply_to: thread_id });
  for (const [route, body] of [["reply", { idempotency_key: "k", words: "Go" }], ["resolve", {}]]) {
    const post = (known_seq) => box.api(`messages/${thread_id}/${route}`, { ...body, known_seq });
    assert.partialDeepStrictEqual(await post(known_seq), { status: 409, code: "thread_changed" });
    assert.equal((await post(cursor)).status, 200);
  }
});

scenario("an error names a question by its prompt", async (box) => {
  const { thread_id, questions: [{ key }] } = await (await (await box.start()).direct()).send(ask("Ship?"));
  const pick = (revision, answer) =>
    box.api(`messages/${thread_id}/picks`, { questions: [{ key, revision, answer }] });
  for (const { error } of [await pick(7, { selected: ["Yes"] }), await pick(0, { selected: ["Maybe"] })]) {
    assert.ok(error.includes("“Ship?”") && !error.includes(key), error);
  }
});

scenario("no answer of the server may be kept by a browser", async (box) => {
  await box.start();
  for (const path of ["", "api/inbox/threads"]) {
    const response = await fetch(`${box.registry.url}/${path}`, {
      headers: { authorization: `Bearer ${box.key}` },
    });
    await response.bytes();
    assert.equal(response.headers.get("cache-control"), "no-store");
  }
});

scenario("a search finds an agent's files, and its excerpts have only the person's markup", async (box) => {
  const agent = await box.agent();
  const attachments = [write(join(box.project, "docs", "__rollout__.md"), "Plan")];
  const { thread_id, questions: [{ key }] } = await agent.send(ask("Which **queue**?", ["`redis`", "SQS"]), {
    attachments,
  });
  await box.reply(thread_id, "# keep **this** `as typed`", {
    questions: [{ key, revision: 0, answer: { selected: ["`redis`"] } }],
  });
  const excerpts = async (q) =>
    (await box.rows(`q=${encodeURIComponent(q)}`)).map(({ match }) => match.excerpt);
  for (const q of ["rollout", "docs"]) assert.deepEqual(await excerpts(q), [join("docs", "__rollout__.md")]);
  assert.deepEqual(await excerpts("queue rollout"), ["Which queue? redis SQS"]);
  assert.deepEqual(await excerpts("keep"), ["# keep **this** `as typed` redis"]);
});
