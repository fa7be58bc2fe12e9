/** Finds the lines that comments are on. They come from the stored file, whatever a page showed. */
import { pathOf } from "../../core/attachments.ts";
import { invalid } from "../../core/errors.ts";
import { checkTextSize } from "../../core/limits.ts";
import type { Comment } from "../../core/requests.ts";
import { isOn, placeText } from "../../core/review/comments.ts";
import type { Attachment, SentComment } from "../../core/wire.ts";
import type { Inbox } from "../inbox.ts";
import { type Content, outlineOf, readContent, startOf } from "./outline.ts";
import { filesIn, type ThreadFile } from "./thread_files.ts";

/** Gives the attachment that a comment is on, and reads the thread once for each attachment. */
export function fileFinder(inbox: Inbox, threadId: string): (comment: Comment) => ThreadFile | undefined {
  const found = new Map<string, ThreadFile | undefined>();
  return (comment) =>
    found.getOrInsertComputed(
      `${comment.sha256} ${comment.attachment_id}`,
      () => filesIn(inbox, threadId).find(({ attachment }) => isOn(comment, attachment)),
    );
}

/**
 * Gives a comment's file and where its lines start in that, and refuses a comment on lines that the thread does not hold.
 * `read` is called only for an attachment whose outline is not known yet.
 */
function placeFinder(
  inbox: Inbox,
  threadId: string,
  read: (attachment: Attachment) => Content,
): (comment: Comment) => ThreadFile & { file: string; start: number } {
  const fileOf = fileFinder(inbox, threadId);
  return (comment) => {
    const { messageId, attachment } = fileOf(comment) ?? {};
    if (!messageId || !attachment) {
      throw invalid("comments", "A comment's sha256 names no file that an agent attached in this thread.");
    }
    const outline = inbox.outlines.get(attachment.id) ?? outlineOf(read(attachment));
    inbox.outlines.set(attachment.id, outline);
    const file = comment.path ?? pathOf(attachment);
    const start = startOf(outline, comment.path, comment);
    if (start !== undefined) return { messageId, attachment, file, start };
    const advice = outline.size && !outline.has(comment.path)
      ? " A path names a file of a diff, and only that."
      : "";
    throw invalid("comments", `${attachment.name} does not hold ${placeText(file, comment)}.${advice}`);
  };
}

/** Refuses a comment on lines that the thread does not hold. */
export function checkPlaces(inbox: Inbox, threadId: string, comments: Comment[]): void {
  comments.forEach(placeFinder(inbox, threadId, (attachment) => readContent(inbox.dir, attachment)));
}

/** The comments with their lines. It refuses what `checkPlaces` does. */
export function withLines(inbox: Inbox, threadId: string, comments: Comment[]): SentComment[] {
  const contents = new Map<string, Content>();
  const contentOf = (attachment: Attachment): Content =>
    contents.getOrInsertComputed(attachment.id, () => readContent(inbox.dir, attachment));
  const placeOf = placeFinder(inbox, threadId, contentOf);
  const newest = new Map<string, string | undefined>();
  /** Whether the agent has since attached a newer version of the file, whose line numbers may differ. */
  function isOutdated(attachment: Attachment): boolean {
    const isSameFile = (each: ThreadFile): boolean => pathOf(each.attachment) === pathOf(attachment);
    return attachment.sha256 !==
      newest.getOrInsertComputed(
        pathOf(attachment),
        () => filesIn(inbox, threadId).find(isSameFile)?.attachment.sha256,
      );
  }
  let quoted = "";
  return comments.map((comment) => {
    const { messageId, attachment, file, start } = placeOf(comment);
    const { path, side = "new", from, to } = comment;
    const lines = contentOf(attachment).get(path)![side].slice(start, start + to - from + 1).map(({ text }) =>
      text
    );
    checkTextSize("What the comments are on", quoted += lines.join("\n"));
    return {
      ...comment,
      attachment_id: attachment.id,
      message_id: messageId,
      file,
      lines,
      is_outdated: isOutdated(attachment) || undefined,
    };
  });
}
