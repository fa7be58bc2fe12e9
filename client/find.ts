/** Finds the running Inbox of a data folder, or says why there is none. */
import { setTimeout as sleep } from "node:timers/promises";
import { InboxError } from "../core/errors.ts";
import type { Health } from "../core/wire.ts";
import { pathIn } from "../store/data_dir.ts";
import { isIndexing } from "../store/indexing_flag.ts";
import { ifExists } from "../system/files.ts";
import { Lock } from "../system/lock.ts";
import { readRegistry, type Registry } from "../store/registry.ts";
import { challengeOf, isSignedBy, proofOf } from "../store/secrets.ts";
import { requestJson } from "./http.ts";

const HEALTH_TIMEOUT = 2_000;
/** Long enough for another starter to download its dependencies. */
const START_LOCK_TIMEOUT = 120_000;

/** A server that has proved it is this data folder's, so that secrets may go to it. */
export interface Running {
  state: "running";
  registry: Registry;
  health: Health;
}

export type StopReason = "never_started" | "dead_pid" | "other_server" | "no_answer";

export interface Absent {
  state: "stopped" | "busy";
  reason: StopReason;
  registry?: Registry;
}

export function isAlive(pid: number): boolean {
  try {
    Deno.kill(pid, 0);
    return true;
  } catch (error) {
    return !(error instanceof Deno.errors.NotFound);
  }
}

async function hasProved(
  { publicKey, token }: Registry,
  challenge: string,
  health: Health,
): Promise<boolean> {
  return publicKey
    ? await isSignedBy(publicKey, challenge, health.signature)
    : health.proof === await proofOf(token, challenge);
}

/** Asks the registered port for its proof. It cannot tell busy from stopped; `inspect` can. */
export async function probe(dir: string): Promise<Running | Absent> {
  const registry = readRegistry(dir);
  if (!registry) return { state: "stopped", reason: "never_started" };
  const nonce = crypto.randomUUID();
  const health = await requestJson<Health | null>(`${registry.url}/api/inbox/health?nonce=${nonce}`, {
    signal: AbortSignal.timeout(HEALTH_TIMEOUT),
  }).catch(() => null);
  const challenge = challengeOf(ifExists(() => Deno.realPathSync(dir)) ?? dir, nonce);
  if (health?.serverSession === registry.serverSession && await hasProved(registry, challenge, health)) {
    return { state: "running", registry, health };
  }
  return {
    state: "stopped",
    registry,
    reason: !isAlive(registry.pid) ? "dead_pid" : health ? "other_server" : "no_answer",
  };
}

/** Waits for `start.lock`, which puts starters in a line. */
export async function takeStartLock(dir: string, signal?: AbortSignal): Promise<Lock> {
  for (let end = performance.now() + START_LOCK_TIMEOUT; performance.now() < end; await sleep(20)) {
    signal?.throwIfAborted();
    if (isIndexing(dir)) end = performance.now() + START_LOCK_TIMEOUT;
    const lock = Lock.try(pathIn(dir, "startLock"));
    if (lock) return lock;
  }
  throw new InboxError(
    "inbox_unavailable",
    `Another process has been starting the Inbox for too long. It holds ${pathIn(dir, "startLock")}.`,
  );
}

/** Call this only while holding start.lock. It takes server.lock for a moment, which would make a starting server fail. */
export function serverHoldsLock(dir: string, _start: Lock): boolean {
  using lock = Lock.try(pathIn(dir, "serverLock"));
  return !lock;
}

export async function inspect(dir: string): Promise<Running | Absent> {
  const found = await probe(dir);
  if (found.state === "running" || !ifExists(() => Deno.statSync(pathIn(dir, "serverLock")))) return found;
  {
    using start = await takeStartLock(dir);
    if (!serverHoldsLock(dir, start)) return found;
  }
  // It may have been starting.
  const again = await probe(dir);
  return again.state === "running" ? again : { ...again, state: "busy" };
}

export function busyError(dir: string): InboxError {
  const pid = readRegistry(dir)?.pid;
  return new InboxError(
    "inbox_unavailable",
    `The Inbox${pid ? ` (pid ${pid})` : ""} is busy: it holds its data folder but does not answer. ` +
      (isIndexing(dir)
        ? "It is reading a long history."
        : "It may be paused. Try again, or end that process."),
  );
}
