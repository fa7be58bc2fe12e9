/** `inbox link` under a scripted adapter, and what the window says of each delivery. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { listDir } from "../../system/files.ts";
import { adapter } from "../support/adapter.ts";
import { browse, button, sees } from "../support/browser.ts";
import { scenario } from "../support/sandbox.ts";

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
  first.link.kill();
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

  await second.link.finish();
  assert.deepEqual(listDir(join(box.dir, "leases")), []);
  await page.close();
  await box.ok(["restart"]);
  assert.deepEqual(listDir(join(box.dir, "claims")), []);
});

scenario("a link does not start a stopped Inbox again, and carries on when it is back", async (box) => {
  const pi = await adapter(box);
  const { thread_id } = await pi.ask("Hello");
  await box.ok(["stop"]);
  await pi.tell("input");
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
  await asker.link.finish();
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
