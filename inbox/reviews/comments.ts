/** Finds the lines that comments are on. They come from the stored file, whatever a page showed. */
import { pathOf } from "../../core/attachments.ts";
import { invalid } from "../../core/errors.ts";
import { checkTextSize } from "../../core/limits.ts";
import type { Comment } from "../../core/requests.ts";
import { placeText } from "../../core/review/comments.ts";
import type { SentComment, ThreadFile } from "../../core/wire.ts";
import type { Inbox } from "../inbox.ts";
import { type Outline, outlineOf, readContent, startOf } from "./outline.ts";
import { fileFinder } from "./thread_files.ts";
import { isOutdated } from "./versions.ts";

function byFile(inbox: Inbox, threadId: string, comments: Comment[]): Map<ThreadFile, Comment[]> {
  const fileOf = fileFinder(inbox, threadId);
  return Map.groupBy(comments, (comment) => {
    const file = fileOf(comment);
    if (file) return file;
    throw invalid(
      "comments",
      "A comment's sha256 names no file that an agent attached in this thread, and no snapshot that is still kept.",
    );
  });
}

function pathsOf(comments: Comment[]): Set<string | undefined> {
  return new Set(comments.map(({ path }) => path));
}

/** Where a comment's lines start among those of its side. It refuses a comment on lines that the file does not hold. */
function startIn(outline: Outline, file: ThreadFile, comment: Comment): number {
  const start = startOf(outline, comment.path, comment);
  if (start !== undefined) return start;
  const advice = outline.size && !outline.has(comment.path)
    ? " A path names a file of a diff, and only that."
    : "";
  throw invalid(
    "comments",
    `${file.name} does not hold ${placeText(comment.path ?? pathOf(file), comment)}.${advice}`,
  );
}

/** Refuses a comment on lines that the thread does not hold. A file is read only if its known outline lacks some of them. */
export function checkPlaces(inbox: Inbox, threadId: string, comments: Comment[]): void {
  for (const [file, own] of byFile(inbox, threadId, comments)) {
    const known = inbox.outlines.get(file.id);
    if (known && own.every((each) => startOf(known, each.path, each) !== undefined)) continue;
    const outline = outlineOf(readContent(inbox.dir, file, pathsOf(own)));
    inbox.outlines.set(file.id, outline);
    for (const comment of own) startIn(outline, file, comment);
  }
}

/** The comments with their lines. It refuses what `checkPlaces` does. */
export function withLines(inbox: Inbox, threadId: string, comments: Comment[]): SentComment[] {
  const sent = new Map<Comment, SentComment>();
  let quoted = "";
  for (const [file, own] of byFile(inbox, threadId, comments)) {
    const content = readContent(inbox.dir, file, pathsOf(own));
    const [outline, is_outdated] = [outlineOf(content), isOutdated(inbox, threadId, file) || undefined];
    for (const comment of own) {
      const [{ path, side = "new", from, to }, start] = [comment, startIn(outline, file, comment)];
      const lines = content.get(path)![side].slice(start, start + to - from + 1).map(({ text }) => text);
      checkTextSize("What the comments are on", quoted += lines.join("\n"));
      const { id: attachment_id, message_id } = file;
      sent.set(comment, {
        ...comment,
        attachment_id,
        message_id,
        file: path ?? pathOf(file),
        lines,
        is_outdated,
      });
    }
  }
  return comments.map((comment) => sent.get(comment)!);
}
