/** What a notification says: in the browser, on the desktop, and to the person's own command. */
import { onMachine } from "../machines/names.ts";
import { sessionLabel } from "../sessions/text.ts";
import { oneLine } from "../text.ts";
import type { Row } from "../wire.ts";
import type { News, Notification, Wait } from "./wire.ts";

export const TEST_NOTIFICATION: Notification = { title: "Inbox", body: "This is a test.", thread: null };

/** A notification outlives its matter, so it holds no command, no last words, and no subject that the person typed. */
function subjectOf({ kind, key }: Wait, row: Row): string {
  if (kind === "prompt") return `Stopped at a ${row.prompts?.find(({ id }) => id === key)?.kind} prompt`;
  if (kind === "failure") return row.turn?.outcome === "cut_off" ? "Its turn was cut off" : "Its turn failed";
  if (kind === "turn") return "Ended its turn";
  return row.kind === "conversation" ? "Wrote in its conversation" : row.subject;
}

export function newsOfRow(wait: Wait, row: Row): News {
  const title = row.kind === "conversation" && row.session_title || null;
  const agent = sessionLabel({ name: row.author.name, title });
  return { agent, project: row.project.name, subject: subjectOf(wait, row) };
}

export function newsOfStart(agent: string, project: string): News {
  return { agent, project, subject: "Has not become ready, and may be asking something in its terminal" };
}

/** The notification for the first of `total` waits. */
export function notificationOf({ machine, thread }: Wait, news: News, total: number): Notification {
  return {
    title: `${oneLine(news.agent, 40)} in ${onMachine(machine, oneLine(news.project, 40))}`,
    body: oneLine(news.subject, 120) + (total > 1 ? ` (and ${total - 1} more)` : ""),
    thread: thread && onMachine(machine, thread),
  };
}

/** The link holds no key, so it works only in a browser that is signed in. */
export function linkTo(address: string, thread: string | null): string {
  return thread ? `${address}/#${new URLSearchParams({ thread })}` : address;
}
