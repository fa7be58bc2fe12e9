/** The states of one reply on its way to one session, and every step between them. docs/reference/delivery.md draws this. */

/** The states that a log stores. */
export type StoredState = "pending" | "delivered" | "queued" | "unconfirmed";

/** `in_flight` lasts while a process is handing the reply over. A hold or a claim says so, and no log does. */
export type DeliveryState = StoredState | "in_flight";

interface Transition {
  from: readonly DeliveryState[];
  to: DeliveryState;
  /** It starts a new attempt, which has a claim of its own and ignores reports of the old one. */
  again?: true;
}

export const STEPS = {
  /** A wait or a courier gets the reply, and no other can. */
  take: { from: ["pending"], to: "in_flight" },
  /** It is certain that the session did not get it. */
  release: { from: ["in_flight"], to: "pending" },
  /** The session has it. */
  confirm: { from: ["pending", "in_flight", "queued", "unconfirmed"], to: "delivered" },
  /** The host took it to run later, and will not say when it has. */
  queue: { from: ["pending", "in_flight", "unconfirmed"], to: "queued" },
  /** It was handed over, and the host cannot say whether it went in. */
  lose: { from: ["pending", "in_flight"], to: "unconfirmed" },
  /** The client had cancelled the call that returned it, and so threw the result away. */
  retract: { from: ["delivered"], to: "pending", again: true },
  /** The person asks for another wake. */
  resend: { from: ["queued", "unconfirmed"], to: "pending", again: true },
  /** Its session has gone, and another one continues the thread. */
  take_over: { from: ["pending", "unconfirmed"], to: "pending", again: true },
} as const satisfies Record<string, Transition>;

export type Step = keyof typeof STEPS;

/** The steps that a shim reports. The others are the server's. */
export const REPORTED_STEPS = ["release", "confirm", "queue", "lose", "retract"] as const;
export type ReportedStep = (typeof REPORTED_STEPS)[number];

/** The step that ends a hand-over in each state. */
export const STEP_TO = {
  pending: "release",
  delivered: "confirm",
  queued: "queue",
  unconfirmed: "lose",
} as const satisfies Record<StoredState, ReportedStep>;

/** Where a step leads, or undefined when it cannot be taken from that state. */
export function transition(state: DeliveryState, step: Step): Transition | undefined {
  const found: Transition = STEPS[step];
  return found.from.includes(state) ? found : undefined;
}

/** Whether a reply is still owed to its session, so that a wait returns it. */
export function isOwed(state: DeliveryState): boolean {
  return state !== "delivered" && state !== "queued";
}

/** One try at giving one reply to one session. A claim is for exactly one. */
export interface Attempt {
  session: string;
  reply_id: string;
  attempt: number;
}

export function attemptKey({ session, reply_id, attempt }: Attempt): string {
  return `${reply_id} ${attempt} ${session}`;
}
