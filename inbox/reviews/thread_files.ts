/** The files of a thread that take comments: those that agents attached, and in a conversation the snapshots of its working tree. */
import { InboxError } from "../../core/errors.ts";
import { isOn, type Place } from "../../core/review/comments.ts";
import { snapshotOf } from "../../core/review/snapshot.ts";
import { oneLine } from "../../core/text.ts";
import type { ThreadFile } from "../../core/wire.ts";
import { describeBlob, unlessMissing } from "../../store/blobs.ts";
import { sessionIdOf } from "../../store/ids.ts";
import { piecesOf } from "../../store/pieces.ts";
import type { Inbox } from "../inbox.ts";

/** Newest first. A message is read only when the search gets to it. */
function* attachedIn({ index, history }: Inbox, threadId: string): Generator<ThreadFile> {
  for (const { kind, id, seq } of index.outline(threadId).toReversed()) {
    if (kind !== "message") continue;
    for (const attachment of history.read({ threadId, kind, id, seq }).record.attachments) {
      yield { ...attachment, message_id: id };
    }
  }
}

export function snapshotIn({ dir }: Inbox, threadId: string, sha256: string): ThreadFile | undefined {
  if (!sessionIdOf(threadId) || !piecesOf(dir, sha256)) return undefined;
  return unlessMissing(() => ({ ...snapshotOf(describeBlob(dir, sha256)), message_id: threadId }));
}

export function findFile(inbox: Inbox, threadId: string, id: string): ThreadFile {
  const file = snapshotIn(inbox, threadId, id) ?? attachedIn(inbox, threadId).find((each) => each.id === id);
  if (file) return file;
  throw new InboxError("not_found", `The thread has no file "${oneLine(id, 60)}".`);
}

/** Gives the file that a comment is on, and reads the thread once for each file. */
export function fileFinder(inbox: Inbox, threadId: string): (place: Place) => ThreadFile | undefined {
  const found = new Map<string, ThreadFile | undefined>();
  function find(place: Place): ThreadFile | undefined {
    const { sha256 = "", attachment_id = sha256 } = place;
    const attached = place.attachment_id === sha256
      ? undefined
      : attachedIn(inbox, threadId).find((file) => isOn(place, file));
    return attached ?? (attachment_id === sha256 ? snapshotIn(inbox, threadId, sha256) : undefined);
  }
  return (place) => found.getOrInsertComputed(`${place.sha256} ${place.attachment_id}`, () => find(place));
}
