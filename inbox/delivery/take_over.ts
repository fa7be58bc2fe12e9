/** What becomes of the replies that are owed to a session that has gone. */
import { STEP_TO, transition } from "../../core/delivery/machine.ts";
import { messageOf } from "../../core/errors.ts";
import type { ThreadState } from "../../core/thread/state.ts";
import type { Agent } from "../../core/wire.ts";
import type { Inbox } from "../inbox.ts";
import { authorOf, threadOf } from "../threads/find.ts";
import { deliveriesOf, deliveriesTo, type Delivery } from "./delivery.ts";
import { passOn, record } from "./steps.ts";

/**
 * A thread's heir gets the replies of sessions that have gone. It is the session that the person chose, or else the one that
 * posted last, if still present.
 */
function heirOf(inbox: Inbox, { heir, lastMessage: { id, session } }: ThreadState): Agent | undefined {
  const { presence } = inbox;
  if (heir && !presence.isGone(heir.to.session)) return heir.to;
  return presence.isGone(session) || presence.takesOwnOnly(session) ? undefined : authorOf(inbox, id);
}

/** Who gets a new reply that is meant for an asker. */
export function addresseeFor(inbox: Inbox, thread: ThreadState, asker: Agent): Agent {
  const [{ presence }, { heir }] = [inbox, thread];
  // A session that the person has already replaced gets no grace after a start.
  const isAway = heir?.from === asker.session
    ? !presence.isHere(asker.session)
    : presence.isGone(asker.session);
  const addressee = isAway && (heirOf(inbox, thread) ?? heir?.to);
  return addressee && addressee.session !== asker.session ? addressee : asker;
}

/** What a thread owes to sessions that have gone, unless the heir takes only its own replies. */
function owedToGone(inbox: Inbox, threadId: string, heir: string): Delivery[] {
  const { index, presence } = inbox;
  if (presence.takesOwnOnly(heir)) return [];
  return index.owedIn(threadId).flatMap((reply) => deliveriesOf(inbox, reply)).filter((each) =>
    presence.isGone(each.session) && transition(each.state, "take_over")
  );
}

/** The deliveries that an heir may take over. One with a locked claim is left alone, since its shim is only paused. */
export function orphans(inbox: Inbox, threadId: string, heir: string): Delivery[] {
  return owedToGone(inbox, threadId, heir).filter((each) => inbox.claims.peek(each) !== "locked");
}

/** Runs a take-over that no caller waits for. If it fails, the reply stays undelivered until the heir posts or waits. */
function unattended(inbox: Inbox, work: () => void): void {
  try {
    work();
  } catch (error) {
    inbox.log(`failed to take a reply over: ${messageOf(error)}`);
  }
}

/** A shim can end between a hand-over and its report. Its claim then says what it would have reported. */
function recordClaim(inbox: Inbox, delivery: Delivery): void {
  const state = inbox.claims.peek(delivery);
  if (state === "delivered" || state === "queued" || state === "unconfirmed") {
    record(inbox, delivery, STEP_TO[state]);
  }
}

/**
 * Gives the heir the replies that a thread owes to sessions which have gone, or only the one that the person chose. Returns whether there
 * were any. Without `replyId`, the heir also gets a reply that a paused shim has claimed, if that shim dies first.
 */
export function takeOver(inbox: Inbox, threadId: string, heir: Agent, replyId?: string): boolean {
  const found = (): Delivery[] =>
    orphans(inbox, threadId, heir.session).filter(({ reply_id }) => reply_id === (replyId ?? reply_id));
  for (const delivery of found()) recordClaim(inbox, delivery);
  const passed = found();
  for (const delivery of passed) passOn(inbox, delivery, heir, { chosen: replyId !== undefined });
  for (const delivery of replyId ? [] : owedToGone(inbox, threadId, heir.session)) {
    inbox.claims.whenFree(delivery, () => {
      if (!inbox.presence.isGone(heir.session)) unattended(inbox, () => takeOver(inbox, threadId, heir));
    });
  }
  return passed.length > 0;
}

/**
 * Runs when a session's grace period ends. Until then its replies were still addressed to it, so they now pass to
 * whichever session has been active in their thread since it left.
 */
function settleGone(inbox: Inbox, session: string, awaySince: number): void {
  const owed = inbox.index.owedTo(session);
  for (const delivery of deliveriesTo(inbox, session, owed)) recordClaim(inbox, delivery);
  for (const reply of new Map(owed.map((each) => [each.threadId, each])).values()) {
    const thread = threadOf(inbox, reply);
    const heir = thread.lastSeq > awaySince && heirOf(inbox, thread);
    if (heir) takeOver(inbox, thread.id, heir);
  }
}

export function followDepartures(inbox: Inbox): void {
  const { presence, index } = inbox;
  const started = presence.lastSeq();
  presence.onGone = (session, awaySince) =>
    unattended(inbox, () => {
      for (const each of session ? [session] : index.sessionsOwed()) {
        if (presence.isGone(each)) settleGone(inbox, each, awaySince(each) ?? started);
      }
    });
}
