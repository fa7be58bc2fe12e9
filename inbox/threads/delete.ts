/** Deleting really erases, since people paste secrets. Each function returns the ids of what went. */
import { sweepBlobs } from "../../store/blobs.ts";
import type { Book } from "../../store/book.ts";
import type { Entry, ThreadState } from "../../core/thread/state.ts";
import type { Store } from "../../store/history/history.ts";

/** Every blob that the threads ever named, also in a draft that has since dropped it. */
function blobsOf(store: Store, threads: Set<ThreadState | null>): Set<string> {
  const drafts = store.catalog.journal.filter((entry): entry is Entry<"draft"> =>
    entry.kind === "draft" && threads.has(entry.thread)
  );
  return new Set([
    ...threads.values().flatMap((thread) => thread?.blobs ?? []),
    ...drafts.flatMap((draft) => store.read(draft).record.attachments).map(({ sha256 }) => sha256),
  ]);
}

function erase(
  store: Store,
  { log }: Book,
  id: string,
  threads: ThreadState[],
  keepUnread: (text: string) => boolean,
): string[] {
  const messages = threads.flatMap((thread) => thread.posts).filter((post) => post.kind === "message");
  const thread_ids = threads.map((thread) => thread.id);
  const blobs = blobsOf(store, new Set(threads));
  store.erase(log, id, {
    thread_ids,
    sends: messages.flatMap((message) => message.idempotency ?? []),
  }, keepUnread);
  sweepBlobs(store, blobs);
  return thread_ids;
}

export function deleteThread(store: Store, thread: ThreadState): string[] {
  // A damaged line that names the thread may hold its text.
  return erase(
    store,
    thread.book,
    thread.id,
    [thread],
    (damaged) => !damaged.includes(thread.id),
  );
}

export function deleteProject(store: Store, book: Book): string[] {
  return erase(
    store,
    book,
    book.project?.id ?? "",
    [...book.threads.values()],
    () => false,
  );
}
