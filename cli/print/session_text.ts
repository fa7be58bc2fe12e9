/** Live sessions for the terminal. */
import { asPerson } from "../../client/person.ts";
import { onMachine } from "../../core/machines/names.ts";
import { SessionCopy } from "../../core/sessions/session_copy.ts";
import { sessionLabel } from "../../core/sessions/text.ts";
import type { Session, SessionSummary } from "../../core/sessions/wire.ts";
import { oneLine } from "../../core/text.ts";
import type { Thread } from "../../core/wire.ts";
import { paint } from "./screen.ts";

export function readSessions(dir: string): Promise<SessionSummary[]> {
  return new SessionCopy().catchUp((after) =>
    asPerson(dir)("GET /sessions/changes", { query: { after, machines: true } })
  );
}

/** The session that a thread is with, if that is live. */
export async function liveSessionOf(
  dir: string,
  { author, machine }: Thread,
): Promise<SessionSummary | undefined> {
  return (await readSessions(dir)).find((each) =>
    each.session === author.session && each.machine === machine
  );
}

/** The live session of a conversation, while it has an open prompt. */
export async function blockedSessionOf(
  dir: string,
  thread: Thread,
): Promise<SessionSummary | undefined> {
  const session = thread.kind === "conversation" ? await liveSessionOf(dir, thread) : undefined;
  return session?.prompts.length ? session : undefined;
}

/** With every prompt's card, for `--json`. */
export function readWholeSessions(dir: string): Promise<{ sessions: Session[] }> {
  return asPerson(dir)("GET /sessions", { query: { machines: true } });
}

export function sessionHead(session: SessionSummary): string {
  const place = [onMachine(session.machine, session.project.name), session.branch].filter(Boolean).join(
    " on ",
  );
  return `${paint("bold", oneLine(sessionLabel(session), 100))}  ${
    paint("dim", oneLine(place, 80) + (session.away ? ", away" : ""))
  }`;
}
