/** What live sessions wait on the person for. */
import { oldestFirst } from "./clock.ts";
import { lastLine } from "./text.ts";
import type { PromptSummary, SessionSummary } from "./wire.ts";

/** A prompt, or a finished turn that asks, as a row of the list. */
export interface SessionWait {
  /** Names this one wait among those of all machines. */
  key: string;
  section: "stopped" | "waiting";
  session: SessionSummary;
  prompt?: PromptSummary;
  subject: string;
  at: string;
  began: number;
}

/** The longest wait first. */
export function waitsOf(sessions: SessionSummary[]): SessionWait[] {
  return sessions.flatMap((session): SessionWait[] =>
    session.asks
      ? [{
        key: `${session.id} ${session.since}`,
        section: "waiting",
        session,
        subject: lastLine(session),
        at: session.since,
        began: session.began,
      }]
      : session.prompts.map((prompt) => ({
        key: prompt.id,
        section: "stopped",
        session,
        prompt,
        subject: prompt.title,
        at: prompt.at,
        began: prompt.began,
      }))
  ).sort(oldestFirst);
}

function urgencyOf({ state, asks }: SessionSummary): number {
  return asks ? 1 : { blocked: 0, working: 2, idle: 3, unknown: 4 }[state];
}

/** Those that need the person first, the longest wait at the top. */
export function byUrgency(a: SessionSummary, b: SessionSummary): number {
  return urgencyOf(a) - urgencyOf(b) || oldestFirst(a, b);
}
