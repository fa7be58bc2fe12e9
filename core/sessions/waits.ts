/** What live sessions wait on the person for. */
import { lastLine, promptTitle } from "./text.ts";
import type { Prompt, Session } from "./wire.ts";

/** A prompt, or a finished turn that asks, as a row of the list. */
export interface SessionWait {
  /** Names this one wait among those of all machines. */
  key: string;
  section: "stopped" | "waiting";
  session: Session;
  prompt?: Prompt;
  subject: string;
  at: string;
}

/** The longest wait first. */
export function waitsOf(sessions: Session[]): SessionWait[] {
  return sessions.flatMap((session): SessionWait[] =>
    session.asks
      ? [{
        key: `${session.id} ${session.since}`,
        section: "waiting",
        session,
        subject: lastLine(session),
        at: session.since,
      }]
      : session.prompts.map((prompt) => ({
        key: prompt.id,
        section: "stopped",
        session,
        prompt,
        subject: promptTitle(prompt),
        at: prompt.at,
      }))
  ).sort((a, b) => a.at.localeCompare(b.at));
}
