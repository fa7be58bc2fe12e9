/** A tool's result gives replies to its caller. How that gets confirmed depends on the way that the call came. */
import type { Handed } from "../../core/connection.ts";
import type { Inbox } from "../inbox.ts";
import { attemptOf, deliveriesTo, type Delivery } from "./delivery.ts";
import { record, take } from "./steps.ts";

/** In milliseconds: how long a caller with no connection has to confirm, and an agent to ask for the next page. */
const PATIENCE = { confirmation: 5_000, page: 60_000 };

export type Way =
  /** A shim, which reports on that connection. */
  | { kind: "connection"; owner: object }
  /** A client of `/mcp`, which confirms with the cursor of its next wait. */
  | { kind: "direct" };

/** True while some process is handing it over, also one that this server has not heard from. */
export function isInFlight(inbox: Inbox, delivery: Delivery): boolean {
  return delivery.state === "in_flight" ||
    (delivery.state === "pending" && inbox.claims.peek(delivery) === "locked");
}

/** Whether somebody has had the reply, or may have. The log alone cannot say: it lags after a crash, and after a restore. */
export function isRepeat(inbox: Inbox, delivery: Delivery): boolean {
  return delivery.state !== "pending" || inbox.claims.peek(delivery) !== "pending";
}

/** Records that a tool's result holds these replies in full. Returns the ones that the caller has to confirm. */
export function handOver(inbox: Inbox, way: Way, deliveries: Delivery[]): Handed[] {
  return deliveries.filter((each) => each.state !== "delivered" && !isInFlight(inbox, each)).map(
    (delivery) => {
      const { session, reply } = delivery;
      const taken = !isRepeat(inbox, delivery);
      for (const wait of inbox.presence.waits(session)) wait.passed.add(reply.seq);
      if (way.kind === "direct") {
        inbox.returnedToDirect.set(`${reply.id} ${session}`, true);
        inbox.claims.spend(delivery);
      }
      take(
        inbox,
        delivery,
        way.kind === "connection" ? { owner: way.owner } : { lasts: PATIENCE.confirmation },
      );
      return { ...attemptOf(delivery), taken };
    },
  );
}

/**
 * Records that a result holds only a page of these replies. They stay undelivered, with no wake while the agent reads
 * on.
 */
export function handOverPage({ holds }: Inbox, deliveries: Delivery[]): void {
  for (const delivery of deliveries) {
    if (delivery.state === "pending") {
      holds.set(attemptOf(delivery), { lasts: PATIENCE.page });
    }
  }
}

/** A direct caller passes back a result's cursor, which is the seq of its newest reply. That confirms the whole result. */
export function confirmCursor(inbox: Inbox, session: string, cursor: number): void {
  const owed = deliveriesTo(inbox, session, inbox.index.owedTo(session));
  const newest = owed.find(({ reply }) => reply.seq === cursor)?.reply;
  for (const delivery of newest ? owed.filter(({ reply }) => reply.seq <= cursor) : []) {
    // A restart forgets what the result held, so the replies of the same thread are taken to have been in it.
    const wasReturned = inbox.returnedToDirect.has(`${delivery.reply_id} ${session}`);
    if (wasReturned || delivery.reply.threadId === newest?.threadId) record(inbox, delivery, "confirm");
  }
}
