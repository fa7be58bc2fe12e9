// @ts-nocheck: tests have no annotations.
import assert from "node:assert/strict";
import { readBlobText } from "../../store/blobs.ts";

/** The text that is stored when an agent sends that `diff`. */
export async function diffOf(box, agent, diff, more) {
  const { thread_id } = await agent.send("Look", { diff, ...more });
  const [{ name, sha256 }] = (await box.thread(thread_id)).messages[0].attachments;
  assert.equal(name, "changes.diff");
  return readBlobText(box.dir, sha256);
}
