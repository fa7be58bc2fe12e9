/** Live sessions, their finished turns and writing to them, through a real shim with a scripted adapter. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { liveSession, sessionsOf } from "../support/live_session.ts";
import { ask } from "../support/questions.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";
import { until } from "../support/waiting.ts";

scenario(
  "sessions are listed from their start, those that need the person first, and leave with their process",
  async (box) => {
    const generic = await box.agent();
    const [idle, asking, blocked] = [
      await liveSession(box, "idle", { about: { title: "Tidy\nup" } }),
      await liveSession(box, "asking"),
      await liveSession(box, "blocked"),
    ];
    await idle.finishTurn("Tidied.");
    await box.api(`sessions/${idle.id}/dismiss`, {});
    await asking.finishTurn("Built.\n\n**Shall I deploy?**");
    await blocked.raise();
    await until(async () => (await sessionsOf(box)).length === 4);
    const { sessions } = JSON.parse(await box.ok(["agents", "--json"]));
    assert.deepEqual(sessions.map(({ state, asks }) => [state, asks]), [["blocked", false], ["idle", true], [
      "idle",
      false,
    ], ["unknown", false]]);
    assert.partialDeepStrictEqual(sessions[2], {
      host: "pi",
      title: "Tidy up",
      project: { name: "shop" },
      branch: "main",
      wakes: true,
    });
    assert.match(
      await box.ok(["agents"]),
      /blocked, now.*\n {2}Run this command\? rm -rf build\n.*waits on you, now.*\n {2}Shall I deploy\?/,
    );
    assert.match(
      await box.ok(["list"]),
      /^Stopped on you \(1\)\n.*\n {4}Run this.*\n\nFinished \(1\)\n.*\n {4}Shall I deploy/,
    );
    assert.equal(JSON.parse(await box.ok(["list", "--json"])).sessions.length, 4);

    await generic.send("Hello", { agent_session: "named" });
    await idle.call("send_message", { body: "Hi" });
    assert.deepEqual((await box.rows("section=new")).map(({ session_title }) => session_title), [
      "Tidy up",
      undefined,
    ]);
    blocked.shim.kill();
    await until(async () =>
      `${(await sessionsOf(box)).map(({ session }) => session)}` === "asking,idle,named"
    );
  },
);

scenario("an ended turn waits until a reply, typing there or a dismissal", async (box) => {
  const host = await liveSession(box);
  const ways = [
    () => box.api(`sessions/${host.id}/dismiss`, {}),
    () => host.type(),
    () => box.api(`sessions/${host.id}/message`, { idempotency_key: "k", words: "Yes" }),
  ];
  for (const [i, settle] of ways.entries()) {
    assert.equal((await host.finishTurn(`Go on with ${i}?`)).asks, true);
    await settle();
    await host.listed(({ asks }) => !asks);
  }
});

scenario("what was meant for one finished turn does not settle the next", async (box) => {
  const host = await liveSession(box);
  const reply = (known_since) =>
    box.api(`sessions/${host.id}/message`, { idempotency_key: "k", words: "Yes", known_since });
  const first = await host.finishTurn("Run the tests?");
  const second = await host.finishTurn("Drop the database?");
  assert.equal((await reply(first.since)).code, "session_changed");
  const dismissal = await box.api(`sessions/${host.id}/dismiss`, { known_since: first.since });
  assert.deepEqual([dismissal.code, (await host.listed()).asks], ["session_changed", true]);

  const sent = await reply(second.since);
  await host.next("wake/put", "delivered");
  await host.finishTurn("Dropped.");
  assert.equal(
    (await reply(second.since)).reply.message_id,
    sent.reply.message_id,
    "a retry is no new reply",
  );
});

scenario("a thread says that the person typed in its session while its question was open", async (box) => {
  const host = await liveSession(box);
  await host.type();
  const { thread_id } = await host.ask("Queue");
  assert.equal((await box.thread(thread_id)).typed_at, undefined);
  await host.type();
  await until(async () => (await box.thread(thread_id)).typed_at);
});

scenario(
  "the person writes first, once, and Send now goes into a running turn where Send waits",
  async (box) => {
    const host = await liveSession(box);
    await host.tell("busy");
    await host.raise();
    const { sha256 } = await box.upload("log");
    const write = (more) =>
      box.api(`sessions/${host.id}/message`, { idempotency_key: "k", words: "Look at this", ...more });
    const attachments = [{ sha256, name: "run.log" }];
    const [{ reply }, again] = [await write({ attachments }), await write({ attachments })];
    assert.equal(again.reply.message_id, reply.message_id);
    assert.partialDeepStrictEqual(reply.deliveries, [{ status: "turn", blocked: true }]);
    const { subject, messages } = await box.thread(reply.thread_id);
    assert.deepEqual([subject, messages.map(({ message_id }) => message_id)], ["Look at this", [
      reply.message_id,
    ]]);
    assert.deepEqual(
      [(await write({ idempotency_key: "e", words: " " })).status, (await box.rows()).length],
      [422, 1],
    );
    assert.deepEqual(host.requests(), []);

    await write({ idempotency_key: "stop", words: "STOP", now: true });
    const { text, now } = await host.next("wake/put", "delivered");
    assert.deepEqual([now, /Look at this.*Attached: run\.log.*STOP/s.test(text)], [true, true]);
    await box.untilDeliveries(reply.thread_id, "delivered", "delivered");
    await host.call("send_message", { body: ask("Which part?"), reply_to: reply.message_id });
    assert.equal((await host.call("read_thread", { thread_id: reply.thread_id })).thread.messages.length, 3);
    assert.equal(
      (await box.api("sessions/unknown/message", { idempotency_key: "k", words: "x" })).code,
      "session_not_found",
    );
  },
);

scenario(
  "a reply to a session that has gone offers its resume command, and can go to another",
  async (box) => {
    const [gone, other] = [await liveSession(box, "it's 1"), await liveSession(box, "other")];
    const { thread_id } = await gone.ask("Queue");
    await gone.tell("busy");
    const { message_id } = await box.reply(thread_id, "SQS");
    const resend = () => box.api(`messages/${message_id}/resend`, { to: other.id });
    assert.equal((await resend()).status, 422);
    await gone.tell("end");
    await box.untilDeliveries(thread_id, "gone");
    assert.equal(
      (await box.thread(thread_id)).messages[1].deliveries[0].resume,
      `cd ${box.project} && pi --session 'it'\\''s 1'`,
    );
    await resend();
    assert.match((await other.next("wake/put", "delivered")).text, /\n\nSQS\n\n/);
  },
  { ignore: !POSIX },
);

scenario("a jump brings the session's own tmux pane to the front", async (box) => {
  const tmux = async (socket, ...args) =>
    (await box.exec(["tmux", "-f", "/dev/null", "-S", socket, ...args]).finish()).stdout.trim();
  const socket = join(box.root, "a,b");
  const pane = await tmux(socket, "new-session", "-d", "-P", "-F", "#{pane_id}", "sh");
  box.defer(() => tmux(socket, "kill-server"));
  await tmux(socket, "new-window", "sh");
  const viewer = await terminal(box, ["env", "-u", "TMUX", "tmux", "-S", socket, "attach"]);
  await viewer.shows("1:sh*");
  const host = await liveSession(box, "s", { about: { tmux: { server: `${socket},123,0`, pane } } });
  assert.equal((await box.api(`sessions/${host.id}/jump`, {})).ok, true);
  await viewer.shows("0:sh*");
  assert.equal((await box.api(`sessions/${(await liveSession(box, "t")).id}/jump`, {})).status, 404);
}, { ignore: !POSIX });
