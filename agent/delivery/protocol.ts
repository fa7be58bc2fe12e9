/** What a shim asks of its host. agent/sessions/protocol.ts has what the host's side tells it. */
import type { Attempt, StoredState } from "../../core/delivery/machine.ts";
import type { AnswerOutcome, DialogAnswer } from "../../core/sessions/report.ts";

/** The params of the shim's requests `wake/put` and `wake/find`. A put of several replies is named for the first. */
export interface SessionWake extends Attempt {
  text: string;
  /** Every reply in the text. */
  attempts: Attempt[];
  /** It is to go into the turn that is running. Only a session that `steers` gets such a put. */
  now?: boolean;
}

/**
 * What a host reports of a put, and the state that the delivery is then in. With `busy` and `dropped` the host
 * certainly does not have the text: the first is tried again soon, the second once the person has used the session.
 */
export const STATE_AFTER = {
  delivered: "delivered",
  queued: "queued",
  busy: "pending",
  dropped: "pending",
} as const satisfies Record<string, StoredState>;
export type PutOutcome = keyof typeof STATE_AFTER;

/** One of a host's own commands, named without its slash. */
export interface HostCommand {
  name: string;
  description?: string;
}

/** The requests that a shim makes of its adapter. */
export interface AdapterMethods {
  "wake/put": [SessionWake, { value?: PutOutcome }];
  "wake/find": [SessionWake, { value?: boolean }];
  "dialog/answer": [{ key: string; answer: DialogAnswer; expires: number }, { value: AnswerOutcome }];
  "turn/interrupt": [{ session: string; turn: string }, { value: boolean }];
  "commands/list": [{ session: string }, { value: HostCommand[] }];
  "commands/run": [{ session: string; name: string; arguments: string; expires: number }, object];
}

/** What a shim needs of a host to wake it. Undefined, or an error, means that the host cannot tell. */
export interface WakeHost {
  /** Puts the text in as a user message, and resolves on the host's own word. */
  put(wake: SessionWake): Promise<PutOutcome | undefined>;
  /** Whether the session's transcript holds the reply as a user message. */
  find(wake: SessionWake): Promise<boolean | undefined>;
}

/** The calls behind a host's controls. Each throws with a sentence for the person if the host does not do it. */
export interface HostControls {
  /** Stops a turn, named by the id of its last start. False if that turn is over. */
  interrupt(session: string, turn: string): Promise<boolean>;
  /** Only those that work with nobody at the terminal, and that change no lasting setting. */
  commands(session: string): Promise<HostCommand[]>;
  /** Resolves once the host has begun it. A command that starts a turn tells of that as typed. */
  runCommand(session: string, name: string, args: string): Promise<void>;
}

/** A host whose sessions the shim follows. */
export interface ControlledHost extends WakeHost, HostControls {
  /** Answers a dialog. After `expires`, in milliseconds since 1970, the host must not take the answer. */
  answer(key: string, answer: DialogAnswer, expires: number): Promise<AnswerOutcome>;
}
