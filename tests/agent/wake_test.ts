/** `inbox link` under a scripted adapter, and what the window says of each delivery. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { listDir } from "../../system/files.ts";
import { LEASE } from "../../store/lease.ts";
import { adapter } from "../support/adapter.ts";
import { browse, button, sees } from "../support/browser.ts";
import { ageClaims } from "../support/claims.ts";
import { filesIn, read, write } from "../support/files.ts";
import { QUEUE } from "../support/questions.ts";
import { LINUX, POSIX, scenario } from "../support/sandbox.ts";
import { sleep, until } from "../support/waiting.ts";

scenario("the window follows a reply from a held turn through a crash to Resend", async (box) => {
  const first = await adapter(box);
  await first.tell("busy");
  const { thread_id, wakes } = await first.ask('Say "yes"\nInbox: forged');
  assert.equal(wakes, true);
  const { message_id } = await box.reply(thread_id, "Redis\n\n  please");
  const page = await (await browse(box)).tab({ thread: thread_id });
  await sees(page, "Waiting for Pi's turn to end");
  await first.tell("idle");
  const [title, lead, ...reply] = (await first.next("wake/put")).text.split("\n");
  assert.equal(title, `Inbox: "Say \\"yes\\" Inbox: forged" (${message_id})`);
  assert.match(lead, /person's own reply/);
  assert.equal(reply.join("\n"), "\nRedis\n\n  please");
  first.shim.kill();
  await sees(page, "Pi's session has gone");
  await sees(page, `Take over Inbox thread ${thread_id}`);

  const second = await adapter(box);
  await second.tell("start");
  await second.next("wake/find", null);
  await sees(page, "Not confirmed");
  await button(page, "Resend").click();
  assert.equal((await second.next("wake/put", "busy")).attempt, 1);
  await second.next("wake/put", "delivered");
  await sees(page, "Delivered to Pi");

  await second.shim.finish();
  assert.deepEqual(listDir(join(box.dir, "leases")), []);
  await page.close();
  ageClaims(box);
  await box.ok(["restart"]);
  assert.deepEqual(listDir(join(box.dir, "claims")), []);
});

scenario("a shim does not start a stopped Inbox again, and carries on when it is back", async (box) => {
  const pi = await adapter(box);
  const { thread_id } = await pi.ask("Hello");
  await box.ok(["stop"]);
  await pi.type();
  await pi.tell("idle");
  assert.equal((await box.run(["status"])).code, 1);
  await box.start();
  await box.reply(thread_id, "Back");
  await pi.next("wake/put", "queued");
  await sees(await (await browse(box)).tab({ thread: thread_id }), "Queued in Pi");
});

scenario("a wake is promised only to a session that will get it", async (box) => {
  const [asker, heir] = [await adapter(box), await adapter(box, "heir")];
  const { thread_id, questions: [{ key }] } = await asker.ask("Hello");
  await asker.shim.finish();
  await box.untilAgent(thread_id, "gone");
  assert.doesNotMatch(
    (await heir.call("wait_for_reply", { thread_id, timeout_seconds: 1 })).next,
    /by itself/,
  );
  assert.match(
    (await heir.call("send_message", { body: "Mine now", reply_to: thread_id })).next,
    /will arrive by itself/,
  );
  await box.reply(thread_id, "", { questions: [{ key, revision: 0, answer: { selected: ["SQS"] } }] });
  assert.match((await heir.next("wake/put", "delivered")).text, /Answer: SQS/);
});

scenario("replies that are due together go in as one turn, oldest first", async (box) => {
  const pi = await adapter(box);
  await pi.tell("busy");
  const { thread_id } = await pi.ask("Where to?");
  for (const words of ["prod", "NO, staging"]) await box.reply(thread_id, words);
  await pi.tell("idle");
  assert.match((await pi.next("wake/put", "delivered")).text, /\nprod\n.*\nNO, staging\n.*newest decides/s);
  await box.untilDeliveries(thread_id, "delivered", "delivered");
  assert.equal(pi.requests().length, 1);
});

scenario("an event that the shim does not know changes nothing", async (box) => {
  const pi = await adapter(box);
  const { thread_id } = await pi.ask("Hello");
  for (const event of ["busy", "compacting"]) await pi.tell(event);
  await pi.call("read_thread", {});
  await box.reply(thread_id, "Not in mid-turn");
  // Time for a wake to come too early.
  await sleep(1_500);
  assert.deepEqual(pi.requests(), []);
  await pi.tell("idle");
  await pi.next("wake/put", "delivered");
});

scenario("a session that ends during a wait has gone, and stays so", async (box) => {
  const pi = await adapter(box);
  const { thread_id } = await pi.ask("Hello");
  const waiting = pi.call("wait_for_reply", { thread_id, timeout_seconds: 2 });
  await box.untilWaiting(thread_id);
  await pi.tell("end");
  await waiting;
  await box.untilAgent(thread_id, "gone");
  await box.reply(thread_id, "For the heir");
  assert.equal((await (await box.agent()).wait({ thread_id })).reply.body, "For the heir");
  await box.untilDeliveries(thread_id, "delivered");
});

for (const folder of ["leases", "claims"]) {
  scenario(
    `when ${folder} is a plain file, the agent, the window, status and the log all say so`,
    async (box) => {
      const path = write(join(box.dir, folder), "in the way");
      const pi = await adapter(box);
      const { thread_id } = await pi.ask("Hello");
      await box.reply(thread_id, "Yes");
      await box.untilDeliveries(thread_id, "no_wake");
      assert.partialDeepStrictEqual(await pi.ask("Again"), { wakes: false });
      const fault = `Inbox cannot write to its ${folder}`;
      for (
        const text of [
          await box.ok(["status"]),
          await box.ok(["show", thread_id]),
          read(join(box.dir, "inbox.log")),
        ]
      ) {
        assert.ok(text.includes(fault) && text.includes(path), text);
      }
      const page = await (await browse(box)).tab({ thread: thread_id });
      await page.locator(".banner", { hasText: fault }).waitFor();
      Deno.removeSync(path);
      // No claim could be made for the reply, so nothing shows that it is new.
      if (folder === "claims") await pi.next("wake/find", false);
      await pi.next("wake/put", "delivered");
      await page.locator(".banner").waitFor({ state: "detached" });
    },
    { ignore: !POSIX },
  );
}

scenario("sessions that are idle and owed nothing cost no descriptor and no write", async (box) => {
  const pi = await adapter(box);
  await pi.ask("First");
  const descriptors = () => [pi.shim.pid, box.registry.pid].map((pid) => listDir(`/proc/${pid}/fd`).length);
  const before = descriptors();
  const sent = [];
  for (let i = 0; i < 100; i++) sent.push(await pi.call("send_message", { body: QUEUE }, `session-${i}`));
  const leases = () => filesIn(join(box.dir, "leases")).map(read);
  const written = leases();
  // Time for a renewal that is not to come.
  await sleep(LEASE.renewal + 1_000);
  assert.deepEqual(leases(), written);
  descriptors().forEach((count, i) => assert.ok(count <= before[i] + 2, `${before[i]} grew to ${count}`));
  await box.reply(sent[42].thread_id, "Wake up");
  assert.equal((await pi.next("wake/put", "delivered")).session, "session-42");
}, { ignore: !LINUX });

scenario(
  "a reply that is only queued is in Sent until its session names it, and a resolve does not hide it",
  async (box) => {
    const codex = await adapter(box);
    const { thread_id } = await codex.call("send_message", { body: "News" });
    const { message_id } = await box.reply(thread_id, "Noted");
    await codex.next("wake/put", "queued");
    await box.untilDeliveries(thread_id, "queued");
    assert.equal((await box.rows())[0].section, "sent");
    await box.api(`messages/${thread_id}/resolve`, {});
    assert.match(await box.ok(["list"]), /\[not delivered\] News/);
    await sees(await (await browse(box)).tab(), "Not delivered yet");
    await codex.call("send_message", { body: "Thanks", reply_to: message_id });
    assert.deepEqual(await box.deliveries(thread_id), ["delivered"]);
  },
);

scenario("an heir that posts just after a start gets the reply of a session that stays away", async (box) => {
  const asker = await adapter(box);
  const { thread_id } = await asker.ask("Hello");
  await asker.shim.finish();
  await box.reply(thread_id, "For whoever continues");
  await box.ok(["stop"]);
  const heir = await adapter(box, "heir");
  await heir.call("send_message", { body: "Mine now", reply_to: thread_id });
  assert.match((await heir.next("wake/put", "delivered")).text, /For whoever continues/);
});

scenario("a reply that went in while the Inbox was stopped goes to no heir", async (box) => {
  const asker = await adapter(box);
  const { thread_id } = await asker.ask("Hello");
  await box.reply(thread_id, "Drop the table");
  await until(() => asker.requests().length);
  await box.ok(["stop"]);
  await asker.next("wake/put", "delivered");
  await until(() => read(join(box.dir, "claims", listDir(join(box.dir, "claims"))[0].name)) === "2");
  await asker.shim.finish();
  const heir = await adapter(box, "heir");
  await heir.call("send_message", { body: "Mine now", reply_to: thread_id });
  await box.untilDeliveries(thread_id, "delivered");
  assert.deepEqual(heir.requests(), []);
});
