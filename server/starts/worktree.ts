/** The worktree of a new session. Those of a repository `shop` lie in `shop.worktrees`, beside it. */
import { dirname, join } from "node:path";
import { invalid } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { checkoutOf } from "../../system/git.ts";
import { ifExists, isWithin, listDir, readText } from "../../system/files.ts";
import { filtersIn, gitIn, gitWithout } from "./git.ts";

/** The folder and the branch have been checked. */
export interface Worktree {
  id: string;
  folder: string;
  branch: string;
}

export function isInRepository(folder: string): boolean {
  return Boolean(ifExists(() => Deno.lstatSync(join(folder, ".git")))) ||
    (dirname(folder) !== folder && isInRepository(dirname(folder)));
}

async function pathOf({ folder, branch }: Worktree): Promise<string> {
  const common = await gitIn(folder)("rev-parse", "--path-format=absolute", "--git-common-dir");
  return join(`${checkoutOf(common)}.worktrees`, branch.replaceAll("/", "-"));
}

/** The file that says which start made a worktree, and from which commit. It is among git's own, where the Worker cannot write. */
async function markOf(path: string): Promise<string> {
  return join(await gitIn(path)("rev-parse", "--absolute-git-dir"), "inbox-start");
}

async function removeBranch({ folder, branch }: Worktree, path: string, commit: string): Promise<void> {
  await gitIn(folder)("update-ref", "-d", `refs/heads/${branch}`, commit);
  if (!listDir(dirname(path)).length) ifExists(() => Deno.removeSync(dirname(path)));
}

/** A file whose filter is not run would have the wrong contents, such as a pointer of Git LFS, and the agent would not know. */
async function checkOut(path: string): Promise<void> {
  const filters = await filtersIn(path);
  const git = gitWithout(filters, path);
  await git("reset", "--quiet", "--hard");
  for (const filter of filters) {
    if (!await git("ls-files", "--", `:(attr:filter=${filter})`)) continue;
    throw invalid(
      "worktree",
      `That repository's files need the git filter "${
        oneLine(filter, 40)
      }", which Inbox does not run. Start without a worktree, or make one yourself and run an agent there once.`,
    );
  }
}

/** Makes it from the folder's commit, and resolves with the place in it that matches the folder. */
export async function addWorktree(worktree: Worktree, dataDir: string): Promise<string> {
  const { id, folder, branch } = worktree;
  const [git, path] = [gitIn(folder), await pathOf(worktree)];
  if (isWithin(path, dataDir) || ifExists(() => Deno.lstatSync(path))) {
    throw invalid("worktree", `${path} is taken. Name another branch.`);
  }
  const commit = await git("rev-parse", "--verify", "HEAD^{commit}").catch(() => {
    throw invalid("worktree", "That repository has no commit to make a worktree from.");
  });
  await git("branch", "--", branch, commit);
  try {
    await git("worktree", "add", "--quiet", "--no-checkout", "--", path, branch);
    Deno.writeTextFileSync(await markOf(path), `${id} ${commit}`);
    await checkOut(path);
  } catch (error) {
    if (ifExists(() => Deno.lstatSync(path))) await git("worktree", "remove", "--force", "--", path);
    await removeBranch(worktree, path, commit);
    throw error;
  }
  const below = join(path, await git("rev-parse", "--show-prefix"), ".");
  return ifExists(() => Deno.lstatSync(below))?.isDirectory ? below : path;
}

/** Removes it with its branch, if that start made it and it has no new commit, no change and no new file. */
export async function removeIfUntouched(worktree: Worktree): Promise<void> {
  const path = await pathOf(worktree);
  if (!ifExists(() => Deno.lstatSync(join(path, ".git")))) return;
  const [maker, commit = ""] = readText(await markOf(path))?.split(" ") ?? [];
  if (maker !== worktree.id) return;
  const git = gitWithout(await filtersIn(path), path);
  const heads = await git("rev-parse", "HEAD", `refs/heads/${worktree.branch}`);
  // A look into a submodule would run that one's filters, and git refuses to remove a worktree that has one checked out.
  const changes = await git(
    "status",
    "--porcelain",
    "--ignored",
    "--untracked-files=normal",
    "--ignore-submodules=all",
  );
  if (changes || heads !== `${commit}\n${commit}`) return;
  await git("worktree", "remove", "--", path);
  await removeBranch(worktree, path, commit);
}
