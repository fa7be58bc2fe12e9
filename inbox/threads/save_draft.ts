/** The small records of a thread: resolved, seen, and the draft of a reply. */
import type { Upload } from "../../core/requests.ts";
import { InboxError } from "../../core/errors.ts";
import { checkTextSize } from "../../core/limits.ts";
import type { Draft, Resolver } from "../../core/wire.ts";
import { attach } from "../../store/blobs.ts";
import type { Store } from "../../store/history/history.ts";
import type { ThreadState } from "../../core/thread/state.ts";
import { draftView } from "./views.ts";

/** Resolves the thread, or with `null` reopens it. An agent's resolve never replaces the person's. */
export function resolveThread(store: Store, thread: ThreadState, by: Resolver | null): void {
  if (thread.resolvedBy === by || (by === "agent" && thread.resolvedBy)) return;
  store.commit(thread.log, "resolution", thread.id, { thread_id: thread.id, by });
}

/** The person has seen the thread's messages up to that seq. */
export function markSeen(store: Store, thread: ThreadState, upTo: number): void {
  const seq = Math.min(upTo, thread.lastMessage.seq);
  if (seq > thread.seenSeq) store.commit(thread.log, "seen", thread.id, { thread_id: thread.id, seq });
}

/** Replaces the draft that has `revision`. */
export function saveDraft(
  store: Store,
  thread: ThreadState,
  { revision, text, attachments }: { revision: number; text: string; attachments?: Upload[] },
): Draft {
  checkTextSize("The draft", text);
  if (revision !== thread.draftRevision) {
    throw new InboxError("draft_revision_conflict", "The draft was changed elsewhere. Read it again.", {
      current_revision: thread.draftRevision,
      current_draft: draftView(store, thread),
    });
  }
  store.commit(thread.log, "draft", thread.id, {
    thread_id: thread.id,
    revision: revision + 1,
    text,
    attachments: attach(store, attachments),
  });
  return draftView(store, thread);
}
