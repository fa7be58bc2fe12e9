/** Which session has which reply. A delivery is recorded on evidence only. */
import {
  type DeliveryFacts,
  isUndelivered,
  type ReplyState,
  type ThreadState,
} from "../../core/thread/state.ts";
import type { Agent, DeliveryState } from "../../core/wire.ts";
import type { Inbox } from "../inbox.ts";

export function agentOf({ session, name, host }: Agent): Agent {
  return { session, name, host };
}

function record(
  { history }: Inbox,
  reply: ReplyState,
  { addressee, to, state, attempt }: DeliveryFacts,
): void {
  history.append({
    kind: "delivery",
    id: `${reply.id}/${addressee}`,
    record: { thread_id: reply.threadId, reply_id: reply.id, addressee, to, state, attempt },
  });
}

/** The deliveries of a reply to a session: none when it is for others, or was deleted. */
export function deliveriesOf({ index }: Inbox, replyId: string, session: string): DeliveryFacts[] {
  const reply = index.post(replyId);
  return reply?.kind === "reply" ? reply.deliveries.filter(({ to }) => to.session === session) : [];
}

/** Records what became of a reply in a session. */
export function setDelivery(inbox: Inbox, replyId: string, session: string, state: DeliveryState): void {
  const reply = inbox.history.post(replyId);
  if (reply?.kind !== "reply") return;
  for (const delivery of deliveriesOf(inbox, replyId, session)) {
    // `pending` takes back a confirmation whose call turned out to be cancelled.
    const outranked = delivery.state === "delivered" && state !== "pending";
    if (delivery.state !== state && !outranked) record(inbox, reply, { ...delivery, state });
  }
}

/** The person asks for another wake of a reply whose last one was never confirmed. */
export function resend(inbox: Inbox, reply: ReplyState): void {
  for (const delivery of reply.deliveries) {
    if (delivery.state !== "unconfirmed" && delivery.state !== "queued") continue;
    record(inbox, reply, { ...delivery, state: "pending", attempt: delivery.attempt + 1 });
  }
}

/** Gives an agent the thread's undelivered replies whose sessions have gone. */
export function takeOver(inbox: Inbox, thread: ThreadState, agent: Agent): void {
  for (const reply of thread.undelivered ? inbox.index.owedIn(thread.id) : []) {
    for (const delivery of reply.deliveries.filter(isUndelivered)) {
      if (delivery.to.session === agent.session || !inbox.presence.isGone(delivery.to.session)) continue;
      const [{ state = "pending", attempt = delivery.attempt } = {}] = deliveriesOf(
        inbox,
        reply.id,
        agent.session,
      );
      record(inbox, reply, { ...delivery, to: agentOf(agent), state, attempt });
    }
  }
}
