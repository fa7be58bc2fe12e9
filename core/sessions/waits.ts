/** What live sessions wait on the person for. The notifiers read this, and the list has rows of its own. */
import { oldestFirst } from "./clock.ts";
import type { PromptSummary, SessionSummary } from "./wire.ts";

/** A prompt, or else an ended turn. */
export interface SessionWait {
  /** Names this one wait among those of all machines. */
  key: string;
  session: SessionSummary;
  prompt?: PromptSummary;
  began: number;
}

/** The longest wait first. */
export function waitsOf(sessions: SessionSummary[]): SessionWait[] {
  return sessions.flatMap((session): SessionWait[] =>
    // The key has to last, and `since` changes once more if the host goes idle after the turn's end.
    session.asks && session.state !== "working"
      ? [{ key: `${session.id} ${session.since}`, session, began: session.began }]
      : session.prompts.map((prompt) => ({ key: prompt.id, session, prompt, began: prompt.began }))
  ).sort(oldestFirst);
}

function urgencyOf({ state, asks }: SessionSummary): number {
  return asks ? 1 : { blocked: 0, working: 2, idle: 3, unknown: 4 }[state];
}

/** Those that need the person first, the longest wait at the top. */
export function byUrgency(a: SessionSummary, b: SessionSummary): number {
  return urgencyOf(a) - urgencyOf(b) || oldestFirst(a, b);
}
