/** Asks the supervisor for a desktop notification when a session has waited for a while and no window is open. */
import { NOTIFICATION_INTERVAL, notificationText } from "../../core/notification.ts";
import { newsOfWait, watchOverdue } from "../../core/sessions/overdue.ts";
import type { SessionWait } from "../../core/sessions/waits.ts";
import { throttle } from "../../core/throttle.ts";
import { LIVE_SESSIONS } from "../../inbox/sessions/reported_sessions.ts";
import { readSettings } from "../../store/settings.ts";
import { type Instance, isWatched } from "../instance.ts";
import { MACHINES } from "../machines/machines.ts";

export async function announceSessions(instance: Instance): Promise<never> {
  const { inbox: { watch, dir }, machines: { sessions }, tell } = instance;
  const announce = throttle<SessionWait>(
    NOTIFICATION_INTERVAL,
    (all) => tell({ type: "notify_desktop", ...notificationText(newsOfWait(all.at(-1)!), all.length) }),
  );
  const update = watchOverdue((overdue) => {
    const { desktop_notifications, finished_turn_notifications } = readSettings(dir);
    const isWanted = desktop_notifications && (overdue.prompt || finished_turn_notifications);
    if (isWanted && !isWatched(instance, overdue.session)) announce(overdue);
  });
  while (true) {
    const { waits, waitsVersion } = sessions;
    update(waits);
    await watch.until(() => sessions.waitsVersion !== waitsVersion, { topics: [LIVE_SESSIONS, MACHINES] });
  }
}
