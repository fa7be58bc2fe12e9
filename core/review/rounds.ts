/** Two versions of what is under review: what has changed from one to the other, and where the first one's comments stand in the second. */
import { diffArrays, structuredPatch } from "diff";
import { EXECUTABLE, type FileDiff, fileDiffOf, withoutChange } from "./diff.ts";
import { type CodeLine, isInRange, type LineRange, type Side } from "./lines.ts";
import { linesOn, textOn } from "./whole_file.ts";

/** Comparing takes the square of this many steps at most. Two files that differ more count as wholly rewritten. */
const MOST_EDITS = 1_000;

export const GONE = "no longer in the diff";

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
  return undone && hasChange(undone) ? undone : withoutChange(path, { leftOut: GONE });
}

/** A file's mode after its change. It is undefined for one that has kept its mode. */
function modeAfter({ modes, status, isExecutable }: FileDiff): string | undefined {
  return status === "added" ? (isExecutable ? EXECUTABLE : "100644") : modes?.[1];
}

/** What has become of a file since an earlier change of it. If the two cannot be compared, that is its whole change. */
function changeSince(before: VersionedFile, file: VersionedFile): FileDiff[] {
  const [{ diff: was }, { diff }] = [before, file];
  if (isSameChange(was, diff)) return [];
  // A rename from a path that the earlier change did not touch has also deleted that path.
  if (diff.status === "renamed" && ![was.path, was.oldPath].includes(diff.oldPath)) return [diff];
  const change = compared(was.path, diff.path, contentOf(before, "new"), contentOf(file, "new"));
  if (!change) return [diff];
  const [oldMode, newMode] = [modeAfter(was) ?? diff.modes?.[0], modeAfter(diff) ?? was.modes?.[0]];
  if (oldMode && newMode && oldMode !== newMode) change.modes = [oldMode, newMode];
  return hasChange(change) ? [change] : [];
}

/** The paths that an earlier version renamed away, and that a later one does not touch. */
function returned(earlier: Version, later: Version): FileDiff[] {
  const touched = new Set(later.files.flatMap(({ diff }) => [diff.path, diff.oldPath]));
  return earlier.files.flatMap((file) => {
    const { path, oldPath = "", status } = file.diff;
    if (status !== "renamed" || touched.has(oldPath) || !touched.has(path)) return [];
    return compared(oldPath, oldPath, null, contentOf(file, "old")) ??
      withoutChange(oldPath, { leftOut: "back at this path" });
  });
}

/** What has changed since an earlier version. What cannot be compared is named, so that nothing is hidden. */
export function changesSince(earlier: Version, later: Version): FileDiff[] {
  const successorOf = successorsIn(later);
  const predecessors = new Map(earlier.files.map((file) => [successorOf(file.diff), file]));
  const changed = later.files.flatMap((file) => {
    const before = predecessors.get(file);
    return before ? changeSince(before, file) : file.diff;
  });
  const isSameBase = earlier.base !== undefined && earlier.base === later.base;
  const gone = earlier.files.filter((file) =>
    predecessors.get(successorOf(file.diff)) !== file || !successorOf(file.diff)
  );
  const commits = earlier.base && later.base && !isSameBase
    ? [
      withoutChange("(other commits)", {
        leftOut: `what lies between ${earlier.base.slice(0, 8)} and ${
          later.base.slice(0, 8)
        }, where the two diffs start`,
      }),
    ]
    : [];
  return [
    ...commits,
    ...changed,
    ...isSameBase ? returned(earlier, later) : [],
    ...gone.map((file) => dropped(file, isSameBase)),
  ];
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
