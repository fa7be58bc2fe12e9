/** What a notification says, in the browser and on the desktop. */
import { oneLine } from "./text.ts";

export const NOTIFICATION_INTERVAL = 10_000;

/** The words for the newest of `total` new messages. */
export function notificationText(
  { agent, project, subject }: { agent: string; project: string; subject: string },
  total: number,
): { title: string; body: string } {
  return {
    title: `${oneLine(agent, 40)} in ${oneLine(project, 40)}`,
    body: oneLine(subject, 120) + (total > 1 ? ` (and ${total - 1} more)` : ""),
  };
}
