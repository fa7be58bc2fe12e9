/** Asks the supervisor for a desktop notification when a message arrives and no window is open. */
import { newsOfRow, NOTIFICATION_INTERVAL, notificationText } from "../../core/notification.ts";
import { throttle } from "../../core/throttle.ts";
import type { Far, Row } from "../../core/wire.ts";
import { rowView } from "../../inbox/threads/row.ts";
import { readSettings } from "../../store/settings.ts";
import { explain, type Instance, isWatched } from "../instance.ts";
import { joinedSections } from "../machines/joined.ts";
import { KNOWN_ROWS } from "../machines/machine.ts";

interface Arrival extends Far {
  threadId: string;
}

/** Tells of the newest of these threads that is still unseen. */
async function notify(instance: Instance, all: Arrival[]): Promise<void> {
  const { inbox, machines } = instance;
  if (!readSettings(inbox.dir).desktop_notifications) return;
  const arrivals = all.filter((each) => !isWatched(instance, each));
  const { sections = [] } = arrivals.some(({ machine }) => machine)
    ? await joinedSections(machines, { limit: KNOWN_ROWS }, () => Promise.resolve([]))
    : {};
  const farRows = sections.flatMap(({ threads }) => threads);
  function rowOf({ machine, threadId }: Arrival): Row | undefined {
    if (machine) return farRows.find((row) => row.machine === machine && row.thread_id === threadId);
    const thread = inbox.index.thread(threadId);
    return thread && rowView(inbox, thread);
  }
  const unseen = arrivals.flatMap((each) => rowOf(each) ?? []).filter(({ unseen }) => unseen);
  const last = unseen.at(-1);
  if (last) instance.tell({ type: "notify_desktop", ...notificationText(newsOfRow(last), unseen.length) });
}

export async function announceMessages(instance: Instance): Promise<never> {
  const { machines, inbox: { index, watch, history: { indexer } } } = instance;
  const announce = throttle<Arrival>(
    NOTIFICATION_INTERVAL,
    (arrivals) => notify(instance, arrivals).catch((error) => explain(instance, error)),
  );
  while (true) {
    const [cursor, farCursor, version] = [index.cursor(), machines.cursor, indexer.version];
    await watch.until(() =>
      index.cursor() > cursor || machines.cursor > farCursor || indexer.version !== version
    );
    for (const { kind, machine, thread_id: threadId } of machines.recordsAfter(farCursor)) {
      if (kind === "message" && threadId && !isWatched(instance, { machine })) {
        announce({ machine, threadId });
      }
    }
    // Lines that came with a restored log are no news.
    if (isWatched(instance) || indexer.version !== version) continue;
    for (const { kind, threadId } of index.linesAfter(cursor, -1)) {
      if (kind === "message" && threadId) announce({ threadId });
    }
  }
}
