/** A session's working tree at one moment, as a diff. No message has it, so its hash is also its id. */
import { DIFF_NAME } from "../attachments.ts";
import type { Attachment, Blob } from "../wire.ts";

export function snapshotOf(blob: Blob): Attachment {
  return { ...blob, id: blob.sha256, name: DIFF_NAME };
}

export function isSnapshot({ id, sha256 }: { id?: string; sha256?: string }): boolean {
  return id !== undefined && id === sha256;
}
