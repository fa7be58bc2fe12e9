/** A shim that is paused while a reply is on its way to it, as a laptop's sleep does. */
import assert from "node:assert/strict";
import { adapter } from "../support/adapter.ts";
import { ageClaims } from "../support/claims.ts";
import { QUEUE } from "../support/questions.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { CAN_MOUNT } from "../support/small_disk.ts";
import { until } from "../support/waiting.ts";

/** The wait's result is sent to a process that does not read it, and then the server that knows this is gone. */
async function pauseAtResult(box, process, threadId) {
  await box.untilWaiting(threadId);
  process.kill("SIGSTOP");
  await box.reply(threadId, "Drop the table");
  await box.ok(["restart"]);
}

/** The shim holds the claim of a wake, and no server knows of it any longer. */
async function pauseInWake(box) {
  const holder = await adapter(box);
  const { thread_id } = await holder.ask("Hello");
  await box.reply(thread_id, "Drop the table");
  await holder.next("wake/put");
  holder.shim.kill("SIGSTOP");
  await box.ok(["restart"]);
  return { holder, thread_id };
}

/** Resolving the thread ends a wait that has found nothing. */
async function resume(box, process, threadId) {
  await box.untilDeliveries(threadId, "delivered");
  await box.api(`messages/${threadId}/resolve`, {});
  process.kill("SIGCONT");
}

/** `send --wait` where the data folder is mounted read-only, as in an agent's sandbox. */
async function sandboxedScript(box) {
  const script = 'mount --bind "$0" "$0" && mount -o remount,ro,bind "$0" && exec "$@"';
  const unshare = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, box.dir];
  const process = box.exec([...unshare, ...box.command, "send", "--wait"]);
  const done = process.finish(QUEUE);
  await until(() => process.stderr.includes("Sent."));
  return { process, done, thread_id: (await box.rows()).find(({ section }) => section !== "sent").thread_id };
}

scenario("a paused wait does not return the reply that another session took over", async (box) => {
  const [first, heir] = [await adapter(box), await adapter(box, "heir")];
  const { thread_id } = await first.ask("Hello");
  const waiting = first.call("wait_for_reply", { thread_id });
  await pauseAtResult(box, first.shim, thread_id);
  const { reply } = await heir.call("wait_for_reply", { thread_id });
  assert.partialDeepStrictEqual(reply, { body: "Drop the table", repeat: false });
  await resume(box, first.shim, thread_id);
  assert.equal((await waiting).status, "resolved");
}, { ignore: !POSIX });

scenario(
  "a paused wait does not return what its session's other terminal got, however long ago",
  async (box) => {
    const first = await adapter(box);
    const { thread_id } = await first.ask("Hello");
    const waiting = first.call("wait_for_reply", { thread_id });
    await pauseAtResult(box, first.shim, thread_id);
    const second = await adapter(box);
    await second.tell("start");
    assert.doesNotMatch((await second.next("wake/put", "delivered")).text, /may have had/);
    await box.untilDeliveries(thread_id, "delivered");
    await second.shim.finish();
    ageClaims(box);
    await box.ok(["restart"]);
    await resume(box, first.shim, thread_id);
    assert.equal((await waiting).status, "resolved");
  },
  { ignore: !POSIX },
);

scenario(
  "a script that cannot write to the data folder gets its reply, but none that was taken over",
  async (box) => {
    await box.start();
    const answered = await sandboxedScript(box);
    await box.reply(answered.thread_id, "Go on");
    assert.partialDeepStrictEqual(await answered.done, { code: 0, stdout: "Go on\n" });
    await box.untilDeliveries(answered.thread_id, "delivered");

    const { process, done, thread_id } = await sandboxedScript(box);
    await pauseAtResult(box, process, thread_id);
    assert.equal((await (await box.agent()).wait({ thread_id })).reply.repeat, false);
    await resume(box, process, thread_id);
    assert.equal((await done).stdout, "");
  },
  { ignore: !CAN_MOUNT },
);

scenario("a wait that a claim keeps back returns once the claim's holder dies", async (box) => {
  const { holder, thread_id } = await pauseInWake(box);
  const waiting = (await box.agent()).wait({ agent_session: "s/1", timeout_seconds: 50 });
  await box.untilWaiting(thread_id);
  const killedAt = Date.now();
  holder.shim.kill();
  assert.partialDeepStrictEqual((await waiting).reply, { body: "Drop the table", repeat: true });
  // A wait looks again when its time is up, and so would have the reply in the end anyway.
  assert.ok(Date.now() - killedAt < 25_000, "it slept until its time was up");
}, { ignore: !POSIX });

scenario("an heir that a claim keeps back is woken once the claim's holder dies", async (box) => {
  const { holder, thread_id } = await pauseInWake(box);
  const heir = await adapter(box, "heir");
  await box.untilDeliveries(thread_id, "gone");
  await heir.call("send_message", { body: "Mine now", reply_to: thread_id });
  holder.shim.kill();
  await heir.next("wake/find", null);
  assert.match((await heir.next("wake/put", "delivered")).text, /may have had it before.*Drop the table/s);
}, { ignore: !POSIX });
