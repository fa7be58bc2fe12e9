/** Asks the supervisor for a desktop notification when a session has waited for a while and no window is open. */
import { NOTIFICATION_INTERVAL, notificationText } from "../core/notification.ts";
import { noticeOf, watchOverdue } from "../core/sessions/overdue.ts";
import type { SessionWait } from "../core/sessions/wire.ts";
import { throttle } from "../core/throttle.ts";
import { listSessions } from "../inbox/sessions/list_sessions.ts";
import { LIVE_SESSIONS } from "../inbox/sessions/live.ts";
import { readSettings } from "../store/settings.ts";
import type { Instance } from "./instance.ts";

export async function announceSessions(instance: Instance): Promise<never> {
  const { inbox, inbox: { live, watch, dir }, tell } = instance;
  const announce = throttle<SessionWait>(
    NOTIFICATION_INTERVAL,
    (all) => tell({ type: "notify", ...notificationText(noticeOf(all.at(-1)!), all.length) }),
  );
  const update = watchOverdue((overdue) => {
    const { desktop_notifications, finished_turn_notifications } = readSettings(dir);
    if (!instance.windows && desktop_notifications && (overdue.prompt || finished_turn_notifications)) {
      announce(overdue);
    }
  });
  while (true) {
    const { version } = live;
    update(listSessions(inbox));
    await watch.until(() => live.version !== version, { topics: [LIVE_SESSIONS] });
  }
}
