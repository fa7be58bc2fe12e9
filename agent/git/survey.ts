/**
 * The passes over the whole tree. They run side by side and read no content. All later steps work on two small indexes,
 * which hold only what may have changed, and the files of attributes.
 */
import {
  type Change,
  changesOf,
  type Entry,
  indexOf,
  isKnown,
  NO_MODE,
  specialEntries,
  updateIndex,
} from "./entries.ts";
import type { Ends } from "./revisions.ts";
import { git, gitLines, type GitOptions, gitText, together } from "./run.ts";

export interface Survey {
  /** Each has one path, since no rename is looked for yet. A file that was only touched is among them. */
  changes: Change[];
  /** How the whole index differs. */
  staged: Change[];
  before: GitOptions;
  after: GitOptions;
  submodules: Entry[];
  untrackedRepositories: string[];
}

function isFolder(path: string): boolean {
  return /\/"?$/.test(path);
}

function byPath(changes: Change[]): Map<string, Change> {
  return new Map(changes.map((change) => [change.paths[0]!, change]));
}

/** A file that was only taken out of the index is both deleted and untracked. */
function withUntracked(tracked: Change[], untracked: string[]): Change[] {
  const changes = byPath(tracked);
  for (const path of untracked) {
    const { oldMode = NO_MODE, oldId = "0" } = changes.get(path) ?? {};
    const [status, newMode] = oldMode === NO_MODE
      ? ["A", "100644"]
      : ["M", oldMode.startsWith("100") ? oldMode : "100644"];
    changes.set(path, { status, oldMode, newMode, oldId, newId: "0", paths: [path] });
  }
  return [...changes.values()];
}

export async function survey({ from, to }: Ends, real: GitOptions, scratch: GitOptions): Promise<Survey> {
  if (to) await git(["read-tree", to], scratch);
  const [onDisk, others, staged, { attributes, submodules }, empty] = await together([
    to ? [] : changesOf(["--no-renames", from], scratch),
    // git lists a repository that lies in this one as a folder.
    to ? [] : gitLines(["ls-files", "--others", "--exclude-standard"], real),
    changesOf(["--no-renames", "--cached", from], scratch),
    specialEntries(scratch),
    gitText(["hash-object", "-w", "--stdin"], scratch),
  ]);
  const changes = to ? staged : withUntracked(onDisk, others.filter((path) => !isFolder(path)));
  const [changed, inIndex] = [byPath(changes), byPath(staged)];
  const same = attributes.filter(({ path }) => !changed.has(path) && !inIndex.has(path));
  const oldSide = changes.filter(({ oldMode }) => oldMode !== NO_MODE)
    .map(({ oldMode, oldId, paths }) => ({ mode: oldMode, id: oldId, path: paths[0]! }));
  const present = changes.filter(({ newMode }) => newMode !== NO_MODE);
  // git reads such a file from disk, but whether it converts its line ends depends on the content in the index.
  const newSide = present.map(({ newMode, newId, oldId, paths: [path = ""] }) => ({
    mode: newMode,
    id: [newId, inIndex.get(path)?.newId ?? oldId].find(isKnown) ?? empty,
    path,
  }));
  const [before, after] = await together([
    indexOf("before", [...same, ...oldSide], scratch),
    indexOf("after", [...same, ...newSide], scratch),
  ]);
  // These are not read from disk, where a sparse checkout may not have them.
  const stored = [
    ...same.map(({ path }) => path),
    ...present.flatMap(({ newId, paths }) => isKnown(newId) ? paths : []),
  ];
  await updateIndex(["--assume-unchanged"], stored, after);
  return {
    changes,
    staged,
    before,
    after,
    submodules: to ? [] : submodules,
    untrackedRepositories: others.filter(isFolder),
  };
}
