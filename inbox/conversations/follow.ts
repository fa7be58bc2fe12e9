/** Keeps conversations in step with their live sessions: their facts, and the turns of hosts that have died. */
import { messageOf } from "../../core/errors.ts";
import { sessionOf } from "../../core/thread/state.ts";
import type { Inbox } from "../inbox.ts";
import { GRACE } from "../sessions/presence.ts";
import { conversationOf } from "./facts.ts";
import { storeFacts } from "./store_facts.ts";
import { cutOffTurn } from "./store_turn.ts";

/** A title often comes after the turn that it is about. If it cannot be stored now, the next turn brings it again. */
export function followFacts(inbox: Inbox, session: string): void {
  const said = inbox.live.latest(session);
  try {
    if (said && inbox.index.folderOf(conversationOf(session))) storeFacts(inbox, said);
  } catch (error) {
    inbox.log(`failed to store a conversation's facts: ${messageOf(error)}`);
  }
}

/** A process has left the session. Its turn is cut off unless one is back at work within `grace`. */
export function followLeaving(inbox: Inbox, session: string, grace: number): void {
  inbox.pendingWrites.addLater(grace, session, () => cutOffTurn(inbox, session));
}

/** Cuts off the turns of the sessions that do not come back after a start. */
export function followStart(inbox: Inbox): void {
  for (const thread of inbox.index.runningThreads()) followLeaving(inbox, sessionOf(thread), GRACE.start);
}
