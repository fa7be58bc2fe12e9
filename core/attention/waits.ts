/** What waits on the person and has not been seen. It follows from the same state as the list's sections. */
import { isFailure } from "../states.ts";
import { isUnseen, sectionOf, type ThreadState, total, waitingTurn } from "../thread/state.ts";
import type { Wait } from "./wire.ts";

/** In milliseconds. What a terminal shows too is told only once the person has had time to see it there. */
export const DELAYS: Record<Wait["kind"], number> = {
  prompt: 15_000,
  failure: 15_000,
  start: 0,
  question: 0,
  message: 0,
  turn: 60_000,
};

function storedWaits(thread: ThreadState): Wait[] {
  const { id, lastMessage, conversation, seenSeq, answerable, resolvedBy } = thread;
  const at = (seq: number, kind: Wait["kind"]): Wait => ({ key: `${id} ${seq}`, kind, thread: id });
  const asks = total(answerable) > 0;
  const hasMessage = isUnseen(thread) && (asks || !resolvedBy) && sectionOf(thread) !== "quiet";
  const waits = hasMessage ? [at(lastMessage.seq, asks ? "question" : "message")] : [];
  const turn = waitingTurn(thread);
  if (!turn || turn.seq <= seenSeq) return waits;
  if (isFailure(turn.outcome)) return [...waits, at(turn.seq, "failure")];
  // A turn and the message that it left are one matter.
  const leftMessage = hasMessage && lastMessage.seq > (conversation?.lastAsked?.seq ?? 0);
  return leftMessage ? waits : [...waits, at(turn.seq, "turn")];
}

/** The waits of one row of the list. A conversation can have prompts before anything is stored of it. */
export function waitsOf(id: string, thread: ThreadState | undefined, prompts: { id: string }[]): Wait[] {
  return [
    ...prompts.map(({ id: key }): Wait => ({ key, kind: "prompt", thread: id })),
    ...thread ? storedWaits(thread) : [],
  ];
}

export function waitsOfStarts(starts: { id: string; state: string }[]): Wait[] {
  return starts.flatMap(({ id, state }) => state === "stuck" ? { key: id, kind: "start", thread: null } : []);
}
