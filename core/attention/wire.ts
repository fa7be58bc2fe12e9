/** What waits on the person, and how they are told, as the routes send it. Fields are only ever added. */
import * as z from "zod";
import { flag, id, listOf, sentence, short } from "../values.ts";

/** The most waits that another machine may list, and the most that one request may name. */
export const MOST_WAITS = { listed: 50_000, taken: 1_000 };

/** The most urgent first. */
export const WAIT_KINDS = ["prompt", "failure", "start", "question", "message", "turn"] as const;

/** One thing that waits on the person. It holds no text, so it costs no read of a log. */
const wait = z.object({
  /** Each key is told once. It outlasts a restart. */
  key: short,
  kind: z.enum(WAIT_KINDS),
  /** The thread that shows it. A start has none. */
  thread: id.nullable(),
});
export type Wait = z.infer<typeof wait> & { machine?: string };

export const waitChanges = z.object({
  /** What to pass as `after` next time. */
  cursor: id,
  /** The cursor was missing or has lapsed, so this is the whole list. */
  fresh: flag,
  /** `waited` is in milliseconds. */
  waits: listOf(wait.extend({ waited: z.number().min(0) }), MOST_WAITS.listed),
  gone: listOf(short, MOST_WAITS.listed),
});
export type WaitChanges = z.infer<typeof waitChanges>;

const news = z.object({ agent: sentence, project: sentence, subject: sentence });
export type News = z.infer<typeof news>;

/** With `claim`, the caller will notify of them, and their own Inbox no longer does. */
export const takeRequest = z.object({ keys: z.array(short).max(MOST_WAITS.taken), claim: flag });

/** Those of the keys that are still to be told, and the words for the first of them. */
export const taken = z.object({ keys: listOf(short, MOST_WAITS.taken), news: news.nullable() });
export type Taken = z.infer<typeof taken>;

export const windowReport = z.object({
  /** The thread that it shows, while it has the focus. */
  looks_at: short.nullable(),
  /** It has the browser's permission to notify, and that is switched on. */
  notifies: flag,
  /** What became of the notification that it was last given. */
  shown: z.object({ id, failure: sentence.nullable() }).optional(),
});
export type WindowReport = z.infer<typeof windowReport>;

export interface Notification {
  title: string;
  body: string;
  /** What a click opens. */
  thread: string | null;
}

export interface WindowNews {
  /** What this window is to show now. It is given once. */
  notification: (Notification & { id: string }) | null;
  /** Why the desktop could not show the last notification, if no window showed it either. */
  desktop_failure: string | null;
  command_failure: string | null;
}
