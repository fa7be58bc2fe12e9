/** One try at a session's wakes: claim them, find out whether the session has them already, hand them over, and report. */
import type { Wake } from "../../core/connection.ts";
import { type Attempt, attemptKey, STEP_TO, type StoredState } from "../../core/delivery/machine.ts";
import { asRepeat, joinWakes } from "../../core/reply_text.ts";
import type { Connection } from "../connection.ts";
import { Claims } from "./claims.ts";
import { type PutOutcome, type SessionWake, STATE_AFTER, type WakeHost } from "./protocol.ts";

/** The session that the wakes go to, and what it takes to reach it. */
export interface Recipient {
  dir: string;
  session: string;
  connection: Connection;
  host: WakeHost;
  isReady(): boolean;
}

export interface Result {
  /** The attempts that are no longer pending. */
  settled: Attempt[];
  /** The host's answer, if anything was put to it. */
  outcome?: PutOutcome;
}

function attemptsOf(session: string, wakes: Wake[]): Attempt[] {
  return wakes.map(({ reply_id, attempt }) => ({ session, reply_id, attempt }));
}

function together(session: string, wakes: Wake[]): SessionWake {
  const { reply_id, attempt } = wakes[0]!;
  const text = joinWakes(wakes.map(({ text }) => text));
  return { session, reply_id, attempt, text, attempts: attemptsOf(session, wakes) };
}

/** Whether the transcript has the wake, or undefined when that cannot be told. */
async function find({ session, host }: Recipient, wake: Wake): Promise<boolean | undefined> {
  const found = await host.find(together(session, [wake]));
  return found && wake.sharesId ? undefined : found;
}

/**
 * Finds out whether the session has a wake already. If the claim leaves a doubt, the transcript is searched. A wake
 * that is not there still counts as a repeat, since a tool's result or another session may have had it.
 */
async function recover(recipient: Recipient, claims: Claims, wake: Wake): Promise<StoredState | "repeat"> {
  const state = claims.take({ ...wake, session: recipient.session }) ?? "unknown";
  if (state !== "in_flight" && state !== "unknown" && state !== "repeat") return state;
  const found = await find(recipient, wake);
  return found ? "delivered" : found === false || state === "repeat" ? "repeat" : "unconfirmed";
}

async function deliverClaimed(recipient: Recipient, claims: Claims, claimed: Attempt[]): Promise<Result> {
  const { session, connection, host, isReady } = recipient;
  const settled: Attempt[] = [];
  const reports: Promise<void>[] = [];
  function settle(wakes: Wake[], state: Exclude<StoredState, "pending">): void {
    claims.set(attemptsOf(session, wakes), state, { sync: false });
    for (const attempt of attemptsOf(session, wakes)) {
      settled.push(attempt);
      reports.push(connection.report({ ...attempt, step: STEP_TO[state] }));
    }
  }

  /** The wakes to put in, each with the state that its claim goes back to if the host does not take it. */
  const toPut: (Wake & { before: "pending" | "repeat" })[] = [];
  for (const wake of await connection.request("take", { attempts: claimed })) {
    const state = await recover(recipient, claims, wake);
    if (state === "pending") toPut.push({ ...wake, before: state });
    else if (state === "repeat") toPut.push({ ...wake, text: asRepeat(wake.text), before: state });
    else settle([wake], state);
  }
  let outcome: PutOutcome | undefined;
  if (toPut.length && isReady()) {
    const wake = together(session, toPut);
    claims.set(wake.attempts, "in_flight", { sync: true });
    outcome = await host.put(wake);
    // A host that is still running may yet take the text, so it is not put in again.
    const state = outcome
      ? STATE_AFTER[outcome]
      : await find(recipient, toPut[0]!)
      ? "delivered"
      : "unconfirmed";
    if (state !== "pending") settle(toPut, state);
    else for (const each of toPut) claims.set(attemptsOf(session, [each]), each.before, { sync: true });
  }
  // The claims are kept until the server knows, since a full disk may have kept their state from being written.
  await Promise.all(reports);
  return { settled, outcome };
}

export async function deliver(recipient: Recipient, due: Attempt[]): Promise<Result> {
  const claimed: Attempt[] = [];
  let result: Result = { settled: [] };
  try {
    using claims = new Claims(recipient.dir);
    for (const attempt of due) {
      // Stop at a reply that another process is delivering, so that no later reply overtakes it.
      if (!claims.take(attempt)) break;
      claimed.push(attempt);
    }
    if (claimed.length) result = await deliverClaimed(recipient, claims, claimed);
    return result;
  } finally {
    // Report only after the claims are unlocked, so that a wait which the report wakes can take them.
    const settled = new Set(result.settled.map(attemptKey));
    for (const attempt of claimed.filter((each) => !settled.has(attemptKey(each)))) {
      void recipient.connection.report({ ...attempt, step: "release" });
    }
  }
}
