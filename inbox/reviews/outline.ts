/** Which lines an attached text holds. Comments are checked against this, so that the file is not read for each of them. */
import { parseDiff } from "../../core/review/diff.ts";
import type { CodeLine, LineRange, Side } from "../../core/review/lines.ts";
import { linesOn } from "../../core/review/whole_file.ts";
import type { Attachment } from "../../core/wire.ts";
import { readBlobText } from "../../store/blobs.ts";
import { piecesOf } from "../../store/pieces.ts";
import { readVersion } from "./stored_version.ts";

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

/** The lines that an attachment shows. With `wholePaths`, those files of a diff also have the lines between their hunks. */
export function readContent(
  dir: string,
  attachment: Attachment,
  wholePaths: ReadonlySet<string | undefined>,
): Content {
  const { files } = readVersion(dir, attachment);
  const lines = new Map(files.map(({ diff: { path, hunks }, whole }) => {
    const all = wholePaths.has(path) && whole() || hunks.flat();
    // A part of a string can keep the whole of it in memory, and an outline outlives the text. So it gets a copy.
    return [structuredClone(path) || undefined, bySide((side) => linesOn(side, all))];
  }));
  // The old side of what has changed since a review is the reviewed version, of which it has only its own lines.
  const since = piecesOf(dir, attachment.sha256)?.since && parseDiff(readBlobText(dir, attachment.sha256));
  for (const { path, hunks } of since || []) {
    const own = bySide((side) => linesOn(side, hunks.flat()));
    lines.set(structuredClone(path), {
      ...own,
      new: wholePaths.has(path) && lines.get(path)?.new || own.new,
    });
  }
  return lines;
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
