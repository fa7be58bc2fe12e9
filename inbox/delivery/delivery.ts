/** A delivery as it stands now: what the index has, and what the server knows beyond that. */
import type { Attempt, DeliveryState } from "../../core/delivery/machine.ts";
import type { Records } from "../../core/thread/records.ts";
import type { DeliveryFacts, ReplyState } from "../../core/thread/state.ts";
import type { Inbox } from "../inbox.ts";

export interface Delivery extends Attempt {
  reply: ReplyState;
  facts: DeliveryFacts;
  state: DeliveryState;
}

/** The id of a delivery's lines. */
export function deliveryId(replyId: string, { addressee }: DeliveryFacts): string {
  return `${replyId}/${addressee}`;
}

export function attemptOf({ session, reply_id, attempt }: Attempt): Attempt {
  return { session, reply_id, attempt };
}

export function deliveriesOf({ holds, unsavedDeliveries }: Inbox, reply: ReplyState): Delivery[] {
  return reply.deliveries.map((stored) => {
    const facts = unsavedDeliveries.get(deliveryId(reply.id, stored))?.facts ?? stored;
    const attempt = { session: facts.to.session, reply_id: reply.id, attempt: facts.attempt };
    const isHeld = facts.state === "pending" && holds.get(attempt)?.owner;
    return { ...attempt, reply, facts, state: isHeld ? "in_flight" : facts.state };
  });
}

/** A session has two deliveries of one reply when it asked, and took over from another that asked too. */
export function deliveriesTo(inbox: Inbox, session: string, replies: ReplyState[]): Delivery[] {
  return replies.flatMap((reply) => deliveriesOf(inbox, reply)).filter((each) => each.session === session);
}

/** A session's deliveries of one post. The list is empty if the post is no reply, is for others, or was deleted. */
export function findDeliveries(inbox: Inbox, session: string, postId: string): Delivery[] {
  const post = inbox.index.post(postId);
  return post?.kind === "reply" ? deliveriesTo(inbox, session, [post]) : [];
}

/** The deliveries that can go now. A blocked one holds back the later ones of its thread, to keep their order. */
export function inTurn(deliveries: Delivery[], isFree: (delivery: Delivery) => boolean): Delivery[] {
  const blocked = new Set<string>();
  return deliveries.filter((delivery) => {
    const { threadId } = delivery.reply;
    if (!blocked.has(threadId) && !isFree(delivery)) blocked.add(threadId);
    return !blocked.has(threadId);
  });
}

/** Whether a delivery carries its reply's words and files. That stays so when another session takes it over. */
export function hasWords({ words_to }: Records["reply"], { addressee }: DeliveryFacts): boolean {
  return words_to?.includes(addressee) ?? true;
}
