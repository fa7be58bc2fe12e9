/** The four tools: their listing, routing, idempotency, reading and waiting. */
import assert from "node:assert/strict";
import { ask, QUEUE } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const bytes = (text) => new TextEncoder().encode(text).length;

scenario("the tool list is plain and within its budget", async (box) => {
  const { client } = await box.agent();
  const listing = await client.listTools();
  assert.deepEqual(listing, await (await box.direct()).client.listTools());
  assert.deepEqual(listing.tools.map(({ name }) => name), [
    "send_message",
    "read_thread",
    "resolve_message",
    "wait_for_reply",
    "list_decisions",
  ]);
  assert.ok(bytes(JSON.stringify(listing)) < 7000, `${bytes(JSON.stringify(listing))} bytes`);
  for (const text of [client.getInstructions(), ...listing.tools.map((tool) => tool.description)]) {
    assert.ok(bytes(text) < 2048);
  }
  assert.doesNotMatch(JSON.stringify(listing), /\$ref|\$schema|oneOf|anyOf|"type":\[/);
});

scenario("the example in send_message's description is one tidy question", async (box) => {
  const agent = await box.agent();
  const { tools: [{ description }] } = await agent.client.listTools();
  const sent = await agent.send(/^:::question\n.*?^:::$/ms.exec(description)[0]);
  assert.deepEqual([sent.questions.length, sent.warnings], [1, []]);
  assert.equal((await box.rows())[0].section, "stopped");
});

scenario("a result's text and its data are each complete", async (box) => {
  const agent = await box.agent();
  const { content: [{ text }], structuredContent: sent } = await agent.raw("send_message", {
    body: `${QUEUE}\n:::question\n:::`,
  });
  assert.match(text.split("\n")[0], new RegExp(`^Sent ${sent.message_id}`));
  for (const part of [sent.next, sent.url, sent.warnings[0], "Q1. Which queue?"]) {
    assert.ok(text.includes(part), part);
  }
  assert.ok(sent.next.includes(`wait_for_reply {"thread_id":"${sent.thread_id}","cursor":${sent.cursor}}`));
  assert.ok(!JSON.stringify([text, sent]).includes(box.key));
});

scenario("loose input is accepted, and bad input says how to correct it", async (box) => {
  const agent = await box.agent();
  const sent = await agent.send(ask("Raise `max_retries`?"), {
    subject: null,
    reply_to: "",
    supersedes: "[]",
  });
  assert.equal((await box.rows())[0].subject, "Raise max_retries?");
  assert.equal((await agent.read({ limit: "1", include_resolved: "true" })).total, 1);
  assert.equal(
    (await agent.call("resolve_message", { message_id: sent.message_id, resolved: "false" })).thread
      .resolved_at,
    null,
  );
  const many = (n, each) => Array.from({ length: n }, (_, i) => each(i));
  for (
    const [tool, input, refusal] of [
      ["send_message", {}, /^validation_error: body/],
      [
        "send_message",
        { text: "x" },
        /^validation_error: body.*"text" was ignored.*takes body, subject, reply_to/,
      ],
      ["send_message", { body: " " }, /^validation_error: The body is empty/],
      ["send_message", { body: "é".repeat(2 ** 19 + 1) }, /^too_large: .*1 MiB/],
      ["send_message", { body: many(101, (i) => ask(`Q${i}?`)).join("\n") }, /^too_large: .*100 questions/],
      ["send_message", { body: ask("Q?", many(101, (i) => `c${i}`)) }, /^too_large: .*100 choices/],
      ["send_message", { body: "x", reply_to: "msg_0" }, /^message_not_found/],
      ["send_message", { body: "x", project_path: "no/such" }, /^validation_error: .*does not exist/],
      ["wait_for_reply", { thread_id: "msg_0" }, /^thread_not_found/],
      ["wait_for_reply", { thread_id: "deploy" }, /^thread_not_found/],
      ["answer_question", {}, /^not_found/],
    ]
  ) assert.match(await agent.refused(tool, input), refusal);
  assert.equal(box.lines.length, 1);
  await agent.send("\u0001".repeat(2 ** 20));
});

scenario(
  "an argument that is unknown or cannot be meant is left out, and the result says so",
  async (box) => {
    for (const agent of [await box.agent(), await box.direct()]) {
      const filled = {
        reply_to: "OMIT",
        thread: "none",
        idempotency_key: "N/A",
        diff: "none",
        attachments: ["null"],
        supersedes: ["<id>"],
      };
      const first = await agent.send("One", { ...filled, wait_for_previous: true });
      const { content: [{ text }], structuredContent: second } = await agent.raw("send_message", {
        body: "Two",
        ...filled,
        replyTo: first.message_id,
      });
      assert.deepEqual([first.warnings.length, second.new_thread], [7, true]);
      assert.match(text, /^Warning: "replyTo" was ignored: send_message has no such argument\.$/m);
      const listed = await agent.read({ thread_id: "none", limit: 0, asked_by: "OMIT", offset: 0 });
      assert.deepEqual([listed.threads.length, listed.warnings.length], [2, 3]);
      assert.equal(
        (await agent.read({ thread_id: first.thread_id, offset: 0, query: "null" })).warnings,
        undefined,
      );
      assert.match(
        await agent.refused("send_message", { body: "x", reply_to: `msg_${"0".repeat(26)}` }),
        /^message_not_found/,
      );
    }
  },
);

scenario("a body with escaped line breaks is stored with real ones, and waits for an answer", async (box) => {
  const { thread_id, warnings } = await (await box.agent()).send(
    JSON.stringify(`Say "which".\n\n${QUEUE}`).slice(1, -1),
  );
  assert.equal((await box.thread(thread_id)).messages[0].body, `Say "which".\n\n${QUEUE}`);
  assert.deepEqual([warnings.length, (await box.rows())[0].waiting_on_person], [1, true]);
});

scenario("a message goes to reply_to, else the open thread of that name, else a new one", async (box) => {
  const agent = await box.agent();
  const first = await agent.send("One", { thread: "deploy" });
  assert.partialDeepStrictEqual(await agent.send("Two", { thread: "deploy" }), {
    thread_id: first.thread_id,
    new_thread: false,
  });
  await agent.call("resolve_message", { message_id: first.message_id });
  const second = await agent.send("Three", { thread: "deploy" });
  assert.equal(second.new_thread, true);
  assert.equal(
    (await agent.send("Four", { thread: "deploy", reply_to: first.message_id })).thread_id,
    first.thread_id,
  );
  assert.equal((await box.thread(first.thread_id)).resolved_at, null);
  assert.equal((await agent.send("Five", { thread: "deploy" })).thread_id, second.thread_id);
});

scenario(
  "an idempotency key replays from any session, and is refused for other content within one",
  async (box) => {
    const [a, b] = await Promise.all([box.agent(), box.agent()]);
    const first = await a.send("One", { idempotency_key: "k" });
    assert.partialDeepStrictEqual(await b.send("One", { idempotency_key: "k" }), {
      message_id: first.message_id,
      replayed: true,
    });
    assert.match(
      await a.refused("send_message", { body: "Two", idempotency_key: "k" }),
      /^idempotency_key_reused/,
    );
    assert.equal((await b.send("Two", { idempotency_key: "k" })).replayed, false);
    assert.equal(
      (await a.send("One", { idempotency_key: "k", project_path: box.repository("other") })).replayed,
      false,
    );
  },
);

scenario("read_thread lists by asker, and reads a long thread compactly", async (box) => {
  const [a, b] = await Promise.all([box.agent(), box.agent()]);
  const { thread_id } = await a.send("Message 0\nrest");
  await a.call("resolve_message", { message_id: (await a.send("Done")).message_id });
  await b.send("Theirs");
  const subjects = async (input) => (await a.read(input)).threads.map(({ subject }) => subject);
  assert.deepEqual(await subjects({ asked_by: "me" }), ["Message 0"]);
  assert.deepEqual(await subjects({ asked_by: "anyone" }), ["Theirs", "Message 0"]);
  assert.deepEqual(await subjects({ include_resolved: true }), ["Message 0", "Done"]);

  const ids = [thread_id];
  for (let i = 1; i < 9; i++) {
    ids.push((await a.send(`Message ${i}\nrest`, { reply_to: thread_id })).message_id);
  }
  const whole = async (input) =>
    (await a.read(input)).thread.messages.map(({ message_id }) => ids.indexOf(message_id));
  const { thread, next } = await a.read({ thread_id });
  assert.deepEqual(thread.summaries.map(({ summary }) => summary), [
    "Message 0",
    "Message 1",
    "Message 2",
    "Message 3",
  ]);
  assert.match(next, /4 messages not shown whole/);
  assert.deepEqual(await whole({ thread_id }), [4, 5, 6, 7, 8]);
  assert.deepEqual(await whole({ thread_id, after: ids[1], limit: 2 }), [2, 3]);
  assert.deepEqual(await whole({ message_id: ids[2], limit: 2 }), [2, 8]);
});

scenario("a wait returns waiting, then the reply once, then resolved", async (box) => {
  const agent = await box.agent();
  const { thread_id, cursor } = await agent.send(QUEUE);
  assert.partialDeepStrictEqual(await agent.wait({ thread_id, timeout_seconds: 0 }), {
    status: "waiting",
    cursor,
  });
  await box.reply(thread_id, "First");
  await box.reply(thread_id, "Second");
  const { reply, later: [second] } = await agent.wait({ cursor: 999 });
  assert.deepEqual(
    [reply.body, second.body],
    ["First", "Second"],
    "undelivered replies come first, whatever the cursor",
  );
  assert.equal((await agent.wait({ timeout_seconds: 1 })).status, "waiting");
  assert.partialDeepStrictEqual((await agent.wait({ thread_id, cursor })).reply, {
    body: "First",
    repeat: true,
  }, "no read consumes a reply");
  assert.equal((await agent.wait({ message_id: thread_id })).reply.body, "Second");
  const waiting = agent.wait({ thread_id, cursor: (await box.thread(thread_id)).messages[2].seq });
  await box.untilWaiting(thread_id);
  await box.api(`messages/${thread_id}/resolve`, {});
  assert.partialDeepStrictEqual(await waiting, { status: "resolved", thread_id });
});

scenario("a reply is returned when it lands before the agent's next message", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send(QUEUE);
  await box.reply(thread_id, "Early");
  const { cursor } = await agent.send("Still here", { reply_to: thread_id });
  assert.equal((await agent.wait({ thread_id, cursor })).reply.body, "Early");
});

scenario("a reply is returned after a cancelled wait, and after one whose shim died", async (box) => {
  const mine = { agent_session: "mine" };
  const agent = await box.agent();
  const { thread_id } = await agent.send(QUEUE, mine);
  const cancel = new AbortController();
  const cancelled = agent.wait({ ...mine, thread_id }, { signal: cancel.signal });
  await box.untilWaiting(thread_id);
  cancel.abort();
  await assert.rejects(cancelled);
  await box.reply(thread_id, "After the cancel");
  assert.equal((await agent.wait(mine)).reply.body, "After the cancel");

  const abandoned = agent.wait(mine).catch(() => "died");
  await box.untilWaiting(thread_id);
  Deno.kill(agent.pid, "SIGKILL");
  await box.reply(thread_id, "During the abandoned wait");
  assert.equal(await abandoned, "died");
  assert.equal((await (await box.agent()).wait(mine)).reply.body, "During the abandoned wait");
});

scenario("a reply that lands just before kill -9 is returned", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send(QUEUE);
  await box.reply(thread_id, "Last words");
  await box.killServer();
  assert.equal((await agent.wait({})).reply.body, "Last words");
});

scenario("only the addressed session's evidence counts as delivery", async (box) => {
  const other = await box.agent();
  const direct = await box.direct();
  const { thread_id } = await direct.send(QUEUE);
  await box.reply(thread_id, "Hello");
  await other.read({ thread_id });
  const got = await direct.wait({ thread_id });
  assert.equal(
    (await direct.wait({})).reply.message_id,
    got.reply.message_id,
    "a direct caller has not confirmed it",
  );
  assert.equal((await box.rows())[0].undelivered, true);
  assert.equal((await direct.wait({ cursor: got.cursor, timeout_seconds: 1 })).status, "waiting");
  assert.deepEqual(await box.deliveries(thread_id), ["delivered"]);

  const own = await other.send("Mine");
  await box.reply(own.thread_id, "Read this");
  await other.read({ thread_id: own.thread_id });
  await box.untilDeliveries(own.thread_id, "delivered");
});

scenario(
  "a reply goes to each session that asked, and a new session takes over from one that has gone",
  async (box) => {
    const [a, b] = await Promise.all([box.agent(), box.agent()]);
    const first = await a.send(ask("A?"));
    const second = await b.send(ask("B?"), { reply_to: first.message_id });
    const questions = [first, second].map(({ message_id, questions: [{ key }] }) => ({
      message_id,
      key,
      revision: 0,
      answer: { selected: ["Yes"] },
    }));
    const { message_id } = await box.reply(second.message_id, "", { questions });
    await a.close();
    await box.untilDeliveries(first.thread_id, "gone", "no_wake");
    const heir = await box.agent({ name: "heir" });
    assert.equal((await heir.wait({ thread_id: first.thread_id })).reply.message_id, message_id);
    await box.untilDeliveries(first.thread_id, "delivered", "no_wake");
    assert.equal((await box.thread(first.thread_id)).messages[2].deliveries[0].to.name, "heir");
    assert.equal((await b.wait({})).reply.message_id, message_id);
    await until(async () => (await box.rows())[0].section === "quiet");
  },
);

scenario(
  "a question has one name in every result, and a result carries only the advice that applies",
  async (box) => {
    const agent = await box.agent();
    const textOf = async (name, input = {}) =>
      (await agent.client.callTool({ name, arguments: input })).content[0].text;
    assert.equal(await textOf("list_decisions"), "0 of 0 decisions in this project, newest first.");
    assert.equal(await textOf("read_thread"), "0 of 0 threads in this project that you wrote in.");

    const ask = (prompt) => `:::question-text\n${prompt}\n:::\n`;
    const sent = await textOf("send_message", { body: ask("Name?") + ask("Port?") });
    assert.match(sent, /\nQ1\. Name\? \(line 2\)\nQ2\. Port\? \(line 5\)$/);
    const [id] = /msg_\w+/.exec(sent);
    const again = await textOf("send_message", {
      body: ask("Host?"),
      reply_to: id,
      supersedes: [`${id}/Q2`],
    });
    assert.ok(again.includes(`Still open: ${id}/Q1. Pass those that no longer apply as supersedes.`), again);
    assert.match(await textOf("read_thread", { thread_id: id }), /\[Q1 is open\]\n\[Q2 is superseded\]/);

    for (const [i, answer] of [{ text: "shop" }, { skipped: true }].entries()) {
      const { message_id, questions: [{ key }] } = (await box.thread(id)).messages[i];
      await box.reply(message_id, "", { questions: [{ key, revision: 0, answer }] });
      const reply = await textOf("wait_for_reply");
      assert.match(reply, /### Q1\. \w+\? \(line 2\)/);
      assert.equal(reply.includes("A skip is not approval"), Boolean(answer.skipped));
    }
  },
);
