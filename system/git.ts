/** What the shim and the supervisor both need to know of git. */
import { basename, dirname, join, resolve } from "node:path";
import { readText } from "./files.ts";

/** Reading a repository could otherwise start its file monitor, or fetch a missing object through ssh. */
export const NO_PROGRAMS = {
  args: ["-c", "core.fsmonitor="],
  env: { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", GIT_OPTIONAL_LOCKS: "0" },
};

/** The main checkout of a repository's folder, such as `.git`. A bare one stands for itself. */
export function checkoutOf(gitDir: string): string {
  return basename(gitDir).startsWith(".") ? dirname(gitDir) : gitDir;
}

/** The folders of a checkout that has a `.git`, read without git. Only a linked worktree has a common one apart from its own. */
export function gitFoldersOf(checkout: string): { gitDir: string; commonDir: string } {
  const dotGit = join(checkout, ".git");
  if (!Deno.statSync(dotGit).isFile) return { gitDir: dotGit, commonDir: dotGit };
  const gitDir = resolve(checkout, readText(dotGit)?.replace(/^gitdir:/, "").trim() ?? "");
  return { gitDir, commonDir: resolve(gitDir, readText(join(gitDir, "commondir"))?.trim() ?? "") };
}
