/** Asks the supervisor for a desktop notification when a session has waited for a while and no window is open. */
import { NOTIFICATION_INTERVAL, notificationText } from "../../core/notification.ts";
import { newsOfWait, watchOverdue } from "../../core/sessions/overdue.ts";
import type { SessionWait } from "../../core/sessions/waits.ts";
import { throttle } from "../../core/throttle.ts";
import { listSessions } from "../../inbox/sessions/list_sessions.ts";
import { LIVE_SESSIONS } from "../../inbox/sessions/live.ts";
import { readSettings } from "../../store/settings.ts";
import { type Instance, isWatched } from "../instance.ts";
import { reachableSessions } from "../machines/joined.ts";
import { MACHINES } from "../machines/machines.ts";

export async function announceSessions(instance: Instance): Promise<never> {
  const { inbox, inbox: { live, watch, dir }, machines, tell } = instance;
  const announce = throttle<SessionWait>(
    NOTIFICATION_INTERVAL,
    (all) => tell({ type: "notify_desktop", ...notificationText(newsOfWait(all.at(-1)!), all.length) }),
  );
  const update = watchOverdue((overdue) => {
    const { desktop_notifications, finished_turn_notifications } = readSettings(dir);
    const isWanted = desktop_notifications && (overdue.prompt || finished_turn_notifications);
    if (isWanted && !isWatched(instance, overdue.session)) announce(overdue);
  });
  const version = (): number => live.version + machines.version;
  while (true) {
    const shown = version();
    update(reachableSessions(machines, listSessions(inbox)));
    await watch.until(() => version() !== shown, { topics: [LIVE_SESSIONS, MACHINES] });
  }
}
