/** What the person is told of a delivery. */
import type { DeliveryStatus, ShownDelivery } from "../wire.ts";
import type { DeliveryState } from "./machine.ts";

/** How a reply can get to a session: by a wake or an open wait, only once it asks, or not at all. */
export type Reach = "reachable" | "must_ask" | "gone";

export function deliveryStatus(state: DeliveryState, reach: Reach): DeliveryStatus {
  if (state === "in_flight") return "turn";
  return state === "pending"
    ? ({ reachable: "turn", must_ask: "no_wake", gone: "gone" } as const)[reach]
    : state;
}

/** The statuses whose text is followed by the line that the person can paste to hand the thread to an agent. */
export const NEEDS_TAKE_OVER: readonly DeliveryStatus[] = ["gone", "no_wake"];

export function deliveryText({ status, to: { name }, fault, now, blocked }: ShownDelivery): string {
  const waiting = now
    ? `Sent into ${name}'s running turn, which takes it after its current step`
    : `Waiting for ${name}'s turn to end`;
  return {
    delivered: `Delivered to ${name}`,
    turn: `${waiting}${blocked ? ". It is stuck at a prompt" : ""}`,
    queued: `Queued in ${name}, which runs it when the session is idle`,
    no_wake: `${name} cannot be woken. ${fault ? `${fault} ` : ""}` +
      "It gets this when it next checks the Inbox, or when you paste this into it:",
    gone: `${name}'s session has gone. Resume it, or paste this into any agent:`,
    unconfirmed: `Not confirmed: ${name} may or may not have this`,
  }[status];
}
