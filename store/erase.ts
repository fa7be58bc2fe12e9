/** Deleting really erases, since people paste secrets. Each function returns the ids of what went. */
import type { Book } from "./catalog.ts";
import type { Store } from "./store.ts";
import type { ThreadState } from "./thread.ts";
import type { Records } from "./records.ts";

function tombstone(threads: ThreadState[]): Records["deleted"] {
  const messages = threads.flatMap((thread) => thread.posts).filter((post) => post.kind === "message");
  return {
    thread_ids: threads.map((thread) => thread.id),
    sends: messages.flatMap((message) => message.idempotency?.content ?? []),
  };
}

export function deleteThread(store: Store, thread: ThreadState): string[] {
  // A damaged line that names the thread may hold its text.
  store.erase(thread.log, thread.id, tombstone([thread]), (damaged) => !damaged.includes(thread.id));
  return [thread.id];
}

export function deleteProject(store: Store, { log, posts, project }: Book): string[] {
  const record = tombstone([...new Set(posts.map((post) => post.thread))]);
  if (project) store.erase(log, project.id, record, () => false);
  return record.thread_ids;
}
