/** Live sessions for the terminal. */
import { callAsPerson } from "../client/person.ts";
import type { Session } from "../core/sessions/wire.ts";

export async function readSessions(dir: string): Promise<Session[]> {
  return (await callAsPerson<{ sessions: Session[] }>(dir, "sessions")).sessions;
}
