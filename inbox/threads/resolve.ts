import { lastHeardSeq, type ThreadState, total } from "../../core/thread/state.ts";
import type { Resolver } from "../../core/wire.ts";
import { isUnstored } from "../conversations/unstored.ts";
import type { Inbox } from "../inbox.ts";
import { checkKnown } from "./answerable.ts";

/** Resolves a thread, or with `null` reopens it. An agent's resolve never replaces the person's. */
export function resolveThread(
  inbox: Inbox,
  thread: ThreadState,
  by: Resolver | null,
  knownSeq?: number,
): ThreadState {
  const { id, resolvedBy, closed } = thread;
  checkKnown(lastHeardSeq(thread), knownSeq);
  // A thread that a message reopened still has the questions that its resolve closed.
  const changes = by
    ? !resolvedBy || (by === "person" && resolvedBy === "agent")
    : resolvedBy || total(closed);
  if (!changes || isUnstored(thread)) return thread;
  inbox.history.append({ kind: "resolution", id, record: { thread_id: id, by } });
  return inbox.index.thread(id) ?? thread;
}
