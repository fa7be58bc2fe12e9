/** The short form of a thread's id: the end of it, which is the random part. */
import { invalid } from "../../core/errors.ts";
import type { ThreadState } from "../../core/thread/state.ts";
import type { Row } from "../../core/wire.ts";
import { conversationOf } from "../conversations/facts.ts";
import type { Inbox } from "../inbox.ts";
import { findThread } from "./find.ts";

const SHORTEST = 4;

function endOf(id: string): string {
  return id.slice(-SHORTEST);
}

/** The ids of rows that have one of these endings. A conversation at a prompt has a row before it is stored. */
function idsEndingIn({ index, live }: Inbox, endings: string[]): string[] {
  const blocked = live.blocked.values().map(conversationOf).filter((id) =>
    endings.some((end) => id.endsWith(end))
  );
  return [...new Set([...index.threadIdsEndingIn(endings), ...blocked])];
}

/** Gives each row the shortest ending that no other thread has. */
export function addShortIds(inbox: Inbox, rows: Row[]): void {
  const alike = Map.groupBy(idsEndingIn(inbox, rows.map(({ thread_id }) => endOf(thread_id))), endOf);
  for (const row of rows) {
    const id = row.thread_id;
    const others = alike.get(endOf(id))?.filter((other) => other !== id) ?? [];
    let length = SHORTEST;
    while (length < id.length && others.some((other) => other.endsWith(id.slice(-length)))) length++;
    row.short_id = id.slice(-length).toLowerCase();
  }
}

/** The thread with that id, that message, or that short id in any letter case. */
export function findByShortId(inbox: Inbox, given: string): ThreadState {
  const { index } = inbox;
  const known = index.thread(given)?.id ?? (index.post(given) ?? index.turnLine(given))?.threadId;
  if (known || given.length < SHORTEST) return findThread(inbox, known ?? given);
  inbox.history.indexer.refreshAll("logs");
  const [id = given, ...others] = idsEndingIn(inbox, [
    given.toUpperCase().replace(/^[A-Z]+_/, (prefix) => prefix.toLowerCase()),
  ]);
  if (others.length) {
    throw invalid("id", `More than one thread's id ends in "${given}". "inbox list" has longer ones.`);
  }
  return findThread(inbox, id);
}
