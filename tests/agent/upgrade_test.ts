/** An upgrade leaves processes of the earlier release running, on either side. */
import assert from "node:assert/strict";
import { adapter } from "../support/adapter.ts";
import { write } from "../support/files.ts";
import { QUEUE } from "../support/questions.ts";
import { HAS_HISTORY, releasedCommand } from "../support/released.ts";
import { scenario } from "../support/sandbox.ts";

scenario(
  "running shims of the first release carry on, when a new one has replaced their server",
  async (box) => {
    const [current, released] = [box.command, await releasedCommand(box)];
    box.command = released;
    const [old, pi] = [await box.agent(), await adapter(box)];
    const [waited, woken] = [await old.send(QUEUE), await pi.ask("Wake me")];
    const waiting = old.wait({ thread_id: waited.thread_id });
    await box.untilWaiting(waited.thread_id);
    const before = box.registry;

    box.command = current;
    await (await box.agent()).send("From the new release");
    assert.deepEqual([box.registry.pid === before.pid, box.registry.port], [false, before.port]);
    const { pid } = box.registry;

    await box.reply(waited.thread_id, "By a wait");
    assert.equal((await waiting).reply.body, "By a wait");
    await box.untilDeliveries(waited.thread_id, "delivered");
    await box.reply(woken.thread_id, "By a wake");
    assert.match((await pi.next("wake/put", "delivered")).text, /By a wake/);
    await box.untilDeliveries(woken.thread_id, "delivered");
    assert.deepEqual(
      (await old.send("A file", { attachments: [write(`${box.root}/a.txt`, "a")] })).attachments,
      ["a.txt"],
    );

    // An old and a new process on one session keep to one lease.
    const newer = await adapter(box);
    await newer.tell("start");
    await newer.call("read_thread", {});
    await box.reply(woken.thread_id, "For the one used last");
    await newer.next("wake/put", "delivered");
    await newer.shim.finish();
    await pi.tell("end");
    await box.untilAgent(woken.thread_id, "gone");
    assert.deepEqual([pi.requests().length, box.registry.pid], [1, pid]);
  },
  { ignore: !HAS_HISTORY },
);
