/** The claims of a running Inbox, and where those of a reply begin. */
import type { Inbox } from "../inbox.ts";
import { ClaimKeeper } from "./claim_keeper.ts";
import { deliveriesOf } from "./delivery.ts";

const keepers = new WeakMap<Inbox, ClaimKeeper>();

export function claimsOf(inbox: Inbox): ClaimKeeper {
  return keepers.getOrInsertComputed(inbox, () => new ClaimKeeper(inbox.dir, inbox.watch, inbox.log));
}

/**
 * Opens the claims of each reply that this server writes, before any wait or courier hears of it. A reply that turns up in a
 * log in any other way gets none, since nothing shows that it has not been delivered.
 */
export function followReplies(inbox: Inbox): void {
  const { index, history: { listener } } = inbox;
  const { changed } = listener;
  listener.changed = (threadId, sessions) => {
    const written = threadId && sessions?.length ? index.replies(threadId, index.highestSeq() - 1) : [];
    for (const delivery of written.flatMap((reply) => deliveriesOf(inbox, reply))) {
      claimsOf(inbox).open(delivery, "pending");
    }
    changed(threadId, sessions);
  };
}
