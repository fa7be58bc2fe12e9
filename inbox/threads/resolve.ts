import { type ThreadState, total } from "../../core/thread/state.ts";
import type { Resolver } from "../../core/wire.ts";
import type { Inbox } from "../inbox.ts";
import { checkKnown } from "./answerable.ts";
import { findPost, threadOf } from "./find.ts";

/** Resolves the thread of a post, or with `null` reopens it. An agent's resolve never replaces the person's. */
export function resolveThread(
  inbox: Inbox,
  postId: string,
  by: Resolver | null,
  knownSeq?: number,
): ThreadState {
  const post = findPost(inbox, postId);
  const { id, resolvedBy, closed, lastMessage } = threadOf(inbox, post);
  checkKnown(lastMessage.seq, knownSeq);
  // A thread that a message reopened still has the questions that its resolve closed.
  const changes = by
    ? !resolvedBy || (by === "person" && resolvedBy === "agent")
    : resolvedBy || total(closed);
  if (changes) inbox.history.append({ kind: "resolution", id, record: { thread_id: id, by } });
  return threadOf(inbox, post);
}
