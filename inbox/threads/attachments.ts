/** Which blobs are attachments, and when the others go. */
import { attachmentName } from "../../core/attachments.ts";
import { checkAttachmentCount } from "../../core/limits.ts";
import type { Upload } from "../../core/requests.ts";
import type { Attachment } from "../../core/wire.ts";
import { describeBlob, removeBlobs } from "../../store/blobs.ts";
import { removeCopies } from "../../store/copies.ts";
import { ownedIn, pathIn } from "../../store/data_dir.ts";
import { newId } from "../../store/ids.ts";
import { ifExists } from "../../system/files.ts";
import type { Inbox } from "../inbox.ts";

/** An upload that nothing names after this many milliseconds was abandoned. */
const ABANDONED = 3_600_000;

/** Uploaded blobs as attachments. It refuses one that is not on disk. */
export function attach({ dir }: Inbox, uploads: Upload[] = []): Attachment[] {
  checkAttachmentCount(uploads.length);
  return uploads.map(({ sha256, name, source, path }) => ({
    id: newId("att"),
    name: attachmentName(name),
    ...describeBlob(dir, sha256),
    ...(source && { source }),
    ...(path && path !== name && { path }),
  }));
}

/** An attachment's bytes, unless its blob is missing. */
export function attachedBytes({ dir }: Inbox, { sha256 }: Attachment): Uint8Array | undefined {
  return ifExists(() => Deno.readFileSync(pathIn(dir, "blobs", sha256)));
}

/** Removes the agents' copies and the blobs that no thread uses. Of the blobs, those in `released` go at once, and others once abandoned. */
export function sweepBlobs({ dir, history: { indexer }, index }: Inbox, released: string[] = []): void {
  if (!ownedIn(dir, "blobs").length && !ownedIn(dir, "copies").length) return;
  indexer.refreshAll("all");
  // A project that cannot be read may use any blob.
  if (!indexer.isComplete) return;
  removeCopies(dir, (threadId) => index.folderOf(threadId) !== undefined);
  // A damaged line may name a blob, and can be mended by hand.
  const storedBefore = indexer.damaged.length ? 0 : Date.now() - ABANDONED;
  removeBlobs(dir, { used: index.blobsInUse(), released: new Set(released), storedBefore });
}
