/** The one place where a delivery changes. Each change is a step of core/delivery/machine.ts. */
import type { Report } from "../../core/connection.ts";
import { type Step, transition } from "../../core/delivery/machine.ts";
import { hasCode } from "../../core/errors.ts";
import type { DeliveryFacts, ReplyState } from "../../core/thread/state.ts";
import type { Agent } from "../../core/wire.ts";
import type { Inbox } from "../inbox.ts";
import { attemptOf, deliveriesOf, type Delivery, deliveryId, findDeliveries } from "./delivery.ts";
import type { Hold } from "./holds.ts";

function save(inbox: Inbox, reply: ReplyState, facts: DeliveryFacts): void {
  const { addressee, to, state, attempt, chosen, now } = facts;
  const id = deliveryId(reply.id, facts);
  const record = {
    thread_id: reply.threadId,
    reply_id: reply.id,
    addressee,
    to,
    state,
    attempt,
    chosen: chosen || undefined,
    now,
  };
  inbox.history.append({ kind: "delivery", id, record });
  if (inbox.unsavedDeliveries.delete(id)) inbox.watch.changed([to.session]);
}

/** The delivery after a step, unless the step cannot be taken or leaves nothing to store. */
function after(inbox: Inbox, delivery: Delivery, step: Step): DeliveryFacts | undefined {
  const { to: state, again } = transition(delivery.state, step) ?? {};
  if (!state || state === "in_flight" || (state === delivery.facts.state && !again)) return undefined;
  const reply = inbox.index.post(delivery.reply_id);
  const attempts = deliveriesOf(inbox, reply?.kind === "reply" ? reply : delivery.reply).map(({ attempt }) =>
    attempt
  );
  const attempt = again ? Math.max(...attempts) + 1 : delivery.attempt;
  return { ...delivery.facts, state, attempt, at: new Date().toISOString() };
}

/** Opens the claim of the attempt that these facts begin. */
function begin(
  inbox: Inbox,
  { reply_id }: Delivery,
  facts: DeliveryFacts,
  { isNew }: { isNew: boolean },
): void {
  inbox.claims.open(
    { session: facts.to.session, reply_id, attempt: facts.attempt },
    isNew ? "pending" : "repeat",
  );
}

/** Takes the step `take`. Returns false if the delivery was not pending. */
export function take({ holds }: Inbox, delivery: Delivery, hold: Hold): boolean {
  const isFree = transition(delivery.state, "take") !== undefined;
  if (isFree) holds.set(attemptOf(delivery), hold);
  return isFree;
}

/**
 * Records a step that has already happened in a session. If the disk is full, the step is kept in memory until there is
 * room, and the result is false. For a `retract`, `taken` says whether the result had handed the reply over as new.
 */
export function record(inbox: Inbox, delivery: Delivery, step: Step, taken = true): boolean {
  const { reply } = delivery;
  const id = deliveryId(reply.id, delivery.facts);
  const facts = after(inbox, delivery, step);
  if (facts && step === "retract") begin(inbox, delivery, facts, { isNew: taken });
  try {
    if (facts) save(inbox, reply, facts);
  } catch (error) {
    if (!facts || !hasCode(error, "write_failed")) throw error;
    inbox.log(`failed to record a delivery, and will try again: ${error.message}`);
    inbox.unsavedDeliveries.set(id, { reply, facts });
  } finally {
    inbox.holds.end(delivery);
  }
  return !inbox.unsavedDeliveries.has(id);
}

/** Records what a shim reports of one attempt. Returns whether the report is safely on disk. */
export function report(inbox: Inbox, { step, taken, ...attempt }: Report, from: object): boolean {
  // Only the connection that took a delivery can release it. A release from any other just means that a claim is free.
  if (step === "release" && inbox.holds.get(attempt)?.owner !== from) {
    inbox.watch.changed([attempt.session]);
    return true;
  }
  const deliveries = findDeliveries(inbox, attempt.session, attempt.reply_id);
  const saved = deliveries.filter((each) => each.attempt === attempt.attempt).map((each) =>
    record(inbox, each, step, taken)
  );
  if (!saved.length) inbox.holds.end(attempt);
  return saved.every(Boolean);
}

/** Writes what a full disk kept from being written. It throws while the disk is still full. */
export function saveUnsaved(inbox: Inbox): void {
  for (const [id, { reply, facts }] of inbox.unsavedDeliveries) {
    if (inbox.index.post(reply.id)) save(inbox, reply, facts);
    else inbox.unsavedDeliveries.delete(id);
  }
}

/** A session that names a reply's id has it, even where its host could not say so. */
export function confirmNamed(inbox: Inbox, session: string, postId: string): void {
  for (const delivery of findDeliveries(inbox, session, postId)) {
    if (delivery.state === "queued" || delivery.state === "unconfirmed") record(inbox, delivery, "confirm");
  }
}

export function resend(inbox: Inbox, reply: ReplyState): void {
  for (const delivery of deliveriesOf(inbox, reply)) {
    const facts = after(inbox, delivery, "resend");
    if (!facts) continue;
    begin(inbox, delivery, facts, { isNew: true });
    save(inbox, reply, facts);
  }
}

/** Marks a reply's pending deliveries for the running turn. */
export function hurry(inbox: Inbox, reply: ReplyState): void {
  for (const { facts } of deliveriesOf(inbox, reply)) {
    if (facts.state === "pending" && !facts.now) save(inbox, reply, { ...facts, now: true });
  }
}

/** The step `take_over`. The old claim is spent first, so that the session which seems gone cannot hand it over as well. */
export function passOn(inbox: Inbox, delivery: Delivery, heir: Agent, { chosen }: { chosen: boolean }): void {
  const facts = after(inbox, delivery, "take_over");
  const claim = facts && inbox.claims.spend(delivery);
  if (!facts || claim === "locked") return;
  const passed = { ...facts, to: heir, chosen };
  begin(inbox, delivery, passed, { isNew: claim === "pending" });
  save(inbox, delivery.reply, passed);
}
