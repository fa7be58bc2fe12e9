/** An earlier release made a claim only when a shim began to hand a reply over. */
import assert from "node:assert/strict";
import { adapter } from "../support/adapter.ts";
import { HAS_HISTORY, releasedCommand, RELEASES } from "../support/released.ts";
import { scenario } from "../support/sandbox.ts";

scenario("a reply that was pending at an upgrade goes in as new", async (box) => {
  const current = box.command;
  box.command = await releasedCommand(box, RELEASES.format2);
  const old = await adapter(box);
  const { thread_id } = await old.ask("Hello");
  await old.shim.finish();
  await box.reply(thread_id, "Sent before the upgrade");

  box.command = current;
  const pi = await adapter(box);
  await pi.tell("start");
  const { text } = await pi.next("wake/put", "delivered");
  assert.match(text, /Sent before the upgrade/);
  assert.doesNotMatch(text, /may have had/);
}, { ignore: !HAS_HISTORY });
