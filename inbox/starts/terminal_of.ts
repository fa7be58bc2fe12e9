/** Which of Inbox's terminals something is in. */
import { InboxError } from "../../core/errors.ts";
import { TERMINAL_ID } from "../../core/sessions/terminals.ts";
import { findByShortId } from "../threads/short_ids.ts";
import { namesOf } from "../threads/views.ts";
import type { Starts } from "./starts.ts";

async function ifRunning({ terminals }: Starts, id?: string): Promise<string | undefined> {
  return id && TERMINAL_ID.test(id) && (await terminals.look(id)).isRunning ? id : undefined;
}

/** The terminal that a session says it is in. Otherwise the last that was opened for it, unless that has gone on to another session. */
export function terminalOf(starts: Starts, session: string): Promise<string | undefined> {
  const { live } = starts.inbox;
  const opened = starts.list.all.findLast((each) => each.session === session)?.id;
  const hasGoneOn = live.list.all.some((each) => live.latest(each.session)?.terminal === opened);
  return ifRunning(starts, live.latest(session)?.terminal ?? (hasGoneOn ? undefined : opened));
}

/** For the id of a start, or of a thread. */
export async function findTerminal(starts: Starts, id: string): Promise<string> {
  const { inbox, list } = starts;
  const terminal = list.all.some((each) => each.id === id)
    ? await ifRunning(starts, id)
    : await terminalOf(starts, namesOf(inbox, findByShortId(inbox, id)).author.session);
  if (terminal) return terminal;
  throw new InboxError(
    "not_found",
    "That is in no terminal of Inbox's. It has closed, or Inbox did not start it.",
  );
}
