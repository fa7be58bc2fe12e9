/** The threads that this tab has opened. They are kept, so that leaving one loses nothing unsaved. */
import { type Signal, signal } from "@preact/signals";
import { hasCode } from "../../core/errors.ts";
import type { Thread } from "../../core/wire.ts";
import { coalesced, get, key, post } from "../connection/api.ts";
import { Editor } from "./editor.ts";

/** Null stands for a thread that does not exist. */
export const editors: Signal<ReadonlyMap<string, Editor | null>> = signal(new Map());

const loaders = new Map<string, () => Promise<void>>();

async function read(id: string): Promise<void> {
  let thread: Thread;
  try {
    ({ thread } = await get<{ thread: Thread }>(`threads/${encodeURIComponent(id)}`));
  } catch (error) {
    if (!hasCode(error, "thread_not_found")) throw error;
    for (const { saver } of editors.peek().get(id)?.fields ?? []) sessionStorage.removeItem(saver.id);
    editors.value = new Map(editors.peek()).set(id, null);
    return;
  }
  const editor = editors.peek().get(id);
  if (editor) editor.update(thread);
  else editors.value = new Map(editors.peek()).set(id, new Editor(thread));
}

function markSeen(editor: Editor): void {
  const { seen_seq, messages } = editor.thread.peek();
  const seq = messages.findLast(({ author }) => author.kind === "agent")?.seq ?? 0;
  // If this fails, the next read of the thread tries again.
  if (seq > seen_seq && !document.hidden) post(`threads/${editor.id}/seen`, { seq }).catch(() => {});
}

/** Reads the thread that is on screen. `entering` says that the person has just opened it. */
export async function loadThread(id: string, { entering = false } = {}): Promise<void> {
  if (!key.peek()) return;
  const load = loaders.get(id) ?? coalesced(() => read(id));
  loaders.set(id, load);
  await load();
  const editor = editors.peek().get(id);
  if (!editor) return;
  if (entering && !editor.active) editor.enter();
  markSeen(editor);
}

export function saveUnsaved(): void {
  for (const editor of editors.peek().values()) for (const field of editor?.fields ?? []) void field.flush();
}
