/** A disk that is really full. */
import assert from "node:assert/strict";
import { adapter } from "../support/adapter.ts";
import { QUEUE } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { CAN_MOUNT, smallDisk } from "../support/small_disk.ts";
import { until } from "../support/waiting.ts";

const BIG = "x".repeat(1_000_000);

scenario("on a full disk Inbox restarts and reads, and a delete frees space", async (box) => {
  const disk = await smallDisk(box);
  const agent = await box.agent({ started: false });
  const kept = await agent.send(QUEUE);
  const doomed = [await agent.send(BIG), await agent.send(BIG)];
  for (const { thread_id } of doomed) {
    await disk.fill();
    assert.match(await agent.refused("send_message", { body: BIG }), /^write_failed: .*No space left/);
    await box.ok(["restart"]);
    assert.match(await box.ok(["show", kept.thread_id]), /Which queue/);
    await disk.fill();
    assert.equal((await box.api(`threads/${thread_id}/delete`, {})).status, 200);
    await agent.send("There is room again");
  }
  await box.ok(["restart"]);
  assert.equal((await box.rows()).length, 3);
}, { ignore: !CAN_MOUNT });

scenario("a delete that needs more than the reserve says how much, and loses nothing", async (box) => {
  const disk = await smallDisk(box, 16);
  const agent = await box.agent({ started: false });
  const { thread_id, project } = await agent.send("Small");
  for (let i = 0; i < 6; i++) await agent.send(BIG);
  await disk.fill();
  const { status, error } = await box.api(`threads/${thread_id}/delete`, {});
  assert.deepEqual([status, (await box.rows()).length], [507, 7]);
  assert.match(error, /the disk is full, and this delete needs 6\.0 MB free/);
  assert.equal((await box.api(`projects/${project.id}/delete`, {})).deleted.length, 7);
  await agent.send(BIG);
}, { ignore: !CAN_MOUNT });

for (const when of ["when there is room", "after a restart too"]) {
  scenario(
    `on a full disk a reply still arrives, once, and that is recorded ${when}`,
    async (box) => {
      const disk = await smallDisk(box);
      const [agent, pi] = [await box.agent({ started: false }), await adapter(box)];
      await pi.tell("busy");
      const [waited, woken] = [await agent.send(QUEUE), await pi.ask("Wake me")];
      for (const { thread_id } of [waited, woken, woken]) await box.reply(thread_id, "Yes");
      // The log's last page still has room, and the index gives up its files, until this has used both up.
      for (let full = false, resolved = true; !full; resolved = !resolved) {
        await disk.fill();
        full = (await box.api(`messages/${woken.thread_id}/resolve`, { resolved })).status === 507;
      }
      const statuses = [];
      for (let i = 0; i < 3; i++) statuses.push((await agent.wait({ timeout_seconds: 1 })).status);
      assert.deepEqual(statuses, ["replied", "waiting", "waiting"]);
      const recorded = () => box.lines.filter(({ kind }) => kind === "delivery").length;
      assert.equal(recorded(), 0);
      await pi.tell("idle");
      await pi.next("wake/put", "delivered");
      await box.untilDeliveries(woken.thread_id, "delivered", "delivered");

      // A restart forgets what could not be written, and the shims say it again.
      if (when.includes("restart")) await box.ok(["restart"]);
      assert.equal((await agent.wait({ timeout_seconds: 1 })).status, "waiting");
      disk.free();
      await until(() => recorded() === 3);
      assert.equal(pi.requests().length, 1);
    },
    { ignore: !CAN_MOUNT },
  );
}
