/** Reads threads. Their editors are kept, so that leaving a thread loses nothing unsaved. */
import { hasCode } from "../../../core/errors.ts";
import type { FoldedThread } from "../../../core/wire.ts";
import { call } from "../connection/api.ts";
import { eraseCopies, findClosedTabs, idsWithCopies } from "../unsent/browser_copy.ts";
import { Editor } from "./editor.ts";

/** What a read unfolds. */
export interface Wanted {
  /** Folds the thread anew, but for these posts. Without this, whatever is unfolded stays so. */
  only?: string[];
  /** A page of posts after this one, or before it. */
  after?: string;
  before?: string;
}

export const editors: Map<string, Editor> = new Map();

/** The last read of each thread. The next waits for it, so that no older answer overwrites a newer one. */
const reads = new Map<string, Promise<unknown>>();

/** The runs of posts between the folds. The last has no end, so that it takes in what arrives. */
function runsOf({ messages, folds }: FoldedThread): string[] {
  const firsts = new Set([messages[0]?.message_id, ...folds.map(({ before }) => before)]);
  const lasts = folds.flatMap(({ after }) => after ?? []);
  return [...firsts].map((first, i) => `${first}..${lasts[i] ?? ""}`);
}

async function read(id: string, { only, ...page }: Wanted): Promise<Editor> {
  const known = editors.get(id);
  const keep = known && !only
    ? runsOf(known.thread.peek())
    : new Set([...only ?? [], ...known?.neededIds ?? [], ...idsWithCopies(id)]);
  const query = { fold: true, keep: [...keep].join(), ...page } as const;
  try {
    const [{ thread }] = await Promise.all([call("GET /threads/:id", { id, query }), findClosedTabs()]);
    const editor = editors.get(thread.thread_id) ?? new Editor(thread);
    editor.update(thread);
    editors.set(editor.id, editor);
    return editor;
  } catch (error) {
    if (hasCode(error, "thread_not_found")) forgetThreads([id]);
    throw error;
  }
}

export function readThread(id: string, wanted: Wanted = {}): Promise<Editor> {
  const reading = Promise.allSettled([reads.get(id)]).then(() => read(id, wanted));
  reads.set(id, reading);
  return reading;
}

export function forgetThreads(ids: string[]): void {
  const copied = new Set(idsWithCopies());
  for (const id of ids) {
    editors.delete(id);
    if (copied.has(id)) eraseCopies(id);
  }
}

export function saveUnsaved(): void {
  for (const { unsent } of editors.values()) void unsent.flush();
}

/**
 * Reads the threads that the browser has unsaved text for. That saves what a closed tab left, and erases it where the
 * thread was deleted. After a failure the text stays for the next time.
 */
export function saveLeftovers(): void {
  void Promise.allSettled(idsWithCopies().map((id) => readThread(id)));
}
