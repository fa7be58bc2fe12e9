/** Which reply a shim may put into its session. A reply goes by a wake or by a wait, never by both. */
import { wakeText } from "../../core/reply_text.ts";
import type { Wake } from "../../core/wire.ts";
import { type Attempt, isClaimed, pruneClaims } from "../../store/claim.ts";
import { deliveriesOf } from "./deliveries.ts";
import { pruneLeases } from "../../store/lease.ts";
import type { Store } from "../../store/history/history.ts";
import type { Addressed, ReplyEntry } from "../../core/thread/state.ts";

function isDue({ presence }: Store, { state, to, reply }: Addressed): boolean {
  return state === "pending" && !presence.withholds(to.session, reply);
}

/** The oldest reply that is due to a session. */
export function nextWake(store: Store, session: string): Addressed | undefined {
  return store.catalog.addressees.owed(session).find((delivery) => isDue(store, delivery));
}

export function wakeView(store: Store, { reply, attempt }: Addressed): Wake {
  const { body } = store.read(reply).record;
  return {
    reply_id: reply.id,
    attempt,
    text: wakeText({ id: reply.id, subject: reply.thread.subject, body }),
  };
}

/** A shim asks this while it holds the claim, so no wait can take the reply after a yes. */
export function isStillDue(store: Store, { session, reply_id, attempt }: Attempt): boolean {
  return deliveriesOf(store, reply_id, session).some((each) =>
    each.attempt === attempt && isDue(store, each)
  );
}

/** True while a shim is putting the reply into the session. */
export function isOnItsWay(store: Store, reply: ReplyEntry, session: string): boolean {
  return deliveriesOf(store, reply.id, session).some(({ state, attempt }) =>
    state === "pending" && isClaimed(store.dir, { session, reply_id: reply.id, attempt })
  );
}

/** Removes the leases and claims that no shim needs. */
export function pruneWakes(store: Store, now: number): void {
  pruneLeases(store.dir, now);
  pruneClaims(store.dir, (replyId) => {
    const reply = store.catalog.findPost(replyId);
    return reply?.kind === "reply" && reply.deliveries.some(({ state }) => state === "pending");
  });
}
