/** Keeps the list of this machine's waits. After the first look, a change costs only a look at the thread that it names. */
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { newsOfRow, newsOfStart } from "../../core/attention/text.ts";
import { waitsOf, waitsOfStarts } from "../../core/attention/waits.ts";
import type { News, Wait } from "../../core/attention/wire.ts";
import { WAITING_SECTIONS } from "../../core/states.ts";
import type { ThreadState } from "../../core/thread/state.ts";
import { unstoredConversation } from "../../inbox/conversations/unstored.ts";
import { rowView } from "../../inbox/threads/row.ts";
import { sessionIdOf } from "../../store/ids.ts";
import { explain, type Instance } from "../instance.ts";

/** The milliseconds before the next look, after one that failed. */
const AFTER_FAULT = 5_000;

/** How many threads of each section a start looks at. Only what came just before the last stop can still be untold, however long the history is. */
const LOOK_BACK = 200;

export function lookAtThread(
  { inbox: { index, live }, notifier }: Instance,
  id: string,
  thread: ThreadState | undefined = index.thread(id),
): void {
  notifier.own.set(id, waitsOf(id, thread, live.list.get(sessionIdOf(id) ?? "")?.prompts ?? []));
}

export function newsOf({ inbox, starts }: Instance, wait: Wait): News {
  if (wait.thread) {
    const thread = inbox.index.thread(wait.thread) ?? unstoredConversation(inbox, wait.thread)!;
    return newsOfRow(wait, rowView(inbox, thread));
  }
  const { host = "", folder = "" } = starts.list.all.find(({ id }) => id === wait.key) ?? {};
  return newsOfStart(host, basename(folder));
}

export async function followOwnWaits(instance: Instance): Promise<never> {
  const { inbox: { index, live, watch, history: { indexer } }, starts, notifier: { own } } = instance;
  const versions = (): number[] => [index.cursor(), indexer.version, live.list.version, starts.list.version];
  /** The conversations that have prompts, by their sessions' ids. */
  const blocked = new Map<string, string>();
  let [seq, indexed, sessionsCursor] = [0, -1, ""];

  function lookAtHistory(): void {
    const cursor = index.cursor();
    if (indexed === indexer.version) {
      const named = new Set(index.linesAfter(seq, -1).flatMap(({ threadId }) => threadId ?? []));
      for (const id of named) lookAtThread(instance, id);
    } else {
      // Another program has changed a log, or this is the first look.
      for (const id of own.threads) lookAtThread(instance, id);
      for (const section of [...WAITING_SECTIONS, "new" as const]) {
        for (const each of index.latestThreads(section, LOOK_BACK)) lookAtThread(instance, each.id, each);
      }
    }
    [seq, indexed] = [cursor, indexer.version];
  }

  function lookAtSessions(): void {
    const { cursor, fresh, more, sessions, gone } = live.list.changesAfter(sessionsCursor);
    for (const { id, conversation_id, prompts } of sessions) {
      if (prompts.length) blocked.set(id, conversation_id);
    }
    for (const id of fresh ? [...blocked.keys()] : [...sessions, ...gone].map(({ id }) => id)) {
      if (blocked.has(id)) lookAtThread(instance, blocked.get(id)!);
      if (!live.list.get(id)?.prompts.length) blocked.delete(id);
    }
    sessionsCursor = cursor;
    if (more) lookAtSessions();
  }

  while (true) {
    const listed = own.version;
    try {
      const looked = `${versions()}`;
      lookAtSessions();
      own.set(null, waitsOfStarts(starts.list.all));
      lookAtHistory();
      if (own.version !== listed) watch.changed([]);
      await watch.until(() => `${versions()}` !== looked);
    } catch (error) {
      explain(instance, error);
      await sleep(AFTER_FAULT);
    }
  }
}
