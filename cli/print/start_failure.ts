import { hasCode } from "../../core/errors.ts";
import type { Start } from "../../core/sessions/starts.ts";
import { say } from "../command.ts";

/** Shows the screen of a host that did not become ready, and passes the error on. */
export function showScreenOf(error: unknown): never {
  const start = hasCode(error, "start_failed") ? error.details.start as Start | undefined : undefined;
  if (start?.screen) say(`${start.screen.replace(/^/gm, "│ ")}\n`);
  throw error;
}
