/** Asks the supervisor for a desktop notification when a message arrives and no window is open. */
import { newsOfRow, NOTIFICATION_INTERVAL, notificationText } from "../../core/notification.ts";
import { throttle } from "../../core/throttle.ts";
import type { Far, Row } from "../../core/wire.ts";
import { rowView } from "../../inbox/threads/row.ts";
import { readSettings } from "../../store/settings.ts";
import { explain, type Instance, isWatched } from "../instance.ts";

interface Arrival extends Far {
  threadId: string;
}

function rowOf({ inbox, machines }: Instance, { machine, threadId }: Arrival): Row | undefined {
  if (!machine) {
    const thread = inbox.index.thread(threadId);
    return thread && rowView(inbox, thread);
  }
  const row = machines.all.find(({ name }) => name === machine)?.known?.list.sections
    .flatMap(({ threads }) => threads).find(({ thread_id }) => thread_id === threadId);
  return row && { ...row, machine };
}

/** Tells of the newest of these threads that is still unseen. */
function notify(instance: Instance, arrivals: Arrival[]): void {
  if (!readSettings(instance.inbox.dir).desktop_notifications) return;
  const unseen = arrivals.filter((each) => !isWatched(instance, each))
    .flatMap((each) => rowOf(instance, each) ?? []).filter(({ unseen }) => unseen);
  const last = unseen.at(-1);
  if (last) instance.tell({ type: "notify", ...notificationText(newsOfRow(last), unseen.length) });
}

export async function announceMessages(instance: Instance): Promise<never> {
  const { machines, inbox: { index, watch, history: { indexer } } } = instance;
  const announce = throttle<Arrival>(NOTIFICATION_INTERVAL, (arrivals) => {
    try {
      notify(instance, arrivals);
    } catch (error) {
      explain(instance, error);
    }
  });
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
