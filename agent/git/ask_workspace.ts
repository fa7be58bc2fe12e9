/** Asks git where a folder belongs, for the few layouts in which its own files do not tell. */
import { resolve } from "node:path";
import { checkoutOf, NO_PROGRAMS } from "../../system/git.ts";

export interface Workspace {
  /** The project: the main repository's top level, or outside git the folder itself. */
  root: string;
  worktree: string;
  branch: string | null;
}

/** Undefined when git fails or is missing. */
function ask(folder: string, ...args: string[]): string | undefined {
  try {
    const { success, stdout } = new Deno.Command("git", {
      args: ["-C", folder, ...NO_PROGRAMS.args, ...args],
      env: NO_PROGRAMS.env,
      stdin: "null",
    })
      .outputSync();
    return success ? new TextDecoder().decode(stdout).replace(/\r?\n$/, "") : undefined;
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

export function workspaceByGit(folder: string): Workspace | undefined {
  const paths = ask(
    folder,
    "rev-parse",
    "--path-format=absolute",
    "--show-toplevel",
    "--git-dir",
    "--git-common-dir",
  );
  const [worktree, own, common] = paths?.split("\n").map((path) => resolve(path)) ?? [];
  if (!worktree || !common) {
    return ask(folder, "version") ? { root: folder, worktree: folder, branch: null } : undefined;
  }
  // A submodule's repository lies in its parent's, and names its checkout.
  const named = own !== common && ask(common, "config", "--file", "config", "core.worktree");
  return {
    root: own === common ? worktree : named ? resolve(common, named) : checkoutOf(common),
    worktree,
    branch: ask(folder, "branch", "--show-current") || ask(folder, "rev-parse", "HEAD")?.slice(0, 7) || null,
  };
}
