/** A backup has a reply as pending that has since been delivered. */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { remove } from "../../system/files.ts";
import { adapter } from "../support/adapter.ts";
import { ageClaims } from "../support/claims.ts";
import { scenario } from "../support/sandbox.ts";
import { CAN_MOUNT, smallDisk } from "../support/small_disk.ts";

function copy(from, to, folders, preserveTimestamps = true) {
  for (const name of folders) {
    cpSync(join(from, name), join(to, name), { recursive: true, preserveTimestamps });
  }
}

/** Sends a reply in each of that many threads, makes a backup, and delivers them. */
async function backUpThenDeliver(box, count) {
  const pi = await adapter(box);
  await pi.tell("busy");
  const threads = [];
  for (let i = 0; i < count; i++) threads.push((await pi.ask(`Thread ${i}`)).thread_id);
  for (const [i, id] of threads.entries()) await box.reply(id, `Reply ${i}`);
  copy(box.dir, join(box.root, "backup"), ["projects", "claims"]);
  await pi.tell("idle");
  await pi.next("wake/put", "delivered");
  for (const id of threads) await box.untilDeliveries(id, "delivered");
  await pi.shim.finish();
  return threads;
}

async function restore(box, { intoNewFolder = false, folders = ["projects"], keepsTimes = true } = {}) {
  await box.ok(["stop"]);
  if (intoNewFolder) remove(box.dir);
  copy(join(box.root, "backup"), box.dir, folders, keepsTimes);
  await box.start();
}

async function resumed(box) {
  const pi = await adapter(box);
  await pi.tell("start");
  return pi;
}

scenario("after a restore into the same data folder, a reply does not go in again", async (box) => {
  const [thread] = await backUpThenDeliver(box, 1);
  await box.ok(["restart"]);
  await restore(box);
  const first = await resumed(box);
  await box.untilDeliveries(thread, "delivered");
  assert.deepEqual(first.requests(), [], "its claim says enough");
  await first.shim.finish();

  ageClaims(box);
  await box.ok(["restart"]);
  await restore(box);
  const second = await resumed(box);
  await second.next("wake/find", true);
  await box.untilDeliveries(thread, "delivered");
  assert.equal(second.requests().length, 1);
});

scenario(
  "after a restore into a new data folder, the transcript decides, and nothing goes as new",
  async (box) => {
    const [found, unsure, missed] = await backUpThenDeliver(box, 3);
    await restore(box, { intoNewFolder: true });
    const pi = await resumed(box);
    for (const answer of [true, null, false]) await pi.next("wake/find", answer);
    // A reply that the host turns down is still a repeat at the next try.
    await pi.next("wake/put", "busy");
    await pi.next("wake/find", false);
    const { text, attempts } = await pi.next("wake/put", "delivered");
    assert.match(text, /may have had it before.*\n\nReply 2$/s);
    assert.equal(attempts.length, 1);
    await box.untilDeliveries(found, "delivered");
    await box.untilDeliveries(unsure, "unconfirmed");
    await box.untilDeliveries(missed, "delivered");
  },
);

scenario("after a restore, a wait returns the reply as a repeat, also to an heir", async (box) => {
  const [own, inherited] = await backUpThenDeliver(box, 2);
  await restore(box, { intoNewFolder: true });
  const agent = await box.agent();
  assert.equal((await agent.wait({ thread_id: inherited })).reply.repeat, true);
  assert.equal((await agent.wait({ thread_id: own, agent_session: "s/1" })).reply.repeat, true);
});

for (const keepsTimes of [true, false]) {
  scenario(
    `a claim that a backup brings back ${
      keepsTimes ? "with" : "without"
    } its time does not make its reply new`,
    async (box) => {
      const [thread] = await backUpThenDeliver(box, 1);
      // This backup is only a moment old.
      ageClaims({ dir: join(box.root, "backup") });
      await restore(box, { folders: ["projects", "claims"], keepsTimes });
      await (await resumed(box)).next("wake/find", true);
      await box.untilDeliveries(thread, "delivered");
    },
  );
}

scenario("a reply that is sent on a full disk is not taken for a restored one", async (box) => {
  const disk = await smallDisk(box);
  const pi = await adapter(box);
  const { thread_id } = await pi.call("send_message", { body: "Hello" });
  await disk.fill();
  // The log's last block still has room for this line.
  await box.reply(thread_id, "Yes");
  await pi.next("wake/put", "busy");
  assert.doesNotMatch((await pi.next("wake/put", "delivered")).text, /may have had/);
}, { ignore: !CAN_MOUNT });
