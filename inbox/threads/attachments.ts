/** Which blobs are attachments, and when the others go. */
import { attachmentName } from "../../core/attachments.ts";
import { checkAttachmentCount } from "../../core/limits.ts";
import type { Upload } from "../../core/requests.ts";
import type { Attachment } from "../../core/wire.ts";
import { noteAllUses } from "../../store/blob_uses.ts";
import { describeBlob, readBlob, removeBrokenUploads, unlessMissing } from "../../store/blobs.ts";
import { threadOfCopy } from "../../store/copies.ts";
import { ownedIn } from "../../store/data_dir.ts";
import { newId } from "../../store/ids.ts";
import { withTheirPieces } from "../../store/pieces.ts";
import { eraseMarked, markUnused } from "../../store/set_aside.ts";
import { readStarts } from "../../store/starts.ts";
import type { Inbox } from "../inbox.ts";

/** Uploaded blobs as attachments. It refuses one that is not on disk. */
export function attach({ dir }: Inbox, uploads: Upload[] = []): Attachment[] {
  checkAttachmentCount(uploads.length);
  return uploads.map(({ sha256, name, source }) => ({
    id: newId("att"),
    name: attachmentName(name),
    ...describeBlob(dir, sha256),
    ...(source && { source }),
  }));
}

/** An agent's attachments also say where it has each file. The person's are stored without that. */
export function attachWithPaths(inbox: Inbox, uploads: Upload[]): Attachment[] {
  return attach(inbox, uploads).map((attachment, i) => {
    const { name, path } = uploads[i]!;
    return path && path !== name ? { ...attachment, path } : attachment;
  });
}

/** An attachment's bytes, unless its blob is missing. */
export function attachedBytes({ dir }: Inbox, { sha256 }: Attachment): Uint8Array | undefined {
  return unlessMissing(() => readBlob(dir, sha256));
}

/** For each folder, how to tell that a file in it is used, as the logs have it at this moment. */
function usesNow({ dir, history, index }: Inbox): ["blobs" | "copies", (key: string) => boolean][] {
  if (!ownedIn(dir, "blobs").length && !ownedIn(dir, "copies").length) return [];
  history.indexer.refreshAll("all");
  const inTasks = readStarts(dir).flatMap(({ attachments = [] }) => attachments);
  const blobs = new Set([...index.blobUses(), ...inTasks].map(({ sha256 }) => sha256));
  return [
    ["blobs", (sha256) => blobs.has(sha256)],
    ["copies", (key) => index.folderOf(threadOfCopy(key)) !== undefined],
  ];
}

function erase(dir: string, uses: ReturnType<typeof usesNow>, options: { expiredToo: boolean }): void {
  withTheirPieces(dir, () => uses.forEach(([folder, isUsed]) => eraseMarked(dir, folder, isUsed, options)));
}

/** The last step of a delete. It writes nothing, so it works on a full disk. */
export function eraseUnwantedFiles(inbox: Inbox): void {
  erase(inbox.dir, usesNow(inbox), { expiredToo: false });
}

/** Sets aside the blobs and copies that no thread uses, and erases those whose time is up. */
export function sweepBlobs(inbox: Inbox): void {
  const { dir, history, index } = inbox;
  const uses = usesNow(inbox);
  // A damaged line or a log that cannot be read may name any file, and can be mended by hand.
  const expiredToo = !history.indexer.damaged.length;
  removeBrokenUploads(dir);
  erase(dir, uses, { expiredToo });
  for (const [folder, isUsed] of uses) markUnused(dir, folder, isUsed);
  noteAllUses(dir, index.blobUses());
}
