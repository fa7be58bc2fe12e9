/** Finds the work that lies in other repositories inside this one. Each is read through a scratch repository, so its config is never used. */
import { join } from "node:path";
import { stampOf } from "../../system/files.ts";
import { gitFoldersOf } from "../../system/git.ts";
import { type Entry, indexOf, specialEntries, SUBMODULE_MODE, unquoted, updateIndex } from "./entries.ts";
import type { LeftOut } from "./left_out.ts";
import { gitLines, type GitOptions, NoDiff, together } from "./run.ts";
import { makeScratch, type Repository, scratchPath } from "./scratch.ts";
import type { Survey } from "./survey.ts";

async function hasEdits(
  head: string,
  inner: Repository,
  folder: string,
  signal: AbortSignal,
): Promise<boolean> {
  const scratch = makeScratch(folder, inner, signal);
  Deno.writeTextFileSync(scratchPath(scratch, "HEAD"), `${head}\n`);
  const [edits, { submodules }] = await together([
    gitLines(["status", "--porcelain", "--no-renames", "--ignore-submodules=dirty"], scratch),
    specialEntries(scratch),
  ]);
  return edits.length > 0 || (await editedAmong(submodules, inner, scratch)).length > 0;
}

/** Its name ends in a slash, since the diff may also have a change of the submodule's commit. */
function folderLeftOut(path: string, status: string, reason: string): LeftOut {
  const paths = [path.replace(/\/?("?)$/, "/$1")];
  return { change: { status, oldMode: SUBMODULE_MODE, newMode: SUBMODULE_MODE, paths }, reason };
}

async function editedAmong(submodules: Entry[], outer: Repository, scratch: GitOptions): Promise<LeftOut[]> {
  const topOf = (path: string): string => join(outer.top, unquoted(path));
  const checkedOut = submodules.filter(({ path }) => stampOf(join(topOf(path), ".git")));
  if (!checkedOut.length) return [];
  // This has git note the commit that each one is at.
  const heads = await indexOf("heads", checkedOut, scratch);
  await updateIndex([], checkedOut.map(({ path }) => path), heads);
  const edited: LeftOut[] = [];
  for (const [i, { id, path }] of (await specialEntries(heads)).submodules.entries()) {
    const inner = { ...outer, top: topOf(path), ...gitFoldersOf(topOf(path)) };
    const reason = await hasEdits(id, inner, scratchPath(scratch, `inner${i}`), scratch.signal).then(
      (isEdited) => isEdited && "edits inside a submodule",
      (error) => {
        if (!(error instanceof NoDiff) || scratch.signal.aborted) throw error;
        return "a submodule that git cannot read";
      },
    );
    if (reason) edited.push(folderLeftOut(path, "M", reason));
  }
  return edited;
}

export async function innerRepositories(
  { submodules, untrackedRepositories }: Survey,
  repository: Repository,
  scratch: GitOptions,
): Promise<LeftOut[]> {
  return [
    ...await editedAmong(submodules, repository, scratch),
    ...untrackedRepositories.map((path) => folderLeftOut(path, "A", "a repository of its own")),
  ];
}
