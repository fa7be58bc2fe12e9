/** What the shim and the supervisor both need to know of git. */
import { basename, dirname } from "node:path";

/** Reading a repository could otherwise start its file monitor, or fetch a missing object through ssh. */
export const NO_PROGRAMS = {
  args: ["-c", "core.fsmonitor="],
  env: { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", GIT_OPTIONAL_LOCKS: "0" },
};

/** The main checkout of a repository's folder, such as `.git`. A bare one stands for itself. */
export function checkoutOf(gitDir: string): string {
  return basename(gitDir).startsWith(".") ? dirname(gitDir) : gitDir;
}
