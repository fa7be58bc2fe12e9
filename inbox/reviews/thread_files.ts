/** The files that agents attached in a thread, and what belongs to each. */
import { pathOf } from "../../core/attachments.ts";
import { InboxError } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import type { Attachment, FileHistory } from "../../core/wire.ts";
import type { Inbox } from "../inbox.ts";

export interface ThreadFile {
  messageId: string;
  attachment: Attachment;
}

/** Newest first. A message is read only when the search gets to it. */
export function* filesIn({ index, history }: Inbox, threadId: string): Generator<ThreadFile> {
  for (const { kind, id, seq } of index.outline(threadId).toReversed()) {
    if (kind !== "message") continue;
    for (const attachment of history.read({ threadId, kind, id, seq }).record.attachments) {
      yield { messageId: id, attachment };
    }
  }
}

export function fileHistory(inbox: Inbox, threadId: string, attachmentId: string): FileHistory {
  const files = filesIn(inbox, threadId).map(({ attachment, messageId }) => ({
    ...attachment,
    message_id: messageId,
  })).toArray();
  const at = files.findIndex(({ id }) => id === attachmentId);
  const file = files[at];
  if (!file) throw new InboxError("not_found", `The thread has no file "${oneLine(attachmentId, 60)}".`);
  const sent = inbox.index.replies(threadId, 0).flatMap((reply) =>
    inbox.history.read(reply).record.comments ?? []
  );
  const earlier =
    files.slice(at).find((each) => pathOf(each) === pathOf(file) && each.sha256 !== file.sha256) ?? null;
  return {
    earlier,
    comments: sent.filter(({ attachment_id }) => [file.id, earlier?.id].includes(attachment_id)),
  };
}
