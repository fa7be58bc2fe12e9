/** A turn is stored once, whatever dies, and stays erased once it is deleted. */
import assert from "node:assert/strict";
import { isAlive } from "../../client/find.ts";
import { ShimClient } from "../../hosts/shim_client.ts";
import { foldedView } from "../../inbox/threads/folded.ts";
import { sendReply } from "../../inbox/threads/send_reply.ts";
import { threadView } from "../../inbox/threads/views.ts";
import { read, write } from "../support/files.ts";
import { TemporaryInbox } from "../support/history.ts";
import { liveSession, PERMISSION, sessionsOf } from "../support/live_session.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const bodiesIn = async (box, id) =>
  (await box.thread(id)).messages.map(({ body, turn }) => body || turn.outcome);

scenario("two terminals store a turn once, and one that leaves cuts off nothing", async (box) => {
  const [one, two] = [await liveSession(box), await liveSession(box)];
  for (const host of [one, two]) await host.startTurn("Task", "turn");
  await two.tell("quit");
  await two.call("read_thread", {}, "other");
  await one.endTurn({ id: "turn", words: "Done" });
  const resumed = await liveSession(box);
  await resumed.startTurn("Task", "turn");
  await resumed.endTurn({ id: "turn", words: "Done" });
  await resumed.finishTurn("Next");
  assert.deepEqual(await bodiesIn(box, one.conversationId), ["Task", "Done", "Next"]);
});

scenario("turns that end while the Inbox is away are stored in order when it is back", async (box) => {
  const host = await liveSession(box);
  await box.ok(["stop"]);
  const expected = [];
  for (let i = 0; i < 12; i++) {
    await host.notify("turn/start", { id: `${i}`, typed: `Ask ${i}` });
    await host.notify("turn/end", { id: `${i}`, outcome: "finished", words: `Answer ${i}` });
    expected.push(`Ask ${i}`, `Answer ${i}`);
  }
  await host.tell("end");
  assert.equal((await box.run(["status"])).code, 1);
  await box.start();
  await until(async () => (await box.rows())[0]?.last_line === "Answer 11");
  assert.deepEqual(await bodiesIn(box, host.conversationId), expected);
});

scenario("the end of a turn and a dialog each start an Inbox that has crashed", async (box) => {
  const host = await liveSession(box);
  await host.notify("turn/start", { id: "1", typed: "Task" });
  await until(async () => (await box.rows()).length);
  for (
    const [method, params, isTold] of [
      ["dialog/open", { key: "1", ...PERMISSION }, async () => (await sessionsOf(box))[0]?.prompts.length],
      [
        "turn/end",
        { id: "1", outcome: "finished", words: "Done" },
        async () => (await box.rows())[0]?.last_line === "Done",
      ],
    ]
  ) {
    const { pid } = box.registry;
    await box.killServer();
    await until(() => !isAlive(pid));
    await host.notify(method, params);
    await until(() => box.registry.pid !== pid, "the shim to start the Inbox");
    await until(isTold);
  }
});

scenario(
  "after kill -9 of everything the list is the same, but that a running turn is cut off",
  async (box) => {
    const hosts = [];
    for (const outcome of ["finished", "failed", "interrupted", "running"]) {
      hosts.push(await liveSession(box, outcome));
      await hosts.at(-1).startTurn(outcome);
      if (outcome !== "running") await hosts.at(-1).endTurn({ outcome, words: `It ${outcome}` });
    }
    const list = async () => (await box.rows()).map(({ agent_status: _, session_title: __, ...row }) => row);
    const before = await list();
    await box.killServer();
    for (const { shim } of hosts) shim.kill();
    await box.start();
    assert.deepEqual(await list(), before);
    await until(async () => (await list())[0].turn?.outcome === "cut_off");
    const after = await list();
    assert.deepEqual(after.slice(1), before.filter(({ section }) => section !== "working"));
    await box.killServer();
    box.removeIndex();
    await box.start();
    assert.deepEqual(await list(), after);

    await (await liveSession(box, "running")).endTurn({ words: "It ended after all" });
    assert.deepEqual(
      (await list()).filter(({ subject }) => subject === "running").map(({ section }) => section),
      ["finished"],
    );
  },
);

scenario("a session that is resumed at once, and idle, has its old turn cut off", async (box) => {
  const [killed, _resumed] = [await liveSession(box), await liveSession(box)];
  await killed.startTurn("Task");
  killed.shim.kill();
  await until(async () => `${await bodiesIn(box, killed.conversationId)}` === "Task,cut_off");
});

scenario(
  "a delete erases a conversation, no retry brings it back, and its session goes on in an empty one",
  async (box) => {
    const host = await liveSession(box);
    const id = host.conversationId;
    const message = { idempotency_key: "k", words: "hunter2 here" };
    async function turn() {
      await host.startTurn("hunter2 typed", "t");
      await host.endTurn({ id: "t", words: "hunter2 said" });
    }
    await turn();
    await box.api(`sessions/${host.id}/message`, message);
    await host.next("wake/put", "delivered");
    await box.untilDeliveries(id, "delivered");
    await box.api(`threads/${id}/draft`, { revision: 0, text: "hunter2 drafted" });
    const [log] = box.logFiles;
    const older = read(log);
    assert.deepEqual((await box.api(`threads/${id}/delete`, {})).deleted, [id]);
    assert.partialDeepStrictEqual(await host.listed(), {
      thread_id: null,
      last_words: null,
      subject: "Pi",
      asks: false,
    });
    await turn();
    assert.equal((await box.api(`sessions/${host.id}/message`, message)).code, "thread_not_found");
    assert.deepEqual([await box.rows(), box.holding("hunter2")], [[], []]);

    await host.finishTurn("Afresh");
    await box.api(`threads/${id}/draft`, { revision: 0, text: "New draft" });
    await box.ok(["stop"]);
    write(log, older + read(log));
    await box.start();
    assert.deepEqual([await bodiesIn(box, id), (await box.thread(id)).draft.text], [["Afresh"], "New draft"]);
  },
);

scenario("a turn waits for a log that cannot be read, and a prompt has its row meanwhile", async (box) => {
  const host = await liveSession(box);
  await host.startTurn("Task");
  const [log] = box.logFiles;
  Deno.renameSync(log, `${log}.away`);
  Deno.mkdirSync(log);
  await host.notify("turn/end", { id: "t", outcome: "finished", words: "Done" });
  const { key } = await host.raise();
  assert.partialDeepStrictEqual(await box.rows(), [{ thread_id: host.conversationId, section: "stopped" }]);
  await host.notify("dialog/close", { key });
  Deno.removeSync(log);
  Deno.renameSync(`${log}.away`, log);
  await until(async () => `${await bodiesIn(box, host.conversationId)}` === "Task,Done");
}, { ignore: !POSIX });

Deno.test("an adapter tells a shim that is started again of its first folder and its last turn", () => {
  const shims = [];
  const client = new ShimClient({
    hostId: "pi",
    open(handlers) {
      const sent = [];
      shims.push({ sent, ...handlers });
      return { send: (text) => sent.push(JSON.parse(text)), close() {} };
    },
  });
  client.describe("s", { cwd: "/first", attended: true });
  client.startTurn("s", { id: "1", typed: "Old" });
  client.endTurn("s", { id: "1", outcome: "finished", words: "Old" });
  client.startTurn("s", { id: "2", typed: "Task" });
  client.move("s", "/second");
  shims[0].closed();
  client.endTurn("s", { id: "2", outcome: "finished", words: "Done" });
  assert.partialDeepStrictEqual(shims[1].sent.slice(1).map(({ params }) => params), [
    { cwd: "/first" },
    { cwd: "/second" },
    { id: "2", typed: "Task", isRepeat: true },
    { id: "2", words: "Done" },
  ]);
  assert.equal(shims[1].sent.length, 5);
});

Deno.test("a thread that an earlier release began with an empty message still opens whole", () => {
  using temporary = new TemporaryInbox();
  const { inbox } = temporary;
  const { record } = inbox.history.read(temporary.post("Look at this"));
  inbox.history.append({ kind: "message", id: "msg_1", record: { ...record, thread_id: "msg_1", body: "" } });
  sendReply(inbox, "msg_1", { idempotency_key: "k", words: "Look at this" });
  const thread = inbox.index.thread("msg_1");
  const { kind, subject, author, messages } = threadView(inbox, thread);
  assert.deepEqual([kind, subject, author.session, messages.map(({ body }) => body)], [
    "messages",
    "Look at this",
    "s",
    ["Look at this"],
  ]);
  assert.equal(foldedView(inbox, thread, { keep: [] }).messages.length, 2);
});
