import type { SessionSummary } from "../core/sessions/wire.ts";
import { findThread } from "./find_thread.ts";
import { liveSessionOf, readSessions } from "./print/session_text.ts";

/** The live session that the person names by its own id, or by that of one of its threads. */
export async function findSession(dir: string, id: string): Promise<SessionSummary> {
  const session = (await readSessions(dir)).find((each) => each.id === id) ??
    await liveSessionOf(dir, (await findThread(dir, id)).thread);
  if (session) return session;
  throw new Error(`That session has closed. "inbox resume ${id}" reopens it.`);
}
