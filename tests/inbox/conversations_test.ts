/** A session's conversation: what is stored of its turns, and where that stands in the list. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { LIMITS } from "../../core/limits.ts";
import { answerPrompt, liveSession, sessionsOf } from "../support/live_session.ts";
import { QUEUE } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const sectionsOf = async (box) => (await box.rows()).map(({ section }) => section);
const bodiesIn = async (box, id) => (await box.thread(id)).messages.map(({ body }) => body);

scenario("a turn is stored whole, and waits until the next one or Done", async (box) => {
  const host = await liveSession(box);
  const id = host.conversationId;
  assert.partialDeepStrictEqual(await host.listed(), { thread_id: null, folder: box.project });
  assert.partialDeepStrictEqual(await box.thread(id), { kind: "conversation", subject: "Pi", resume: null });
  const [project] = (await box.api("projects")).projects;
  assert.deepEqual([project.name, await box.rows(`project=${project.id}`), box.lines], ["shop", [], []]);

  await host.startTurn("Import the orders\nAll of them");
  assert.partialDeepStrictEqual(await box.rows(), [
    { thread_id: id, section: "working", subject: "Import the orders", last_line: "Import the orders" },
  ]);
  const words = `${"A long report. ".repeat(1000)}\n\nDone, **ready** for review`;
  await host.endTurn({ words });
  assert.partialDeepStrictEqual(await host.listed(({ asks }) => asks), { thread_id: id });
  assert.partialDeepStrictEqual(await box.rows(), [{
    section: "finished",
    project: { id: project.id },
    last_line: "Done, ready for review",
    turn: { outcome: "finished", error: null },
    waiting_on_person: true,
  }]);
  assert.partialDeepStrictEqual((await box.thread(id)).messages, [
    { author: { kind: "person" }, typed: true, body: "Import the orders\nAll of them" },
    { author: { kind: "agent", branch: "main" }, turn: { outcome: "finished" }, body: words },
  ]);

  await box.api(`messages/${id}/resolve`, {});
  assert.deepEqual([await sectionsOf(box), (await host.listed()).asks], [["quiet"], false]);
  await host.finishTurn("More");
  assert.deepEqual(await sectionsOf(box), ["finished"]);
  await box.api(`sessions/${host.id}/dismiss`, {});
  assert.deepEqual(await sectionsOf(box), ["quiet"]);
  await host.notify("session/about", { title: "Orders" });
  await until(async () => (await box.rows())[0].subject === "Orders");
});

scenario(
  "the person drafts and writes in one conversation, before anything is stored and after Done",
  async (box) => {
    const host = await liveSession(box);
    const id = host.conversationId;
    assert.equal((await box.api(`threads/${id}/seen`, { seq: 0 })).status, 200);
    assert.equal((await box.api(`messages/${id}/resolve`, {})).status, 200);
    assert.equal((await box.api(`messages/${id}/reply`, { idempotency_key: "k" })).status, 422);
    assert.deepEqual(box.lines, []);
    await box.api(`threads/${id}/draft`, {
      revision: 0,
      text: "Secret plan",
      written_for: { post: id, asking: [] },
    });
    assert.equal((await box.api(`threads/${id}?fold=true`)).thread.draft.text, "Secret plan");
    await box.reply(id, "Secret plan", { known_seq: 0, draft_revision: 1, words_to: [id] });
    const { text } = await host.next("wake/put", "delivered");
    assert.match(text, /^Inbox: "Conversation" .*answer as usual.*Secret plan$/s);
    await host.finishTurn("Planned");
    await box.api(`messages/${id}/resolve`, {});
    const { messages: [, end] } = await box.thread(id);
    await box.reply(end.message_id, "Second", { known_seq: end.seq });
    for (let i = 0; i < 2; i++) {
      await box.api(`sessions/${host.id}/message`, {
        idempotency_key: "k",
        words: "Third",
      });
    }
    assert.deepEqual(await bodiesIn(box, id), ["Secret plan", "Planned", "Second", "Third"]);
    assert.partialDeepStrictEqual(await box.rows(), [{
      subject: "Secret plan",
      section: "sent",
      resolved_at: null,
    }]);
    const stale = await box.api(`messages/${id}/reply`, {
      idempotency_key: "s",
      words: "Late",
      known_seq: end.seq,
    });
    assert.equal(stale.code, "thread_changed");
  },
);

scenario("six sessions that stopped in six ways are six rows, prompts and failures first", async (box) => {
  const hosts = [];
  for (const name of ["failed", "killed", "finished", "asked", "prompt", "question", "interrupted"]) {
    hosts.push(await liveSession(box, name));
    await hosts.at(-1).startTurn(name);
  }
  const [failed, killed, finished, asked, prompt, question, interrupted] = hosts;
  await asked.call("send_message", {
    body: QUEUE,
    subject: "asked",
  });
  await asked.endTurn({ words: "I asked in the Inbox." });
  const resetsAt = "2030-01-01T00:00:00.000Z";
  await failed.endTurn({ outcome: "failed", error: "Usage limit reached", resetsAt });
  killed.shim.kill();
  await finished.endTurn({ words: "Done, ready for review" });
  await question.endTurn({ words: "Which store do you want?\n\n- One\n- Two" });
  await interrupted.endTurn({ outcome: "interrupted" });
  await until(async () => (await box.rows()).some(({ turn }) => turn?.outcome === "cut_off"));
  await prompt.raise();

  const waiting = async (query) => (await box.rows(query)).filter((row) => row.waiting_on_person);
  assert.deepEqual((await waiting("order=wait")).map(({ section, subject }) => `${section} ${subject}`), [
    "stopped prompt",
    "stopped failed",
    "stopped killed",
    "stopped asked",
    "finished finished",
    "finished question",
  ]);
  assert.deepEqual((await waiting()).slice(0, 4).map(({ subject }) => subject), [
    "prompt",
    "killed",
    "failed",
    "asked",
  ]);
  assert.deepEqual((await waiting("order=wait"))[1].turn, {
    outcome: "failed",
    error: "Usage limit reached",
    resets_at: resetsAt,
  });
  for (const order of ["wait", "newest"]) {
    const paged = [];
    for (let before = ""; before !== null;) {
      const { sections: [page] } = await box.api(`threads?section=stopped&limit=1&order=${order}${before}`);
      paged.push(...page.threads);
      before = page.next && `&before=${page.next}`;
    }
    assert.deepEqual(paged, (await waiting(`order=${order}`)).slice(0, 4));
  }
  assert.partialDeepStrictEqual((await box.api("projects")).projects, [{
    waiting: 6,
    threads: 8,
    counts: { working: 0 },
  }]);
  const listed = await box.ok(["list"]);
  assert.match(listed, /Run this command.*Cut off.*Failed: Usage limit reached.*6 waiting on you\.\n$/s);
  assert.match(await box.ok(["status"]), /Waiting on you: 6 threads\n/);
});

scenario("a prompt has a row before its conversation is stored, and then that row goes", async (box) => {
  const host = await liveSession(box, "s", { about: { attended: false } });
  assert.deepEqual((await box.api("projects")).projects, []);
  const prompt = await host.raise();
  const [row] = await box.rows("short_ids=true");
  assert.partialDeepStrictEqual(row, {
    thread_id: host.conversationId,
    section: "stopped",
    prompts: [{ id: prompt.id }],
  });
  assert.partialDeepStrictEqual((await box.api("projects")).projects, [{ id: row.project.id, waiting: 1 }]);
  assert.match(await box.ok(["show", row.short_id]), /Stopped at a prompt: Run this command/);
  await Promise.all([
    answerPrompt(box, prompt, { selected: ["Allow"] }),
    host.next("dialog/answer", "taken"),
  ]);
  await until(async () => !(await box.rows()).length);
  assert.deepEqual(box.lines, []);
});

scenario(
  "a plain answer to a reply shows under it, and a turn that left a message there is one row",
  async (box) => {
    const host = await liveSession(box);
    await host.startTurn("Pick a queue");
    const { thread_id } = await host.ask("Queue");
    await host.endTurn({ words: "Asked" });
    assert.deepEqual([await sectionsOf(box), (await host.listed()).asks], [["stopped", "quiet"], false]);
    const [{ key }] = (await box.thread(thread_id)).messages[0].questions;
    await box.reply(thread_id, "", { questions: [{ key, revision: 0, answer: { selected: ["SQS"] } }] });
    await host.next("wake/put", "delivered");
    await box.untilDeliveries(thread_id, "delivered");
    await host.finishTurn("SQS it is");
    await host.finishTurn("Something else");
    for (const query of ["", "?fold=true"]) {
      const { thread } = await box.api(`threads/${thread_id}${query}`);
      assert.deepEqual(thread.turns.map(({ body }) => body), ["Asked", "SQS it is"]);
    }
    assert.deepEqual(await sectionsOf(box), ["finished", "quiet"]);
    assert.match(await box.ok(["show", thread_id]), /Answer: SQS.*SQS it is/s);
  },
);

scenario(
  "background work keeps a session working, and a quit ends the wait while a mere end does not",
  async (box) => {
    const host = await liveSession(box);
    await host.startTurn("Build");
    assert.equal((await host.endTurn({ words: "Building", continues: true })).state, "working");
    assert.partialDeepStrictEqual(await box.rows(), [{ section: "working", last_line: "Building" }]);
    await host.endTurn();
    assert.partialDeepStrictEqual(await box.rows(), [{ section: "finished", last_line: "Building" }]);
    await host.tell("end");
    await box.untilAgent(host.conversationId, "gone");
    assert.deepEqual(await sectionsOf(box), ["finished"]);
    await (await liveSession(box)).tell("quit");
    await until(async () => `${await sectionsOf(box)}` === "quiet");
  },
);

scenario("a closed session is found, and resumes in the folder that it was started in", async (box) => {
  const folder = join(box.project, "src");
  const host = await liveSession(box, "s", { about: { cwd: folder } });
  await host.startTurn("Mend the importer");
  await host.notify("session/about", { cwd: box.project });
  await host.endTurn({ words: "The **parser** is mended" });
  await host.tell("end");
  await box.untilAgent(host.conversationId, "gone");
  const { resume, messages } = await box.thread(host.conversationId);
  assert.ok(resume.startsWith("cd ") && resume.includes(folder), resume);
  assert.equal((await box.reply(host.conversationId, "Thanks")).deliveries[0].resume, resume);
  assert.deepEqual((await box.rows("q=parser"))[0].match, {
    message_id: messages[1].message_id,
    excerpt: "The parser is mended",
  });
  assert.match(await box.ok(["search", "importer", "parser"]), /Mend the importer/);
  assert.match(
    await box.ok(["show", host.conversationId]),
    /You, in its terminal.*Mend the importer.*is mended.*To resume it: cd /s,
  );
});

scenario("nothing is stored of a session that nobody attends", async (box) => {
  const [script, late] = [
    await liveSession(box, "script", { about: { attended: false } }),
    await liveSession(box, "late", { about: { attended: false } }),
  ];
  await script.startTurn("Scripted prompt");
  await script.endTurn({ words: "Scripted words" });
  await script.notify("session/about", { attended: true });
  await late.startTurn("Typed early");
  await late.notify("session/about", { attended: true });
  await until(async () => (await box.rows()).length);
  assert.deepEqual([await bodiesIn(box, late.conversationId), box.holding("Scripted")], [
    ["Typed early"],
    [],
  ]);
  assert.equal(
    (await sessionsOf(box)).find(({ session }) => session === "script").last_words,
    "Scripted words",
  );
});

scenario("a project takes a decision before anything else is stored of it", async (box) => {
  await liveSession(box);
  const [{ id }] = (await box.api("projects")).projects;
  assert.equal((await box.api("decisions", { project: id, text: "Use tabs" })).decision.project.id, id);
  assert.equal((await (await box.agent()).send("Hello")).project.id, id);
});

scenario("a turn past the limit of a body says where it was cut", async (box) => {
  const host = await liveSession(box);
  await host.finishTurn(`Start ${"😀".repeat(LIMITS.textBytes / 3)} end`);
  const [body] = await bodiesIn(box, host.conversationId);
  assert.match(body, /^Start 😀+\n\n\[Inbox left out \d+ characters here.*\]\n\n😀+ end$/u);
  assert.ok(new TextEncoder().encode(body).length <= LIMITS.textBytes);
});

scenario("a folded conversation shows what was asked last, and all after it", async (box) => {
  const host = await liveSession(box);
  for (const typed of ["One", "Two", "Three"]) {
    await host.startTurn(typed);
    await host.endTurn({ words: `Did ${typed}` });
  }
  for (const words of ["A", "B", "C"]) await host.finishTurn(words);
  await box.api(`threads/${host.conversationId}/seen`, { seq: 1e9 });
  const { thread } = await box.api(`threads/${host.conversationId}?fold=true`);
  assert.deepEqual(thread.messages.map(({ body }) => body), ["Three", "Did Three", "A", "B", "C"]);
  assert.partialDeepStrictEqual(thread.folds, [{ posts: 4, unseen: 0 }]);
});

scenario("no tool returns a typed prompt, a turn or a title, by any id or query", async (box) => {
  const host = await liveSession(box, "s", { about: { title: "Zebra title" } });
  const untitled = await liveSession(box, "untitled");
  for (const each of [host, untitled]) {
    await each.startTurn("Zebra prompt");
    await each.ask("Queue");
    await each.endTurn({ outcome: "failed", words: "Zebra words", error: "Zebra error" });
    const reply = await box.reply(each.conversationId, "Go on");
    assert.doesNotMatch((await each.next("wake/put", "delivered")).text, /Zebra/);
    await each.call("send_message", { body: "Going on", reply_to: reply.message_id });
  }
  const threads = await Promise.all((await box.rows()).map(({ thread_id }) => box.thread(thread_id)));
  const ids = threads.flatMap((
    { thread_id, messages },
  ) => [thread_id, ...messages.map(({ message_id }) => message_id)]);
  for (const agent of [await box.direct("s"), await box.direct("other")]) {
    const results = [await agent.raw("read_thread", { asked_by: "anyone", include_resolved: true })];
    assert.equal(results[0].structuredContent.total, 4);
    assert.equal((await agent.read({ query: "zebra" })).total, 0);
    for (const id of ids) {
      for (
        const [name, input] of [
          ["read_thread", { thread_id: id, after: "0", limit: 100 }],
          ["read_thread", { message_id: id, offset: 0 }],
          ["resolve_message", { message_id: id }],
          ["send_message", { body: "Hello", reply_to: id }],
        ]
      ) results.push(await agent.raw(name, input));
    }
    results.push(
      ...await Promise.all(
        ids.map((thread_id) => agent.raw("wait_for_reply", { thread_id, cursor: 0, timeout_seconds: 1 })),
      ),
    );
    assert.doesNotMatch(JSON.stringify(results), /zebra/i);
  }
});

scenario("a reply that is sent elsewhere brings its question, and later replies follow it", async (box) => {
  const [first, second] = [await liveSession(box, "first"), await liveSession(box, "second")];
  await first.startTurn("Private prompt");
  const { thread_id } = await first.call("send_message", { body: "Which **port** is free?" });
  await first.endTurn({ words: "Private words" });
  await first.tell("end");
  await box.untilAgent(thread_id, "gone");
  const reply = await box.reply(thread_id, "8080");
  assert.equal((await box.api(`messages/${reply.message_id}/resend`, { to: second.id })).status, 200);
  const { text } = await second.next("wake/put", "delivered");
  assert.match(text, /8080.*> Which \*\*port\*\* is free\?/s);
  assert.doesNotMatch(text, /Private/);
  await box.untilDeliveries(thread_id, "delivered");
  await box.killServer();
  box.removeIndex();
  await box.start();
  assert.equal((await box.api(`threads/${thread_id}?fold=true`)).thread.heirs.first.session, "second");
  assert.equal((await box.reply(thread_id, "Or 8081")).deliveries[0].to.session, "second");
  assert.match((await second.next("wake/put", "delivered")).text, /Or 8081$/);
});

scenario(
  "a title that a host makes from the heading of a wake does not name the conversation",
  async (box) => {
    const host = await liveSession(box);
    await box.reply(host.conversationId, "Check the links");
    await host.notify("session/about", {
      title: (await host.next("wake/put", "delivered")).text.slice(0, 30),
    });
    await host.finishTurn("Done.");
    assert.equal((await box.thread(host.conversationId)).subject, "Check the links");
  },
);
