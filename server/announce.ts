/** Asks the supervisor for a desktop notification when a message arrives and no window is open. */
import { NOTIFICATION_INTERVAL, notificationText } from "../core/notification.ts";
import { throttle } from "../core/throttle.ts";
import { readSettings } from "../store/settings.ts";
import { isUnseen } from "../core/thread/state.ts";
import { rowView } from "../inbox/threads/row.ts";
import { explain, type Instance } from "./instance.ts";

/** Tells of the newest of these threads that is still unseen. */
function notify({ inbox, windows, tell }: Instance, threadIds: string[]): void {
  if (windows || !readSettings(inbox.dir).desktop_notifications) return;
  const unseen = threadIds.flatMap((id) => inbox.index.thread(id) ?? []).filter(isUnseen);
  const last = unseen.at(-1);
  if (!last) return;
  const { author, project, subject } = rowView(inbox, last);
  tell({
    type: "notify",
    ...notificationText({ agent: author.name, project: project.name, subject }, unseen.length),
  });
}

export async function announceMessages(instance: Instance): Promise<never> {
  const { index, watch, history: { indexer } } = instance.inbox;
  const announce = throttle<string>(NOTIFICATION_INTERVAL, (threadIds) => {
    try {
      notify(instance, threadIds);
    } catch (error) {
      explain(instance, error);
    }
  });
  while (true) {
    const [cursor, version] = [index.cursor(), indexer.version];
    await watch.until(() => index.cursor() > cursor || indexer.version !== version);
    // Lines that came with a restored log are no news.
    if (instance.windows || indexer.version !== version) continue;
    for (const { kind, threadId } of index.linesAfter(cursor, -1)) {
      if (kind === "message" && threadId) announce(threadId);
    }
  }
}
