/** What an adapter and its shim say to each other, beside the MCP requests that the shim serves. */

/**
 * The notification `session/event`. `start`: this process opened the session. `input`: the person typed
 * into it. `busy` and `idle`: a turn began or ended. `end`: this process left it.
 */
export type SessionEvent = "start" | "input" | "busy" | "idle" | "end";

/** The shim's requests `wake/put` and `wake/find` have this as their params. */
export interface SessionWake {
  session: string;
  reply_id: string;
  attempt: number;
  text: string;
}

/**
 * What became of a put. With `busy` and `dropped` the host certainly does not have the text: the first
 * is tried again soon, the second once the person has used the session again.
 */
export const PUT_OUTCOMES = ["delivered", "queued", "busy", "dropped"] as const;
export type PutOutcome = (typeof PUT_OUTCOMES)[number];

/** What a shim needs of a host. Undefined means that the host cannot tell. */
export interface WakeHost {
  /** Puts the text in as a user message, and resolves on the host's own word. */
  put(wake: SessionWake): Promise<PutOutcome | undefined>;
  /** Whether the session's transcript holds the reply as a user message. */
  find(wake: SessionWake): Promise<boolean | undefined>;
}
