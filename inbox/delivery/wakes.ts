/** Which replies a courier may put into its session. A reply goes by a wake or by a wait, never by both. */
import type { Due, Wake } from "../../core/connection.ts";
import { type Attempt, attemptKey } from "../../core/delivery/machine.ts";
import { LIMITS } from "../../core/limits.ts";
import { wakeText } from "../../core/reply_text.ts";
import { pruneClaims } from "../../store/claim.ts";
import type { Inbox } from "../inbox.ts";
import { threadOf } from "../threads/find.ts";
import { subjectForAgents } from "../threads/views.ts";
import { attemptOf, deliveriesOf, deliveriesTo, type Delivery, inTurn } from "./delivery.ts";
import { partOf } from "./part.ts";
import { take } from "./steps.ts";

/** A session's pending replies, oldest first, but for those that a tool call is bringing or will. */
function dueDeliveries(inbox: Inbox, session: string): Delivery[] {
  const { index, holds, presence } = inbox;
  const pending = deliveriesTo(inbox, session, index.owedTo(session)).filter(({ facts }) =>
    facts.state === "pending"
  );
  return inTurn(pending, (each) => !holds.get(each) && !presence.isWaiting(session, each.reply.threadId));
}

export function dueTo(inbox: Inbox, session: string): Due {
  const couriers = inbox.presence.members(session).filter(({ wakes }) => wakes);
  const due = dueDeliveries(inbox, session);
  const now = due.some(({ facts }) => facts.now) && inbox.live.latest(session)?.steers;
  return { session, attempts: due.map(attemptOf), shared: couriers.length > 1, now: now || undefined };
}

function wakeOf(inbox: Inbox, delivery: Delivery): Wake {
  const { reply, reply_id, attempt } = delivery;
  const thread = threadOf(inbox, reply);
  const isTurnShown = thread.conversation?.session === delivery.session &&
    inbox.live.latest(delivery.session)?.attended;
  const subject = subjectForAgents(inbox, thread);
  const text = wakeText({ id: reply_id, subject, body: partOf(inbox, delivery), isTurnShown });
  const sharesId = deliveriesTo(inbox, delivery.session, [reply]).length > 1;
  return { reply_id, attempt, text, sharesId: sharesId || undefined };
}

/** Takes the wakes for a courier. The courier holds their claims, so no other process can deliver them meanwhile. */
export function takeWakes(inbox: Inbox, attempts: Attempt[], owner: object): Wake[] {
  const claimed = new Set(attempts.map(attemptKey));
  const due = attempts[0] ? dueDeliveries(inbox, attempts[0].session) : [];
  const wakes: Wake[] = [];
  let size = 0;
  for (const delivery of inTurn(due, (each) => claimed.has(attemptKey(each)))) {
    const wake = wakeOf(inbox, delivery);
    // The rest go into the next turn.
    if (wakes.length && size + wake.text.length > LIMITS.textBytes) break;
    size += wake.text.length;
    take(inbox, delivery, { owner });
    wakes.push(wake);
  }
  return wakes;
}

/** Removes the claims of replies that are no longer pending, unless they were changed since a time. */
export function pruneSettledClaims(inbox: Inbox, before: number): void {
  pruneClaims(inbox.dir, before, (replyId) => {
    const reply = inbox.index.post(replyId);
    return reply?.kind === "reply" &&
      [...reply.deliveries, ...deliveriesOf(inbox, reply).map(({ facts }) => facts)].some(({ state }) =>
        state === "pending"
      );
  });
}
