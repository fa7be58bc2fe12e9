import type { Inbox } from "../inbox.ts";
import { deliveriesTo } from "./delivery.ts";

/** Opens claims for the replies that version 0.1 left pending. A reply with no claim would be marked as a repeat. */
export function adoptPending(inbox: Inbox): void {
  for (const session of inbox.index.sessionsOwed()) {
    for (const delivery of deliveriesTo(inbox, session, inbox.index.owedTo(session))) {
      if (delivery.state === "pending") inbox.claims.open(delivery, "pending");
    }
  }
}
