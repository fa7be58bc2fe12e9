import { lastHeardSeq } from "../../core/thread/state.ts";
import type { Inbox } from "../inbox.ts";
import { findThread } from "./find.ts";

/** The person has seen the thread's messages and turns up to that seq. It returns how far they have now seen. */
export function setSeen(inbox: Inbox, threadId: string, upTo: number): number {
  const thread = findThread(inbox, threadId);
  const { id, seenSeq } = thread;
  const seq = Math.min(upTo, lastHeardSeq(thread));
  if (seq > seenSeq) inbox.history.append({ kind: "seen", id, record: { thread_id: id, seq } });
  return Math.max(seq, seenSeq);
}
