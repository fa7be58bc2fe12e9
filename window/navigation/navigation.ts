/** Which thread is open, and where the keys go from it. */
import { batch, effect, type Signal, signal } from "@preact/signals";
import { viewed } from "../files/files.ts";
import { filterList, list, pinned, rows, sections, showMore } from "../list/list.ts";
import { editors, loadThread } from "../thread/editors.ts";

export const openId: Signal<string | null> = signal(null);
/** The selected row. It stays when the thread is closed. */
export const selectedId: Signal<string | null> = signal(null);

/** The list as it stood at the person's last action, so that a new row is never the next key's target. */
let order: string[] = [];

export function noteOrder(): void {
  order = rows.peek().map((row) => row.thread_id);
}

effect(() => {
  if (list.value && !order.length) noteOrder();
});

// A thread opened by its link has no row until the list is read.
effect(() => {
  const id = openId.value;
  if (pinned.peek()?.id === id) return;
  const row = list.value?.sections.flatMap(({ threads }) => threads).find(({ thread_id }) =>
    thread_id === id
  );
  pinned.value = row ? { id: row.thread_id, section: row.section } : null;
});

function show(id: string | null): Promise<void> {
  if (id !== openId.peek()) {
    batch(() => {
      if (id) editors.peek().get(id)?.enter();
      openId.value = id;
      viewed.value = null;
      selectedId.value = id ?? selectedId.peek();
    });
    noteOrder();
  }
  return id ? loadThread(id, { entering: true }) : Promise.resolve();
}

export function threadLink(id: string): string {
  return `#thread=${encodeURIComponent(id)}`;
}

export function followAddress(): void {
  void show(new URLSearchParams(location.hash.slice(1)).get("thread"));
}

/** Opens a thread, or with null closes the open one. Resolves once it is read. */
export function open(id: string | null): Promise<void> {
  if (id !== openId.peek()) history.pushState(null, "", id ? threadLink(id) : location.pathname);
  return show(id);
}

export async function filter(change: Parameters<typeof filterList>[0]): Promise<void> {
  await filterList(change);
  noteOrder();
}

/** The listed threads in key order: those that arrived since the last action come last. */
function targets(): string[] {
  const listed = new Set(rows.peek().map((row) => row.thread_id));
  return [...new Set([...order.filter((id) => listed.has(id) || id === selectedId.peek()), ...listed])];
}

/** Opens the row below or above the selected one, reading the section's next page at its end. */
export async function step(by: 1 | -1): Promise<void> {
  const selected = selectedId.peek() ?? "";
  const atEnd = sections.peek().find(({ threads, next }) => next && threads.at(-1)?.thread_id === selected);
  if (by > 0 && atEnd) {
    await showMore(atEnd.id);
    noteOrder();
  }
  const ids = targets();
  const at = ids.indexOf(selected);
  const next = ids[at < 0 ? 0 : at + by];
  if (next) await open(next);
  else noteOrder();
}

export function openSelected(): Promise<void> {
  const ids = targets();
  return open(ids.find((id) => id === selectedId.peek()) ?? nextWaiting("") ?? ids[0] ?? null);
}

/** The thread to go to when the person is done with this one: the next that waits, if any. */
export function nextWaiting(from: string): string | null {
  const waiting = new Set(rows.peek().filter((row) => row.waiting_on_person).map((row) => row.thread_id));
  const ids = targets();
  const known = new Set(order);
  const at = ids.indexOf(from);
  const ahead = [...ids.slice(at + 1), ...ids.slice(0, Math.max(at, 0))].filter((id) => waiting.has(id));
  return ahead.find((id) => known.has(id)) ?? ahead[0] ?? null;
}
