import { InboxError } from "../../core/errors.ts";
import type { SessionReport } from "../../core/sessions/report.ts";
import { shortHash } from "../../store/ids.ts";
import type { Inbox } from "../inbox.ts";

/** The live session with that `id`. */
export function findSession({ live }: Inbox, id: string): SessionReport {
  const report = live.latest(live.sessions.find((session) => shortHash(session) === id) ?? "");
  if (report) return report;
  throw new InboxError("session_not_found", "That session has closed. Resume it, or write to another.");
}

/** Refuses the request if the session has had another turn since the one that the person was looking at. */
export function checkSameTurn({ since }: SessionReport, knownSince: string | undefined): void {
  if (knownSince === undefined || knownSince === since) return;
  throw new InboxError(
    "session_changed",
    "The session has gone on since that question. Look at it again first.",
  );
}
