/** Asks git for a diff. Whatever differs is either in it, or named in it as left out. */
import { Buffer } from "node:buffer";
import { checkAttachmentSize } from "../../core/limits.ts";
import { checkLineCount } from "../../core/review/lines.ts";
import { oneLine } from "../../core/text.ts";
import { stampOf } from "../../system/files.ts";
import { earlierContents } from "./earlier.ts";
import { changesOf, updateIndex } from "./entries.ts";
import { addRenamed, filteredPaths } from "./filtered.ts";
import { innerRepositories } from "./inner_repositories.ts";
import { headerOf, type LeftOut, warningsOf } from "./left_out.ts";
import { type Asked, type Ends, endsOf } from "./revisions.ts";
import { type GitOptions, gitText, NoDiff, together } from "./run.ts";
import { makeScratch, type Repository, repositoryAt } from "./scratch.ts";
import { sectionsOf } from "./sections.ts";
import { sizesOf, tooLargeToCompare, tooLargeToShow } from "./sizes.ts";
import { type Survey, survey } from "./survey.ts";

/** In milliseconds. Some hosts give a whole call a minute. */
const TIMEOUT = 25_000;

export interface GitDiff {
  /** It is empty if nothing differs. */
  patch: Uint8Array;
  /** The id of the commit that it starts from. */
  base: string;
  /** Changed text files as they were before, by their paths in the patch. They give the lines between its hunks. */
  before: [path: string, content: Uint8Array][];
  /** Sentences on what the patch leaves out, and on where it starts if that is not as asked. */
  warnings: string[];
}

/** Takes files out of both sides, so that git never reads them. Returns the tree that is left of the old side. */
async function baseWithout(leftOut: LeftOut[], { before, after }: Survey): Promise<string> {
  const paths = leftOut.flatMap(({ change }) => change.paths);
  await together([before, after].map((index) => updateIndex(["--force-remove"], paths, index)));
  return gitText(["write-tree", "--missing-ok"], before);
}

async function compare(ends: Ends, repository: Repository, scratch: GitOptions): Promise<GitDiff> {
  const real = { cwd: scratch.cwd, signal: scratch.signal };
  const found = await survey(ends, real, scratch);
  const { changes, staged, before, after } = found;
  const [sizes, filtered, inner] = await together([
    sizesOf(changes, scratch),
    filteredPaths([...changes, ...staged], real, [before, after, scratch]),
    innerRepositories(found, repository, scratch),
  ]);
  const large = tooLargeToCompare(changes, sizes);
  let base = await baseWithout(large, found);
  let behindFilter: LeftOut[] = [];
  if (filtered.size) {
    // Only the index shows that a filtered file was renamed, because on disk it is nothing like what is stored.
    const [stored, onDisk] = await together([
      changesOf(["--cached", ends.from], scratch),
      changesOf([base], after),
    ]);
    addRenamed(filtered, [...stored, ...onDisk]);
    behindFilter = onDisk.filter(({ paths }) => paths.some((path) => filtered.has(path)))
      .map((change) => ({ change, reason: "behind a git filter" }));
    base = await baseWithout(behindFilter, found);
  }
  const sections = await sectionsOf(base, after);
  const unread = [...behindFilter, ...inner, ...large];
  const cut = tooLargeToShow(sections, unread, sizes);
  const [shown, leftOut] = [sections.filter((section) => !cut.has(section)), [...unread, ...cut.values()]];
  const patch = Buffer.concat([
    ...shown.map(({ bytes }) => bytes),
    Buffer.from(leftOut.map(headerOf).join("")),
  ]);
  // The names alone can be too many.
  checkAttachmentSize("The diff", patch.length, "Have git ignore generated files.");
  checkLineCount("The diff", patch.toString("latin1"));
  const warnings = [...ends.warnings ?? [], ...warningsOf(leftOut)];
  return { patch, base: ends.from, before: await earlierContents(shown, sizes, scratch), warnings };
}

/** The diff of a revision with the working tree, or of a range. It leaves the repository as it was. */
export async function gitDiff(worktree: string, asked: Asked, cancel: AbortSignal): Promise<GitDiff> {
  if (!stampOf(worktree)) throw new NoDiff(`The folder ${oneLine(worktree, 300)} is gone.`);
  const real = { cwd: worktree, signal: AbortSignal.any([cancel, AbortSignal.timeout(TIMEOUT)]) };
  const [repository, ends] = await together([repositoryAt(real), endsOf(asked, real)]);
  const folder = Deno.makeTempDirSync({ prefix: "inbox-diff-" });
  try {
    return await compare(ends, repository, makeScratch(folder, repository, real.signal));
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}
