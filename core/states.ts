/** What is derived, never stored: a question's state and a thread's section. */
import type { Question, QuestionState, Resolver, SectionId } from "./wire.ts";

export const SECTION_LABELS: Record<SectionId, string> = {
  stopped: "Stopped on you",
  holding: "Holding up work",
  waiting: "Waiting on you",
  new: "New",
  sent: "Sent",
  quiet: "Quiet",
};

export const SECTION_IDS: readonly SectionId[] = ["stopped", "holding", "waiting", "new", "sent", "quiet"];

/** The sections whose threads have open questions. */
export const WAITING_SECTIONS: readonly SectionId[] = SECTION_IDS.slice(0, 3);

export function perSection<T>(value: (id: SectionId) => T): Record<SectionId, T> {
  return Object.fromEntries(SECTION_IDS.map((id) => [id, value(id)])) as Record<SectionId, T>;
}

export function questionState(
  facts: { sent: boolean; superseded: boolean; resolved: boolean; picked: boolean },
): QuestionState {
  if (facts.sent) return "sent";
  if (facts.superseded) return "superseded";
  if (facts.resolved) return "closed";
  return facts.picked ? "picked" : "open";
}

/** True while the person can still answer it. */
export function isAnswerable({ state }: Question): boolean {
  return state === "open" || state === "picked";
}

export interface ThreadFacts {
  resolvedBy: Resolver | null;
  /** The questions that are neither sent nor superseded. */
  unsent: readonly { picked: boolean; stopped: boolean; holdsUp: readonly string[] }[];
  unseen: boolean;
  hasDraft: boolean;
  undelivered: boolean;
}

export function sectionOf(thread: ThreadFacts): SectionId {
  if (thread.resolvedBy === "person") return "quiet";
  if (!thread.resolvedBy) {
    const open = thread.unsent.filter((question) => !question.picked);
    if (open.some((question) => question.stopped)) return "stopped";
    if (open.some((question) => question.holdsUp.length)) return "holding";
    if (open.length) return "waiting";
    if (thread.unseen || thread.unsent.length) return "new";
  }
  if (thread.hasDraft) return "new";
  return thread.undelivered ? "sent" : "quiet";
}
