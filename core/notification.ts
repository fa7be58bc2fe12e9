/** What a notification says: in the browser, on the desktop, and to the person's own command. */
import { onMachine } from "./machines/names.ts";
import { oneLine } from "./text.ts";
import type { Far, Row } from "./wire.ts";

export const NOTIFICATION_INTERVAL = 10_000;

export interface News extends Far {
  agent: string;
  project: string;
  subject: string;
}

/** A conversation's subject may be what the person typed, and a notification passes through a command line. */
export function newsOfRow(
  { machine, kind, author, project, subject }: Pick<
    Row,
    "kind" | "author" | "project" | "subject" | "machine"
  >,
): News {
  const shown = kind === "conversation" ? "Wrote in its conversation" : subject;
  return { machine, agent: author.name, project: project.name, subject: shown };
}

/** The words for one of `total` things that are new. */
export function notificationText(
  { machine, agent, project, subject }: News,
  total: number,
): { title: string; body: string } {
  return {
    title: `${oneLine(agent, 40)} in ${onMachine(machine, oneLine(project, 40))}`,
    body: oneLine(subject, 120) + (total > 1 ? ` (and ${total - 1} more)` : ""),
  };
}
