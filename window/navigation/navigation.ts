/** Which thread is open, and where the keys go from it. */
import { batch, effect, type Signal, signal, untracked } from "@preact/signals";
import { patternOf, termsOf } from "../../core/search.ts";
import { forgetContents, viewed } from "../files/files.ts";
import { holdKeysFor } from "../input/pace.ts";
import { entries, list, refreshList, rows, sections, showMore } from "../list/list.ts";
import { OpenPrompt, openPrompt } from "../sessions/open_prompt.ts";
import { openSession, sessionWith } from "../sessions/open_session.ts";
import { OpenThread, openThread } from "../thread/open_thread.ts";
import { dialog } from "../ui/overlays.ts";
import { go, hitId, openId, placeOf, projectId, query, view } from "./address.ts";

/** The selected row. It stays when the thread is closed. */
export const selectedId: Signal<string | null> = signal(null);

/** The list as it stood at the person's last action, so that a new row is never the next key's target. */
let order: string[] = [];

export function noteOrder(): void {
  order = entries.peek().map(({ id }) => id);
}

effect(() => {
  if (list.value && !order.length) noteOrder();
});

/** The first read of the open thread. */
let opening: Promise<void> = Promise.resolve();

function show(id: string, messageId: string): void {
  const q = query.peek().trim();
  const hit = messageId && q ? { messageId, pattern: patternOf(termsOf(q)) } : null;
  const { thread, prompt, session } = placeOf(id);
  const opened = thread ? new OpenThread(thread, hit) : null;
  batch(() => {
    [openThread.value, viewed.value] = [opened, null];
    openPrompt.value = prompt ? new OpenPrompt(prompt) : null;
    openSession.value = session ? sessionWith(session) : null;
    // A question about the thread that is left must not stand over the next.
    if (typeof dialog.peek() === "object") dialog.value = null;
    selectedId.value = id || selectedId.peek();
  });
  forgetContents();
  noteOrder();
  opening = opened ? holdKeysFor(opened.refresh()) : Promise.resolve();
}

function showFiltered(): void {
  selectedId.value = openId.peek() || null;
  void holdKeysFor(refreshList().then(noteOrder));
}

/** Shows what the address names, until the returned function is called. */
export function showAddress(): () => void {
  const stops = [
    effect(() => {
      const [id, messageId] = [openId.value, hitId.value];
      untracked(() => show(id, messageId));
    }),
    projectId.subscribe(showFiltered),
    query.subscribe(showFiltered),
    view.subscribe(showFiltered),
  ];
  return () => stops.forEach((stop) => stop());
}

/** Opens a row, a thread at what the search found in it, or with null closes the open one. Resolves once it is read. */
export function open(id: string | null): Promise<void> {
  const match = rows.peek().find(({ thread_id }) => thread_id === id)?.match;
  go({ ...placeOf(id ?? ""), message: match?.message_id ?? "" });
  return opening;
}

/** The listed threads in key order: those that arrived since the last action come last. */
function targets(): string[] {
  const listed = new Set(entries.peek().map(({ id }) => id));
  return [...new Set([...order.filter((id) => listed.has(id) || id === selectedId.peek()), ...listed])];
}

/** Opens the row below or above the selected one, reading the section's next page at its end. */
export async function step(by: 1 | -1): Promise<void> {
  const selected = selectedId.peek() ?? "";
  const atEnd = sections.peek().find(({ threads, has_more }) =>
    has_more && threads.at(-1)?.thread_id === selected
  );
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
  const waiting = new Set(entries.peek().filter(({ waiting }) => waiting).map(({ id }) => id));
  const ids = targets();
  const known = new Set(order);
  const at = ids.indexOf(from);
  const ahead = [...ids.slice(at + 1), ...ids.slice(0, Math.max(at, 0))].filter((id) => waiting.has(id));
  return ahead.find((id) => known.has(id)) ?? ahead[0] ?? null;
}

/** The row that takes the place of one that goes. */
export function rowBeside(id: string): string | null {
  const ids = targets();
  const at = ids.indexOf(id);
  return at < 0 ? null : ids[at + 1] ?? ids[at - 1] ?? null;
}
