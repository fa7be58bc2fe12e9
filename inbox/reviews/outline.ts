/** Which lines an attached text holds. Comments are checked against this, so that the file is not read for each of them. */
import { isText } from "../../core/attachments.ts";
import { diffIn } from "../../core/review/content.ts";
import { type CodeLine, type LineRange, linesOfText, type Side } from "../../core/review/lines.ts";
import type { Attachment } from "../../core/wire.ts";
import { readBlobText } from "../../store/blobs.ts";

/** A diff has an entry for the path of each file. Any other text has one entry, with no path. */
type ByPath<T> = Map<string | undefined, Record<Side, T>>;

/** Lines whose numbers follow each other. The first of them is at `index` among the lines of its side. */
interface Run {
  from: number;
  to: number;
  index: number;
}

export type Content = ByPath<CodeLine[]>;
export type Outline = ByPath<Run[]>;

function bySide<T>(valueOf: (side: Side) => T): Record<Side, T> {
  return { old: valueOf("old"), new: valueOf("new") };
}

function linesOn(side: Side, hunks: CodeLine[][]): CodeLine[] {
  const lines: CodeLine[] = [];
  for (const hunk of hunks) for (const line of hunk) if (line[side] !== undefined) lines.push(line);
  return lines;
}

export function readContent(dir: string, attachment: Attachment): Content {
  if (!isText(attachment)) return new Map();
  const text = readBlobText(dir, attachment.sha256);
  const files = diffIn(attachment, text).files ?? [{ path: undefined, hunks: [linesOfText(text)] }];
  return new Map(files.map(({ path, hunks }) => [
    // A part of a string can keep the whole of it in memory, and an outline outlives the text. So it gets a copy.
    structuredClone(path),
    bySide((side) => linesOn(side, hunks)),
  ]));
}

function runsOf(lines: CodeLine[], side: Side): Run[] {
  const runs: Run[] = [];
  lines.forEach((line, index) => {
    const [number, last] = [line[side]!, runs.at(-1)];
    if (last?.to === number - 1) last.to = number;
    else runs.push({ from: number, to: number, index });
  });
  return runs.sort((a, b) => a.from - b.from);
}

export function outlineOf(content: Content): Outline {
  return new Map(
    content.entries().map(([path, lines]) => [path, bySide((side) => runsOf(lines[side], side))]),
  );
}

/** Where a range starts among the lines of its side, or undefined if one of its lines is not there. */
export function startOf(
  outline: Outline,
  path: string | undefined,
  { side = "new", from, to }: LineRange,
): number | undefined {
  const runs = outline.get(path)?.[side] ?? [];
  // A binary search for the last run that starts at or before the range, since a file can have many thousands.
  let [low, high] = [0, runs.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (runs[middle]!.from <= from) low = middle + 1;
    else high = middle;
  }
  const run = runs[low - 1];
  return run && from <= to && to <= run.to ? run.index + from - run.from : undefined;
}
