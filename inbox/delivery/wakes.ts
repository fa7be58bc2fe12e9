/** Which reply a shim may put into its session. A reply goes by a wake or by a wait, never by both. */
import { wakeText } from "../../core/reply_text.ts";
import type { DeliveryFacts, ReplyState } from "../../core/thread/state.ts";
import type { Wake } from "../../core/wire.ts";
import { type Attempt, isClaimed, pruneClaims } from "../../store/claim.ts";
import { pruneLeases } from "../../store/lease.ts";
import type { Inbox } from "../inbox.ts";
import { threadOf } from "../threads/find.ts";
import { subjectOf } from "../threads/views.ts";

function pendingFor(session: string, { deliveries }: ReplyState): DeliveryFacts[] {
  return deliveries.filter(({ to, state }) => to.session === session && state === "pending");
}

function dueFor({ presence }: Inbox, session: string, reply: ReplyState): DeliveryFacts[] {
  return presence.withholds(session, reply) ? [] : pendingFor(session, reply);
}

/** The oldest reply that is due to a session. */
export function nextWake(inbox: Inbox, session: string): Wake | undefined {
  for (const reply of inbox.index.owedTo(session)) {
    const [due] = dueFor(inbox, session, reply);
    if (!due) continue;
    const [{ body }, subject] = [inbox.history.read(reply).record, subjectOf(inbox, threadOf(inbox, reply))];
    return { reply_id: reply.id, attempt: due.attempt, text: wakeText({ id: reply.id, subject, body }) };
  }
}

/** A shim asks this while it holds the claim, so no wait can take the reply after a yes. */
export function isStillDue(inbox: Inbox, { session, reply_id, attempt }: Attempt): boolean {
  const reply = inbox.history.post(reply_id);
  return reply?.kind === "reply" && dueFor(inbox, session, reply).some((each) => each.attempt === attempt);
}

/** True while a shim is putting the reply into the session. */
export function isOnItsWay({ dir }: Inbox, reply: ReplyState, session: string): boolean {
  return pendingFor(session, reply).some(({ attempt }) =>
    isClaimed(dir, { session, reply_id: reply.id, attempt })
  );
}

/** Removes the leases and claims that no shim needs. */
export function pruneWakes({ dir, index }: Inbox, now: number): void {
  pruneLeases(dir, now);
  pruneClaims(dir, (replyId) => {
    const reply = index.post(replyId);
    return reply?.kind === "reply" && reply.deliveries.some(({ state }) => state === "pending");
  });
}
