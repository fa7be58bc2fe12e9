/** The supervisor's checks of what the Worker sends. Each returns the value that is safe to use, or refuses. */
import { isAbsolute } from "node:path";
import { invalid } from "../../core/errors.ts";
import { TERMINAL_ID } from "../../core/sessions/terminals.ts";
import { oneLine } from "../../core/text.ts";
import { isWithin } from "../../system/files.ts";

/** It has no slash or dot, since Pi would take that for the path of a session's file. */
const SESSION = /^\w[\w-]{0,127}$/;
/** git has further rules, and applies them itself. */
const BRANCH = /^\w[\w./-]{0,99}$/;

function matching(pattern: RegExp, given: unknown, field: string, rule: string): string {
  if (typeof given === "string" && pattern.test(given)) return given;
  throw invalid(field, rule);
}

export function checkedId(id: unknown): string {
  return matching(TERMINAL_ID, id, "id", "That is not the id of a terminal.");
}

export function checkedSession(session: unknown): string {
  return matching(
    SESSION,
    session,
    "id",
    "That session's id is not safe to pass to a program. Resume it by hand.",
  );
}

export function checkedBranch(branch: unknown): string {
  const rule =
    "Name the branch with up to 100 letters, digits and . _ / -, and start with a letter or a digit.";
  return matching(BRANCH, branch, "worktree", rule);
}

/**
 * The real path of a folder outside the data folder. The Worker can write in there, and a host or git would run the hooks
 * that it finds. Undefined for anything else.
 */
export function usableFolder(given: unknown, dir: string): string | undefined {
  if (typeof given !== "string" || !isAbsolute(given)) return undefined;
  try {
    const folder = Deno.realPathSync(given);
    return Deno.statSync(folder).isDirectory && !isWithin(folder, dir) ? folder : undefined;
  } catch {
    // It is gone, or this user may not enter it.
    return undefined;
  }
}

export function checkedFolder(given: unknown, dir: string): string {
  const folder = usableFolder(given, dir);
  if (folder) return folder;
  throw invalid(
    "folder",
    `No session can start in ${
      oneLine(`${given}`, 300)
    }. It has to be a folder that exists, outside Inbox's data folder.`,
  );
}
