/** Finds the lines that comments are on. They come from the stored file, whatever a page showed. */
import { isText, pathOf } from "../../core/attachments.ts";
import { invalid } from "../../core/errors.ts";
import { checkTextSize } from "../../core/limits.ts";
import type { Comment } from "../../core/requests.ts";
import { isOn, placeText } from "../../core/review/comments.ts";
import { diffIn } from "../../core/review/content.ts";
import { type CodeLine, linesOfText, textsIn } from "../../core/review/lines.ts";
import type { Attachment, SentComment } from "../../core/wire.ts";
import { readBlobText } from "../../store/blobs.ts";
import type { Inbox } from "../inbox.ts";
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

/** A diff's lines by the path of their file, and another text's under no path. */
function linesByPath({ dir }: Inbox, attachment: Attachment): Map<string | undefined, CodeLine[]> {
  if (!isText(attachment)) return new Map();
  const text = readBlobText(dir, attachment.sha256);
  const { files } = diffIn(attachment, text);
  return new Map(files?.map(({ path, hunks }) => [path, hunks.flat()]) ?? [[undefined, linesOfText(text)]]);
}

/** The comments with their lines. It refuses one whose lines the thread does not hold. */
export function withLines(inbox: Inbox, threadId: string, comments: Comment[]): SentComment[] {
  const fileOf = fileFinder(inbox, threadId);
  const contents = new Map<string, ReturnType<typeof linesByPath>>();
  const newest = new Map<string, string | undefined>();
  /** Its lines may then be other ones in the file that the agent has now. */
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
    const { messageId, attachment } = fileOf(comment) ?? {};
    if (!messageId || !attachment) {
      throw invalid("comments", "A comment's sha256 names no file that an agent attached in this thread.");
    }
    const content = contents.getOrInsertComputed(attachment.id, () => linesByPath(inbox, attachment));
    const file = comment.path ?? pathOf(attachment);
    const lines = textsIn(content.get(comment.path) ?? [], comment);
    if (!lines) {
      const advice = content.size && !content.has(comment.path)
        ? " A path names a file of a diff, and only that."
        : "";
      throw invalid("comments", `${attachment.name} does not hold ${placeText(file, comment)}.${advice}`);
    }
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
