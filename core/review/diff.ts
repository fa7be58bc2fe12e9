/** Reads a unified diff into its files, with every line's own numbers. */
import { parsePatch, type StructuredPatch, type StructuredPatchHunk } from "diff";
import { leftOutReasonIn } from "./left_out.ts";
import { checkLineCount, type CodeLine, withEnding } from "./lines.ts";

export interface FileDiff {
  /** The file's path after the change, or before it if the file is deleted. It is unique within a diff. */
  path: string;
  /** Where it was renamed or copied from. */
  oldPath?: string;
  status: "added" | "deleted" | "renamed" | "copied" | "changed";
  /** The old mode and the new one, if they differ. */
  modes?: [string, string];
  /** Only of a file that is added. */
  isExecutable?: boolean;
  isBinary: boolean;
  /** The start of git's hash of a binary file after the change, where the diff has it. */
  binaryId?: string;
  /** Why its content was left out. */
  leftOut?: string;
  added: number;
  removed: number;
  hunks: CodeLine[][];
}

type Patch = StructuredPatch & Pick<FileDiff, "binaryId" | "leftOut">;

export const EXECUTABLE = "100755";
const NO_FILE = "/dev/null";
/** The library passes over these in silence: git's diff of a merge, and what `diff -r` says of a file without showing it. */
const CONFLICT = /(?:^|\n)(@@@ )/;
const CONFLICT_OR_NOTICE = /(?:^|\n)(@@@ |Binary files |Only in )/;
const LOCK_FILE =
  /(?:^|\/)(?:[^/]+\.lockb?|[^/]+[.-]lock\.(?:json|ya?ml|hcl)|npm-shrinkwrap\.json|go\.sum|Package\.resolved)$/i;

export function isLockFile({ path }: FileDiff): boolean {
  return LOCK_FILE.test(path);
}

function numbered({ oldStart, newStart, lines }: StructuredPatchHunk): CodeLine[] {
  const result: CodeLine[] = [];
  for (const line of lines) {
    const [sign, last] = [line[0], result.at(-1)];
    if (sign !== "\\") {
      result.push({
        change: sign === "+" ? "added" : sign === "-" ? "removed" : "same",
        old: sign === "+" ? undefined : oldStart++,
        new: sign === "-" ? undefined : newStart++,
        ...withEnding(line.slice(1)),
      });
    } else if (last) {
      // With no line feed after it, a carriage return is part of the line.
      if (last.ending === "crlf") last.text += "\r";
      last.ending = "none";
    }
  }
  return result;
}

/** The two paths without `a/` and `b/`, or the other letters that git may put there. */
function pathsOf({ oldFileName = NO_FILE, newFileName = NO_FILE }: StructuredPatch): string[] {
  const names = [oldFileName, newFileName];
  const arePrefixed = oldFileName !== newFileName &&
    names.every((name) => name === NO_FILE || /^[abciow12]\//.test(name));
  return names.map((name) => name === NO_FILE ? "" : arePrefixed ? name.slice(2) : name);
}

export function fileDiffOf(patch: Patch): FileDiff {
  const { isCreate, isDelete, isRename, isCopy, isBinary = false, binaryId, leftOut, oldMode, newMode } =
    patch;
  const [oldPath = "", newPath = ""] = pathsOf(patch);
  const hunks = patch.hunks.map(numbered);
  const counted = (sign: string): number =>
    patch.hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line[0] === sign).length, 0);
  const moved = isRename ? "renamed" : isCopy ? "copied" : undefined;
  return {
    path: newPath || oldPath,
    oldPath: moved && oldPath,
    status: isCreate || !oldPath ? "added" : isDelete || !newPath ? "deleted" : moved ?? "changed",
    modes: oldMode && newMode ? [oldMode, newMode] : undefined,
    ...isCreate && newMode === EXECUTABLE && { isExecutable: true },
    isBinary,
    ...binaryId && { binaryId },
    ...leftOut && { leftOut },
    added: counted("+"),
    removed: counted("-"),
    hunks,
  };
}

/** The files of a text that starts at one of git's headers, or that has none. */
function patchesIn(section: string): Patch[] {
  const patches: Patch[] = parsePatch(section).filter(({ oldFileName, hunks }) =>
    oldFileName || hunks.length
  );
  const [first] = patches;
  const unread = (first?.isGit ? CONFLICT : CONFLICT_OR_NOTICE).exec(section)?.[1];
  if (unread) throw new Error(`A view by file would leave out its lines that start with "${unread.trim()}".`);
  if (first?.isGit && !first.hunks.length) {
    first.isBinary ||= section.includes("\nGIT binary patch\n");
    first.binaryId = first.isBinary ? /\nindex \w+\.\.(\w+)/.exec(section)?.[1] : undefined;
    first.leftOut = leftOutReasonIn(section);
  }
  // The library trims the names on the `---` and `+++` lines, and a name can end in a space.
  if (first?.isGit && / \t\n(?:\+\+\+|@@) /.test(section)) {
    const { oldFileName, newFileName } = parsePatch(section.slice(0, section.indexOf("\n--- ")))[0] ?? first;
    Object.assign(first, { oldFileName, newFileName });
  }
  return patches;
}

/** git writes a file that became a link, or the reverse, as a deletion and then an addition. */
function joinTypeChange(files: StructuredPatch[], next: StructuredPatch): StructuredPatch[] {
  const last = files.at(-1);
  if (last?.isDelete && next.isCreate && pathsOf(last)[0] === pathsOf(next)[1]) {
    const { oldFileName, oldMode, hunks, isBinary } = last;
    const joined = { oldFileName, oldMode, hunks: [...hunks, ...next.hunks], isCreate: false };
    files[files.length - 1] = { ...next, ...joined, isBinary: isBinary || next.isBinary };
  } else files.push(next);
  return files;
}

/** It throws for a text that is no diff, or whose counts are wrong. */
export function parseDiff(text: string): FileDiff[] {
  checkLineCount("The diff", text);
  // A diff of CRLF files has a carriage return on their lines. One that was saved with CRLF has it on every line.
  const clean = /(?<!\r)\n/.test(text) ? text : text.replaceAll("\r\n", "\n");
  const files = clean.split(/(?<=\n)(?=diff --git )/).flatMap(patchesIn).reduce(joinTypeChange, [])
    .map(fileDiffOf);
  if (!files.length || files.some(({ path }) => !path)) throw new Error("It names no changed file.");
  // A series of commits can change one file twice, and a comment has to say which change it means.
  const uses = new Map<string, number>();
  return files.map((file) => {
    const use = uses.set(file.path, (uses.get(file.path) ?? 0) + 1).get(file.path);
    return use === 1 ? file : { ...file, path: `${file.path} (${use})` };
  });
}

/** A file that is listed with no change of its lines. */
export function withoutChange(path: string, more?: Partial<FileDiff>): FileDiff {
  return { path, status: "changed", isBinary: false, added: 0, removed: 0, hunks: [], ...more };
}

/** What happened to a file beside its lines, in a few words each. */
export function factsOf({ status, oldPath, modes, isExecutable, isBinary, leftOut }: FileDiff): string[] {
  return [
    oldPath ? `${status} from ${oldPath}` : status !== "changed" && status,
    modes && `mode ${modes[0]} → ${modes[1]}`,
    isExecutable && "executable",
    isBinary && "binary",
    leftOut && `${leftOut}, not compared`,
  ].filter((fact) => typeof fact === "string");
}
