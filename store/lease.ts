/** Which of a session's shims delivers: the one in the process that the person used last. */
import { dirname } from "node:path";
import { fileWord, ownedIn, pathIn } from "./data_dir.ts";
import { isDiskFull, makeDir, readFields, remove, replaceSmallFile } from "../system/files.ts";

/** In milliseconds. */
export const LEASE = { renewal: 5_000, stale: 20_000 } as const;

export type Clock = () => number;

interface Holder {
  owner: string;
  at: number;
  touchedAt: number;
}

/** The least that counts as the clock being set back, in milliseconds. */
const LEAST_JUMP = 1_000;

/** The holder, unless the lease is free or stale. Times in the future are from before the clock went back by `setBack`. */
function liveHolder(path: string, now: number, setBack = 0): Holder | undefined {
  const { owner, at, touchedAt } = readFields(path);
  if (typeof owner !== "string" || typeof at !== "number" || typeof touchedAt !== "number") return undefined;
  const shift = at > now ? setBack : 0;
  const holder = { owner, at: at - shift, touchedAt: touchedAt - shift };
  return Math.abs(now - holder.at) < LEASE.stale ? holder : undefined;
}

export class Lease implements Disposable {
  readonly #owner = crypto.randomUUID();
  readonly #path: string;
  #touchedAt = 0;
  /** The wall clock less the monotonic one, at the last look. */
  #offset = -Infinity;
  /** How far the wall clock was last set back. */
  #setBack = 0;
  /** Milliseconds until `renew` is due. */
  due: number = LEASE.renewal;

  constructor(dir: string, host: string, session: string, readonly clock: Clock = Date.now) {
    this.#path = pathIn(dir, "leases", `${fileWord(host)}-${fileWord(session)}.json`);
  }

  /**
   * Records that the person has just used this process. This touch outranks all earlier ones, even if the clock went
   * back.
   */
  touch(): void {
    const now = this.#now();
    this.#touchedAt = Math.max(
      now,
      this.#touchedAt,
      (liveHolder(this.#path, now, this.#setBack)?.touchedAt ?? 0) + 1,
    );
  }

  /** Reads the lease, takes or renews it if this shim may, and says whether it holds it. */
  renew(): boolean {
    const at = this.#now();
    const holder = liveHolder(this.#path, at, this.#setBack);
    if (holder && holder.owner !== this.#owner && holder.touchedAt >= this.#touchedAt) {
      this.due = Math.min(LEASE.renewal, holder.at + LEASE.stale - at);
      return false;
    }
    // Replacing a file takes about a millisecond, which a wake need not wait for when the lease is fresh.
    const age = holder?.owner === this.#owner && holder.touchedAt === this.#touchedAt
      ? at - holder.at
      : Infinity;
    const isFresh = age >= 0 && age < LEASE.renewal / 2;
    this.due = isFresh ? LEASE.renewal - age : LEASE.renewal;
    if (isFresh) return true;
    const mine: Holder = { owner: this.#owner, at, touchedAt: this.#touchedAt };
    try {
      makeDir(dirname(this.#path), { parents: false });
      replaceSmallFile(this.#path, JSON.stringify(mine), { sync: "none" });
    } catch (error) {
      // A full disk must not keep a reply back. Two shims may then both try, and only one gets it.
      if (!isDiskFull(error)) throw error;
    }
    return true;
  }

  /**
   * Processes share only the wall clock. When that is set back, each measures the jump by its monotonic clock and moves
   * its touch as far, so the touches keep their order.
   */
  #now(): number {
    const now = this.clock();
    const offset = now - performance.now();
    if (this.#offset - offset > LEAST_JUMP) {
      this.#setBack = Math.round(this.#offset - offset);
      this.#touchedAt -= this.#setBack;
    }
    this.#offset = offset;
    return now;
  }

  [Symbol.dispose](): void {
    if (readFields(this.#path).owner === this.#owner) remove(this.#path);
  }
}

export function pruneLeases(dir: string, now: number): void {
  for (const name of ownedIn(dir, "leases")) {
    const path = pathIn(dir, "leases", name);
    if (!liveHolder(path, now)) remove(path);
  }
}
