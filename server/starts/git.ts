/** Runs git for a worktree. An agent may have written the repository's hooks and config, so no program that they name is run. */
import { invalid, messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { NO_PROGRAMS } from "../../system/git.ts";
import { personsVariables } from "./login_shell.ts";

export type Git = (...args: string[]) => Promise<string>;

/** In milliseconds. A large repository takes long to check out. */
const TIMEOUT = 300_000;

/** `settings` are those of `-c`. The result is what git prints. */
export function gitIn(cwd: string, settings: string[] = []): Git {
  const options = ["core.hooksPath=/dev/null", "submodule.recurse=false", ...settings].flatMap((
    each,
  ) => ["-c", each]);
  return async (...args) => {
    try {
      const { success, stdout, stderr } = await new Deno.Command("git", {
        args: [...NO_PROGRAMS.args, ...options, ...args],
        cwd,
        clearEnv: true,
        env: { ...personsVariables(), ...NO_PROGRAMS.env },
        stdin: "null",
        signal: AbortSignal.timeout(TIMEOUT),
      }).output();
      if (success) return new TextDecoder().decode(stdout).replace(/\n$/, "");
      throw new Error(new TextDecoder().decode(stderr).replace(/^(?:fatal|error): /gm, "").trim());
    } catch (error) {
      throw invalid("worktree", `git failed: ${oneLine(messageOf(error), 300).replace(/\.$/, "")}.`);
    }
  };
}

/** The names of the filters that a worktree's config sets up. It is read there, since an include can depend on the branch. */
export async function filtersIn(worktree: string): Promise<string[]> {
  const keys = (await gitIn(worktree)("config", "--list", "--name-only", "-z")).split("\0");
  const filters = [...new Set(keys.flatMap((key) => /^filter\.(.*)\.[^.]*$/s.exec(key)?.[1] ?? []))];
  if (filters.some((filter) => /[=\ufffd]/.test(filter))) {
    throw invalid("worktree", "That repository has a filter whose name keeps Inbox from switching it off.");
  }
  return filters;
}

/** For commands that read or write a worktree's files. */
export function gitWithout(filters: string[], worktree: string): Git {
  const settings = ["smudge=", "clean=", "process=", "required=false"];
  return gitIn(
    worktree,
    filters.flatMap((filter) => settings.map((setting) => `filter.${filter}.${setting}`)),
  );
}
