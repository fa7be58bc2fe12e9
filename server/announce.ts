/** Asks the supervisor for a desktop notification when a message arrives and no window is open. */
import { NOTIFICATION_INTERVAL, notificationText } from "../core/notification.ts";
import { throttle } from "../core/throttle.ts";
import { readSettings } from "../store/settings.ts";
import type { ThreadState } from "../core/thread/state.ts";
import type { Instance } from "./instance.ts";

export async function announceMessages(instance: Instance): Promise<never> {
  const { store } = instance;
  const announce = throttle<ThreadState>(NOTIFICATION_INTERVAL, (threads) => {
    const unseen = threads.filter((thread) => thread.unseen && !thread.deleted);
    const last = unseen.at(-1);
    if (!last || instance.windows || !readSettings(store.dir).desktop_notifications) return;
    const about = { agent: last.lastMessage.author.name, project: last.project.name, subject: last.subject };
    instance.tell({ type: "notify", ...notificationText(about, unseen.length) });
  });
  for (let cursor = store.cursor;; cursor = store.cursor) {
    await store.watch.until(() => store.cursor > cursor);
    if (instance.windows) continue;
    for (const { kind, thread } of store.catalog.after(cursor)) {
      if (kind === "message" && thread) announce(thread);
    }
  }
}
