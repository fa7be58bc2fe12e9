/**
 * The file of a thread's unsent text: the latest draft line, and the latest picks line of each message.
 * Each save replaces the file, so text that the person erases is gone from the disk.
 */
import { dirname } from "node:path";
import type { Line, UnsentKind } from "../core/thread/records.ts";
import type { PostLookup } from "../core/thread/apply_line.ts";
import type { ThreadState } from "../core/thread/state.ts";
import { ifExists, makeDir, remove, replaceFile, syncDir } from "../system/files.ts";
import { decodeLine, encodeLine } from "./history/format.ts";
import { linesOf } from "./history/log.ts";

export type UnsentLine = Line<UnsentKind>;

export function isUnsentLine(line: Line): line is UnsentLine {
  return line.kind === "draft" || line.kind === "picks";
}

export function readUnsent(path: string): UnsentLine[] {
  return linesOf(path).map(({ text }) => decodeLine(text)).toArray()
    .filter((line) => typeof line === "object").filter(isUnsentLine);
}

/** Returns once the lines are on disk. With none, it removes the file. */
export function writeUnsent(path: string, lines: UnsentLine[]): void {
  if (!lines.length) return remove(path);
  const folder = dirname(path);
  if (!ifExists(() => Deno.statSync(folder))) {
    makeDir(folder, { parents: false });
    syncDir(dirname(folder));
  }
  replaceFile(path, lines.map((line) => `${encodeLine(line)}\n`).join(""));
}

/** The lines without what a Send has used up. The thread reads the same with either. */
export function stillUnsent(lines: UnsentLine[], thread: ThreadState, postOf: PostLookup): UnsentLine[] {
  return lines.flatMap((line): UnsentLine[] => {
    if (line.kind === "draft") return line.record.revision < thread.draftRevision ? [] : [line];
    const message = postOf(line.id);
    const questions = message?.kind === "message" ? message.questions : [];
    const picks = Object.entries(line.record.picks)
      .filter(([key]) => !questions.some((question) => question.key === key && question.sentIn));
    return picks.length ? [{ ...line, record: { ...line.record, picks: Object.fromEntries(picks) } }] : [];
  });
}
