/** What a shim and the server say to each other on their one connection: JSON-RPC, one message a line. */
import type { Attempt, ReportedStep } from "./delivery/machine.ts";
import type { SessionReport, ShimMethods } from "./sessions/report.ts";
import type { ShimFacts, ToolResult } from "./tools/call.ts";
import type { Answer, Share } from "./wire.ts";

/**
 * A connection begins with a greeting: the shim sends a line with a UUID, a mark and its proof, and the server one with its signature.
 * These are their lengths in bytes, and how many milliseconds each side waits for the other's. The mark says whether the shim is of
 * the server's version or of an earlier one, which is turned away. No release may change this, since every release has to read it.
 */
export const GREETING = {
  fromShim: 36 + 1 + 64 + 1,
  marks: { current: "!", outdated: " " },
  fromServer: 128 + 1,
  timeout: 2_000,
} as const;

/** What a process can do for a session that it has open. */
export interface Membership {
  /** It can put a reply into the session. */
  wakes: boolean;
  /** It is a script, which takes only the replies to its own message. */
  ownOnly?: boolean;
  /** Why it cannot wake the session just now. */
  fault?: string;
}

/** A reply in a tool's result. `taken` is false for one that is marked as a repeat, which needs no claim. */
export interface Handed extends Attempt {
  taken: boolean;
}

export interface Report extends Attempt {
  step: ReportedStep;
  /** For a `retract`: whether the cancelled result had handed the reply over as new. */
  taken?: boolean;
}

/** A reply as a courier puts it into a session. */
export interface Wake {
  reply_id: string;
  attempt: number;
  text: string;
  /** The session gets another part of the same reply, so the id in its transcript does not show that it has this one. */
  sharesId?: boolean;
}

export interface SentInThread {
  /** Each agent's message, with the answers that its questions have been sent. */
  messages: { message_id: string; session: string; answers: Answer[] }[];
  /** The replies to the session that asks, each with only what is for that session. */
  replies: (Share & { message_id: string })[];
}

/** The methods that a shim calls, each with its params and its result. Those with no result are notifications. */
export interface ServerMethods {
  call: [{ name: string; input: Record<string, unknown>; facts: ShimFacts }, Called];
  /** Sent again whenever the membership changes. */
  join: [{ session: string } & Membership, void];
  /**
   * Sent again whenever any of it changes, and answered once it is listed. It holds until the session is left, or the connection
   * ends. `clock` is when it was sent, by the clock of its `began`.
   */
  describe: [{ report: SessionReport; clock: number }, null];
  leave: [{ session: string }, void];
  /** The courier holds these claims. It gets the wakes that are still due. */
  take: [{ attempts: Attempt[] }, Wake[]];
  /** The caller cannot write to claims, so the server spends these for it. True if nobody had had any of them. */
  spend: [{ attempts: Attempt[] }, boolean];
  /** `saved` is false while the server's disk is full, and it only remembers. */
  report: [Report, { saved: boolean }];
  /** For a script, which needs a reply's parts and not its text. Reading them delivers nothing. */
  sent: [{ thread_id: string; session: string }, SentInThread];
  log: [{ text: string }, void];
}

/** The methods that the server calls on a shim. */
export interface ConnectedShim extends ShimMethods {
  due: [Due, void];
}

export interface Called {
  result: ToolResult;
  handed: Handed[];
}

/** The server's notification `due`, sent to a session's couriers whenever it changes. */
export interface Due {
  session: string;
  /** Oldest first. */
  attempts: Attempt[];
  /** Another process can wake the session too, so the lease has to be kept up. */
  shared: boolean;
  /** The person wants one of them in the running turn. */
  now?: boolean;
}
