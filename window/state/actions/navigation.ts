/** Which thread is open, and where the keys go from it. */
import { batch, effect, type Signal, signal, untracked } from "@preact/signals";
import { patternOf, termsOf } from "../../../core/search.ts";
import { dialog } from "../../basics/overlays.ts";
import { isWaiting, refreshList, rows, sections, showMore } from "../lists/list.ts";
import { go, hitId, openId, projectId, query, showsDecisions } from "../place/address.ts";
import { OpenThread, openThread } from "../threads/open_thread.ts";
import { watchTyping } from "../unsent/typing.ts";
import { followOpenFile } from "./open_file.ts";

/** The selected row. It stays when the thread is closed. */
export const selectedId: Signal<string | null> = signal(null);

/** The first read of the open thread. */
let opening: Promise<void> = Promise.resolve();
/** The read of the list for the latest project and search. */
let filtering: Promise<void> = Promise.resolve();

function show(id: string, messageId: string): void {
  const q = query.peek().trim();
  const hit = messageId && q ? { messageId, pattern: patternOf(termsOf(q)) } : null;
  const opened = id ? new OpenThread(id, hit) : null;
  batch(() => {
    openThread.value = opened;
    // A question about the thread that is left must not stand over the next.
    if (typeof dialog.peek() === "object") dialog.value = null;
    selectedId.value = id || selectedId.peek();
  });
  opening = opened?.refresh() ?? Promise.resolve();
}

function showFiltered(): void {
  selectedId.value = openId.peek() || null;
  filtering = refreshList();
}

/** Shows what the address names, until the returned function is called. */
export function showAddress(): () => void {
  const stops = [
    effect(() => {
      const [id, messageId] = [openId.value, hitId.value];
      untracked(() => show(id, messageId));
    }),
    followOpenFile(),
    projectId.subscribe(showFiltered),
    query.subscribe(showFiltered),
  ];
  return () => stops.forEach((stop) => stop());
}

/** Opens a row, a thread at what the search found in it, or with null closes the open one. Resolves once it is read. */
export function openRow(id: string | null): Promise<void> {
  const match = rows.peek().find(({ thread_id }) => thread_id === id)?.match;
  go({ thread: id ?? "", message: match?.message_id ?? "" });
  return opening;
}

function listedIds(): string[] {
  return showsDecisions.peek() ? [] : rows.peek().map(({ thread_id }) => thread_id);
}

/** Selects the row below or above, reading the section's next page at its end. */
export async function select(by: 1 | -1): Promise<string | undefined> {
  const selected = selectedId.peek() ?? "";
  const atEnd = sections.peek().find(({ threads, has_more }) =>
    has_more && threads.at(-1)?.thread_id === selected
  );
  if (by > 0 && atEnd) await showMore(atEnd.id);
  const ids = listedIds();
  const at = ids.indexOf(selected);
  const next = ids[at < 0 ? 0 : at + by];
  return next && (selectedId.value = next);
}

/** Opens the selected row, or the first that waits, in the list that the address asks for. */
export async function openSelected(): Promise<void> {
  const hasTyped = watchTyping();
  await filtering;
  if (hasTyped()) return;
  const ids = listedIds();
  await openRow(ids.find((id) => id === selectedId.peek()) ?? firstWaiting(ids) ?? ids[0] ?? openId.peek());
}

/** The other rows, from the one below this one and round to the one above it. */
export function rowsAfter(id: string): string[] {
  const ids = listedIds();
  const at = ids.indexOf(id);
  return [...ids.slice(at + 1), ...ids.slice(0, Math.max(at, 0))];
}

export function firstWaiting(ids: string[]): string | undefined {
  const waiting = new Set(rows.peek().filter(isWaiting).map(({ thread_id }) => thread_id));
  return ids.find((id) => waiting.has(id));
}
