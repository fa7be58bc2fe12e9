/** Which session has which reply. A delivery is recorded on evidence only. */
import type { Agent, DeliveryState } from "../../core/wire.ts";
import type { Store } from "../../store/history/history.ts";
import type { Addressed, ReplyEntry, ThreadState } from "../../core/thread/state.ts";

export function agentOf({ session, name, host }: Agent): Agent {
  return { session, name, host };
}

function record(
  store: Store,
  delivery: Addressed,
  change: Partial<Pick<Addressed, "to" | "state" | "attempt">>,
): void {
  const { reply, addressee, to, state, attempt } = { ...delivery, ...change };
  store.commit(reply.log, "delivery", `${reply.id}/${addressee}`, {
    thread_id: reply.thread.id,
    reply_id: reply.id,
    addressee,
    to,
    state,
    attempt,
  });
}

/** The deliveries of a reply to a session: none when it is for others, or was deleted. */
export function deliveriesOf(store: Store, replyId: string, session: string): Addressed[] {
  const reply = store.catalog.findPost(replyId);
  return reply?.kind === "reply" ? reply.deliveries.filter(({ to }) => to.session === session) : [];
}

/** Records what became of a reply in a session. */
export function setDelivery(store: Store, replyId: string, session: string, state: DeliveryState): void {
  for (const delivery of deliveriesOf(store, replyId, session)) {
    // `pending` takes back a confirmation whose call turned out to be cancelled.
    const outranked = delivery.state === "delivered" && state !== "pending";
    if (delivery.state !== state && !outranked) record(store, delivery, { state });
  }
}

/** The person asks for another wake of a reply whose last one was never confirmed. */
export function resend(store: Store, reply: ReplyEntry): void {
  for (const delivery of reply.deliveries) {
    if (delivery.state !== "unconfirmed" && delivery.state !== "queued") continue;
    record(store, delivery, { state: "pending", attempt: delivery.attempt + 1 });
  }
}

/** Gives an agent the thread's undelivered replies whose sessions have gone. */
export function takeOver(store: Store, thread: ThreadState, agent: Agent): void {
  for (const delivery of thread.owed) {
    if (delivery.to.session === agent.session || !store.presence.isGone(delivery.to.session)) continue;
    const [own] = deliveriesOf(store, delivery.reply.id, agent.session);
    record(store, delivery, {
      to: agentOf(agent),
      state: own?.state ?? "pending",
      attempt: own?.attempt ?? delivery.attempt,
    });
  }
}
