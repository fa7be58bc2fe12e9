import type { Delivery, DeliveryStatus } from "../wire.ts";

/** The statuses whose text leads up to the line that hands the thread to an agent. */
export const NEEDS_TAKE_OVER: readonly DeliveryStatus[] = ["gone", "no_wake"];

/** What the person is told of a reply on its way to one agent. */
export function deliveryText({ status, to: { name } }: Delivery): string {
  return {
    delivered: `Delivered to ${name}`,
    turn: `Waiting for ${name}'s turn to end`,
    queued: `Queued in ${name}, which runs it when the session is idle`,
    no_wake:
      `${name} cannot be woken. It gets this when it next checks the Inbox, or when you paste this into it:`,
    gone: `${name}'s session has gone. Resume it, or paste this into any agent:`,
    unconfirmed: `Not confirmed: ${name} may or may not have this`,
  }[status];
}
