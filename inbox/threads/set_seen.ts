import type { Inbox } from "../inbox.ts";
import { findThread } from "./find.ts";

/** The person has seen the thread's messages up to that seq. It returns how far they have now seen. */
export function setSeen(inbox: Inbox, threadId: string, upTo: number): number {
  const { id, lastMessage, seenSeq } = findThread(inbox, threadId);
  const seq = Math.min(upTo, lastMessage.seq);
  if (seq > seenSeq) inbox.history.append({ kind: "seen", id, record: { thread_id: id, seq } });
  return Math.max(seq, seenSeq);
}
