/** What each kind of line does to a conversation, beyond what it does to any thread. */
import type { Line, ThreadKind } from "./records.ts";
import { type ConversationState, isUnseen, lastHeardSeq, type ThreadState } from "./state.ts";

export function newConversation(session: string, seq: number): ConversationState {
  return { session, factsSeq: seq, runningSince: null, overThrough: seq, lastPostSeq: 0 };
}

function withoutWait(conversation: ConversationState): ConversationState {
  const { lastEnd } = conversation;
  return { ...conversation, lastEnd: lastEnd && { ...lastEnd, waits: false } };
}

function effectOf(before: ConversationState, line: Line<ThreadKind>): ConversationState {
  const { id, seq, at } = line;
  switch (line.kind) {
    case "conversation":
      return { ...before, factsSeq: seq };
    case "turn_start":
      return { ...before, runningSince: seq };
    case "typed":
    case "reply": {
      const post = { kind: line.kind, id, seq };
      const runningSince = line.kind === "typed" ? seq : before.runningSince;
      return { ...withoutWait(before), runningSince, lastPostSeq: seq, lastAsked: post, lastSaid: post };
    }
    case "message":
      return { ...before, lastPostSeq: seq, lastSaid: { kind: line.kind, id, seq } };
    case "turn_end": {
      const { outcome, continues, waits, body } = line.record;
      const post = { kind: line.kind, id, seq };
      return {
        ...before,
        runningSince: continues ? seq : null,
        lastEnd: { ...post, at, outcome, continues, waits },
        // The real end may still come after a cut-off.
        overThrough: continues || outcome === "cut_off" ? before.overThrough : seq,
        lastPostSeq: seq,
        lastSaid: body ? post : before.lastSaid,
      };
    }
    case "quit":
      return withoutWait(before);
    default:
      return before;
  }
}

/** Whoever writes to a session has seen its turns. A message may be news all the same, since no terminal shows it. */
function seenAfter(thread: ThreadState, { kind }: Line<ThreadKind>): number {
  return (kind === "typed" || kind === "reply") && !isUnseen(thread)
    ? Math.max(thread.seenSeq, lastHeardSeq(thread))
    : thread.seenSeq;
}

export function applyToConversation(thread: ThreadState, line: Line<ThreadKind>): ThreadState {
  const { seq, at } = line;
  const before = thread.conversation ??
    (line.kind === "conversation" ? newConversation(line.record.author.session, seq) : undefined);
  if (!before) return thread;
  const reopens = ["typed", "turn_start", "turn_end", "reply"].includes(line.kind);
  return {
    ...thread,
    ...reopens && { lastSeq: seq, lastAt: at, resolvedBy: null, resolvedAt: null },
    seenSeq: seenAfter(thread, line),
    conversation: effectOf(before, line),
  };
}
