/** Finds where an agent works. It reads git's own files where it can, since running git would slow every tool call. */
import { basename, dirname, join, resolve, sep } from "node:path";
import { invalid } from "../core/errors.ts";
import { oneLine } from "../core/text.ts";
import { ifExists, readText, stampOf } from "../system/files.ts";
import { homeDir } from "../system/folders.ts";
import { checkoutOf, gitFoldersOf } from "../system/git.ts";
import { type Workspace, workspaceByGit } from "./git/ask_workspace.ts";

/** In milliseconds: how long git's answer holds for a folder whose files Deno may not even look at. */
const UNSEEN_FOR = 5_000;

/** What the file HEAD holds in a repository that keeps its branches in reftables, where only git can read them. */
const REFTABLE_HEAD = "ref: refs/heads/.invalid";

/** What git said of each folder, with a stamp that changes when it may say otherwise. */
const asked = new Map<string, { stamp: string; workspace?: Workspace }>();

function askGit(folder: string, stamp: string): Workspace | undefined {
  if (asked.get(folder)?.stamp !== stamp) asked.set(folder, { stamp, workspace: workspaceByGit(folder) });
  return asked.get(folder)?.workspace;
}

function repositoryAt(folder: string): Workspace | undefined {
  if (!ifExists(() => Deno.statSync(join(folder, ".git")))) return undefined;
  const { gitDir, commonDir } = gitFoldersOf(folder);
  const head = readText(join(gitDir, "HEAD"))?.trim();
  if (!head) return undefined;
  const main = commonDir !== gitDir && Deno.realPathSync(commonDir);
  const tables = head === REFTABLE_HEAD && stampOf(join(gitDir, "reftable", "tables.list"));
  const isSubmodule = main && !basename(main).startsWith(".") && main.includes(`${sep}modules${sep}`);
  const byGit = (tables || isSubmodule) && askGit(folder, `${head} ${tables}`);
  if (byGit && byGit.branch) return byGit;
  return {
    root: main ? checkoutOf(main) : folder,
    worktree: folder,
    branch: tables ? null : /^ref: refs\/heads\/(.+)/.exec(head)?.[1] ?? head.slice(0, 7),
  };
}

/** Undefined when the path is gone or cannot be read. */
function readWorkspace(path: string): Workspace | undefined {
  let real: string;
  try {
    real = Deno.realPathSync(path);
  } catch (error) {
    // Deno refuses /dev/shm and Windows' network paths to a program that does not have every permission.
    return error instanceof Deno.errors.NotCapable
      ? askGit(path, `${Math.floor(Date.now() / UNSEEN_FOR)}`)
      : undefined;
  }
  const start = Deno.statSync(real).isDirectory ? real : dirname(real);
  for (let folder = start;; folder = dirname(folder)) {
    const repository = repositoryAt(folder);
    if (repository) return repository;
    if (folder === dirname(folder)) return { root: start, worktree: start, branch: null };
  }
}

/** A worktree that has lost its `.git` but not yet its folder reads as no repository, or as one around it. */
function isBeingRemoved(known: Workspace, current: Workspace): boolean {
  return known.worktree !== known.root &&
    (current.branch === null || known.worktree.startsWith(current.worktree + sep));
}

/** Remembers each folder's workspace, so that a session keeps its project when its worktree is removed under it. */
export class Workspaces {
  /** The folder in which this process started. It is read at once, since that fails after the folder has been removed. */
  readonly startFolder: string = ifExists(Deno.cwd) ?? homeDir();
  readonly #known = new Map<string, Workspace>();

  constructor() {
    this.of(this.startFolder);
  }

  /** The workspace of the folder that a session works in, or of a path that its agent named. */
  of(folder: string, named = "."): Workspace {
    const path = resolve(folder, named);
    const [known, current] = [this.#known.get(path), readWorkspace(path)];
    const found = known && (!current || isBeingRemoved(known, current)) ? known : current;
    if (found) return this.#known.set(path, found).get(path)!;
    const around = this.#known.values().find(({ worktree }) =>
      `${path}${sep}`.startsWith(`${worktree}${sep}`)
    );
    if (around && !readWorkspace(around.worktree)) return around;
    if (path === resolve(folder)) return { root: path, worktree: path, branch: null };
    throw invalid(
      "project_path",
      `${
        oneLine(path, 300)
      } does not exist, or cannot be read. Pass the project's folder, or leave project_path out.`,
    );
  }
}
