/** One try at a session's wakes: claim them, recover from an earlier claimer's crash, hand them over, and report. */
import type { Wake } from "../../core/connection.ts";
import { type Attempt, attemptKey, STEP_TO, type StoredState } from "../../core/delivery/machine.ts";
import { joinWakes } from "../../core/reply_text.ts";
import type { Connection } from "../connection.ts";
import { Claims } from "./claims.ts";
import { type PutOutcome, type SessionWake, STATE_AFTER, type WakeHost } from "./protocol.ts";

export interface Route {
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

/** The state that a wake is in before this try. A claimer that crashed in flight may or may not have put it in. */
async function recover({ session, host }: Route, claims: Claims, wake: Wake): Promise<StoredState> {
  const state = claims.take({ ...wake, session }) ?? "pending";
  if (state !== "in_flight") return state;
  const found = await host.find(together(session, [wake]));
  return found ? "delivered" : found === false ? "pending" : "unconfirmed";
}

async function deliverClaimed(route: Route, claims: Claims, claimed: Attempt[]): Promise<Result> {
  const { session, connection, host, isReady } = route;
  const settled: Attempt[] = [];
  const reports: Promise<void>[] = [];
  function settle(wakes: Wake[], state: StoredState): void {
    claims.set(attemptsOf(session, wakes), state, { sync: state === "pending" });
    for (const attempt of state === "pending" ? [] : attemptsOf(session, wakes)) {
      settled.push(attempt);
      reports.push(connection.report({ ...attempt, step: STEP_TO[state] }));
    }
  }

  const fresh: Wake[] = [];
  for (const wake of await connection.request("take", { attempts: claimed })) {
    const state = await recover(route, claims, wake);
    if (state === "pending") fresh.push(wake);
    else settle([wake], state);
  }
  let outcome: PutOutcome | undefined;
  if (fresh.length && isReady()) {
    const wake = together(session, fresh);
    claims.set(wake.attempts, "in_flight", { sync: true });
    outcome = await host.put(wake);
    // A host that is still running may yet take the text, so it is not put in again.
    settle(fresh, outcome ? STATE_AFTER[outcome] : await host.find(wake) ? "delivered" : "unconfirmed");
  }
  // The claims are kept until the server knows, since a full disk may have kept their state from being written.
  await Promise.all(reports);
  return { settled, outcome };
}

export async function deliver(route: Route, due: Attempt[]): Promise<Result> {
  const claimed: Attempt[] = [];
  let result: Result = { settled: [] };
  try {
    using claims = new Claims(route.dir);
    for (const attempt of due) {
      // A later reply must not overtake one that another process is at.
      if (!claims.take(attempt)) break;
      claimed.push(attempt);
    }
    if (claimed.length) result = await deliverClaimed(route, claims, claimed);
    return result;
  } finally {
    // Only now that the claims are free, so that a wait which they kept back finds them so.
    const settled = new Set(result.settled.map(attemptKey));
    for (const attempt of claimed.filter((each) => !settled.has(attemptKey(each)))) {
      void route.connection.report({ ...attempt, step: "release" });
    }
  }
}
