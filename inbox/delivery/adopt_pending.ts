import type { Inbox } from "../inbox.ts";
import { deliveriesTo } from "./delivery.ts";

/** An earlier release opened no claims, so without this the replies that it left pending would be taken for restored ones. */
export function adoptPending(inbox: Inbox): void {
  for (const session of inbox.index.sessionsOwed()) {
    for (const delivery of deliveriesTo(inbox, session, inbox.index.owedTo(session))) {
      if (delivery.state === "pending") inbox.claims.open(delivery, "pending");
    }
  }
}
