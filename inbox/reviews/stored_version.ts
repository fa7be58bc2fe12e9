/** A stored diff or text as one version of what is under review. */
import { isText } from "../../core/attachments.ts";
import { diffIn } from "../../core/review/content.ts";
import { type FileDiff, parseDiff } from "../../core/review/diff.ts";
import { type CodeLine, linesOfText } from "../../core/review/lines.ts";
import { reviewText } from "../../core/review/review_text.ts";
import type { Version } from "../../core/review/rounds.ts";
import { withGapsFilled } from "../../core/review/whole_file.ts";
import type { Attachment } from "../../core/wire.ts";
import { readBlobText } from "../../store/blobs.ts";
import { piecesOf, readPieces } from "../../store/pieces.ts";

/** The path under which a text that is no diff is its own one file. */
export const OWN_PATH = "";

function wholeOf(dir: string, diff: FileDiff, beforePiece?: string): CodeLine[] | undefined {
  if (diff.isBinary || diff.leftOut) return undefined;
  if (diff.status === "added" || diff.status === "deleted") return diff.hunks.flat();
  const before = beforePiece && readPieces(dir, [beforePiece]);
  if (!before) return undefined;
  // A patch shows a BOM as part of the first line.
  const text = reviewText(before, { ignoreBOM: true });
  const lines = linesOfText(text);
  if (text && !text.endsWith("\n")) lines.at(-1)!.ending = "none";
  return withGapsFilled(diff.hunks, lines, "old");
}

/** For a snapshot of what has changed since a review, this is the whole diff that it is a part of. */
export function readVersion(dir: string, file: Attachment): Version {
  if (!isText(file)) return { files: [] };
  const list = piecesOf(dir, file.sha256);
  const patch = list?.since && readPieces(dir, list.patch);
  const text = patch ? reviewText(patch) : readBlobText(dir, file.sha256);
  const diffs = list && !text ? [] : patch ? parseDiff(text) : diffIn(file, text).files;
  const before = new Map(list?.before);
  const files = diffs ??
    [{ path: OWN_PATH, status: "added", isBinary: false, added: 0, removed: 0, hunks: [linesOfText(text)] }];
  return {
    base: list?.base,
    files: files.map((diff) => ({ diff, whole: () => wholeOf(dir, diff, before.get(diff.path)) })),
  };
}
