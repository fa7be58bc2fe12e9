import { InboxError } from "../../core/errors.ts";
import type { Inbox } from "../inbox.ts";
import type { Reported } from "./reported_sessions.ts";

/**
 * A process that reads the person's answer or request later than this many milliseconds, since it was paused, drops it. This has to be less
 * than the server waits for a shim, and than a shim waits for its host.
 */
export const FRESH = 5_000;

/** The live session with that `id`. */
export function findSession({ live }: Inbox, id: string): Reported {
  const report = live.latest(live.list.get(id)?.session ?? "");
  if (report) return report;
  throw new InboxError("session_not_found", "That session has closed. Resume it, or write to another.");
}

/** Refuses the request if the session has had another turn since the one that the person was looking at. */
export function checkSameTurn({ since }: Reported, knownSince: string | undefined): void {
  if (knownSince === undefined || knownSince === since) return;
  throw new InboxError(
    "session_changed",
    "The session has gone on since that turn. Look at it again first.",
  );
}
