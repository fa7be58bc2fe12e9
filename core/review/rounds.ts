/** Two versions of what is under review: what has changed from one to the other, and where the first one's comments stand in the second. */
import { diffArrays, structuredPatch } from "diff";
import { type FileDiff, fileDiffOf } from "./diff.ts";
import { type CodeLine, isInRange, type LineRange, type Side } from "./lines.ts";
import { linesOn, textOn } from "./whole_file.ts";

/** Comparing takes the square of this many steps at most. Two files that differ more count as wholly rewritten. */
const MOST_EDITS = 1_000;

export interface VersionedFile {
  diff: FileDiff;
  /** Every line of both sides. It is undefined where only the diff's own lines are known. */
  whole(): CodeLine[] | undefined;
}

/** One diff. `base` is the commit that it starts from, if that is known. */
export interface Version {
  files: VersionedFile[];
  base?: string;
}

/** Finds what has become of a file in a later version, also after a rename. */
export function successorsIn({ files }: Version): (earlier: FileDiff) => VersionedFile | undefined {
  const byPath = new Map([
    ...files.map((file) => [file.diff.oldPath ?? file.diff.path, file] as const),
    ...files.map((file) => [file.diff.path, file] as const),
  ]);
  return ({ path, oldPath }) => byPath.get(path) ?? byPath.get(oldPath ?? path);
}

function isSameChange(a: FileDiff, b: FileDiff): boolean {
  const isComparable = !a.leftOut && (!a.isBinary || a.binaryId !== undefined);
  return isComparable && JSON.stringify(a) === JSON.stringify(b);
}

/** A file's text, or null where there is no such file. */
type Content = string | null;

function contentOf({ diff, whole }: VersionedFile, side: Side): Content | undefined {
  if (diff.status === (side === "new" ? "deleted" : "added")) return null;
  const lines = whole();
  return lines && textOn(side, lines);
}

/** Undefined if one of the two is not known, or they differ too much. */
export function compared(from: string, to: string, before?: Content, after?: Content): FileDiff | undefined {
  if (before === undefined || after === undefined) return undefined;
  const patch = structuredPatch(`a/${from}`, `b/${to}`, before ?? "", after ?? "", "", "", {
    context: 3,
    maxEditLength: before && after ? MOST_EDITS : Infinity,
  });
  return patch && fileDiffOf({
    ...patch,
    isCreate: before === null && after !== null,
    isDelete: before !== null && after === null,
    isRename: from !== to,
  });
}

function hasChange({ hunks, status, modes }: FileDiff): boolean {
  return hunks.length > 0 || status !== "changed" || modes !== undefined;
}

/** A file that the later diff lacks is back as it was, unless the two start from different commits. */
function dropped(file: VersionedFile, isSameBase: boolean): FileDiff {
  const { path, oldPath = path } = file.diff;
  const undone = isSameBase && compared(path, oldPath, contentOf(file, "new"), contentOf(file, "old"));
  return undone && hasChange(undone) ? undone : {
    path,
    status: "changed",
    isBinary: false,
    leftOut: "no longer in the diff",
    added: 0,
    removed: 0,
    hunks: [],
  };
}

/** What has changed since an earlier version. A file whose two versions cannot be compared shows its whole change, so that nothing is hidden. */
export function changesSince(earlier: Version, later: Version): FileDiff[] {
  const successorOf = successorsIn(later);
  const predecessors = new Map(earlier.files.map((file) => [successorOf(file.diff), file]));
  const changed = later.files.flatMap((file) => {
    const { diff } = file;
    const before = predecessors.get(file);
    if (!before) return diff;
    if (isSameChange(before.diff, diff)) return [];
    const change = compared(before.diff.path, diff.path, contentOf(before, "new"), contentOf(file, "new"));
    if (!change) return diff;
    const [oldMode, newMode] = [
      before.diff.modes?.[1] ?? diff.modes?.[0],
      diff.modes?.[1] ?? before.diff.modes?.[0],
    ];
    if (oldMode && newMode && oldMode !== newMode) change.modes = [oldMode, newMode];
    return hasChange(change) ? change : [];
  });
  const isSameBase = earlier.base !== undefined && earlier.base === later.base;
  const gone = earlier.files.filter((file) =>
    predecessors.get(successorOf(file.diff)) !== file || !successorOf(file.diff)
  );
  return [...changed, ...gone.map((file) => dropped(file, isSameBase))];
}

export interface Carried {
  /** Where its lines are now, or what has taken their place. It is undefined if that side has no line left. */
  range?: LineRange;
  isChanged: boolean;
}

/** Returns the function that carries a range of the earlier lines over to the later ones. Either may lack the lines between two hunks. */
export function carrier(earlier: CodeLine[], later: CodeLine[], side: Side): (range: LineRange) => Carried {
  const [from, to] = [linesOn(side, earlier), linesOn(side, later)];
  // The old side is the same file in both. What can change there is whether a line is removed.
  const keysOf = (lines: CodeLine[]): string[] =>
    lines.map(({ change, text }) => side === "old" ? `${change} ${text}` : text);
  /** For each earlier line: its index among the later ones, or that of the line which follows the last one that stayed. */
  const places: { index: number; stays: boolean }[] = [];
  let index = 0;
  for (
    const { added, removed, count } of diffArrays(keysOf(from), keysOf(to), { maxEditLength: MOST_EDITS }) ??
      []
  ) {
    if (added) index += count;
    else for (let i = 0; i < count; i++) places.push({ index: removed ? index : index++, stays: !removed });
  }
  return (range) => {
    const own = from.flatMap((line, i) =>
      isInRange(line, range) ? places[i] ?? { index: i, stays: false } : []
    );
    const numberAt = (place?: { index: number }): number | undefined =>
      to[Math.min(place?.index ?? 0, to.length - 1)]?.[side];
    const [first, last] = [numberAt(own[0]), numberAt(own.at(-1))];
    if (first === undefined || last === undefined) return { isChanged: true };
    const isWhole = own.length > 0 && own.every(({ stays }) => stays) &&
      last - first === range.to - range.from;
    return { range: { side, from: first, to: last }, isChanged: !isWhole };
  };
}
