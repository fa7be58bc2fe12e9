/**
 * A claim makes sure that a reply is delivered once. It is one file for each reply, session and attempt, which the
 * server makes when the attempt begins. A process holds the file's kernel lock while it delivers. So no other can take
 * over from one that is only paused, and any can as soon as it crashes.
 */
import { dirname } from "node:path";
import type { Attempt, DeliveryState } from "../core/delivery/machine.ts";
import { ifExists, isDiskFull, makeDir, remove, writeAll } from "../system/files.ts";
import { Lock } from "../system/lock.ts";
import { fileWord, ownedIn, pathIn } from "./data_dir.ts";

/**
 * `pending`: nobody has had the reply. `repeat`: it is still to go, but somebody may have had it. `in_flight`: this session
 * may or may not have it. `unknown` says the same of a claim that is missing or empty, as after a backup was restored.
 */
export type ClaimState = DeliveryState | "repeat" | "unknown";

/** A claim's file is one digit, its state's place in this list, so that no crash leaves half of it. */
const STATES: readonly ClaimState[] = [
  "pending",
  "in_flight",
  "delivered",
  "queued",
  "unconfirmed",
  "repeat",
];

/** In milliseconds. */
const SECOND = 1_000;

function claimPath(dir: string, { session, reply_id, attempt }: Attempt): string {
  return pathIn(dir, "claims", `${fileWord(reply_id)}.${attempt}.${fileWord(session)}`);
}

export class Claim implements Disposable {
  private constructor(readonly lock: Lock) {}

  /** The claim, or null while another process works on it. */
  static try(dir: string, attempt: Attempt): Claim | null {
    const path = claimPath(dir, attempt);
    let lock = ifExists(() => Lock.try(path));
    if (lock === undefined) {
      makeDir(dirname(path), { parents: false });
      lock = Lock.try(path);
    }
    return lock && new Claim(lock);
  }

  get state(): ClaimState {
    const byte = new Uint8Array(1);
    this.lock.file.seekSync(0, Deno.SeekMode.Start);
    if (!this.lock.file.readSync(byte)) return "unknown";
    const state = byte[0] ? STATES[Number(String.fromCharCode(...byte))] ?? "unknown" : "pending";
    return state === "pending" && this.#isCopy ? "repeat" : state;
  }

  /**
   * Whether the file came from a backup, and so may be out of date. We set a pending claim's mtime to the whole second
   * in which it is written. A copy either loses that mtime, or keeps it and has a later ctime.
   */
  get #isCopy(): boolean {
    const { mtime, ctime } = this.lock.file.statSync();
    return Number(mtime) % SECOND !== 0 || Number(ctime) - Number(mtime) > 2 * SECOND;
  }

  setState(state: Exclude<ClaimState, "unknown">, { sync }: { sync: boolean }): void {
    const { file } = this.lock;
    try {
      file.seekSync(0, Deno.SeekMode.Start);
      writeAll(file, new TextEncoder().encode(`${STATES.indexOf(state)}`));
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      // A file's length takes no room. One zero byte stands for `pending`, and no byte for every other state.
      file.truncateSync(0);
      if (state === "pending") file.truncateSync(1);
    }
    if (state === "pending") {
      const second = Math.floor(Number(file.statSync().mtime) / SECOND);
      file.utimeSync(second, second);
    }
    // The folder needs no sync, since a claim that a power cut loses is `unknown`.
    if (sync) file.syncDataSync();
  }

  [Symbol.dispose](): void {
    this.lock[Symbol.dispose]();
  }
}

/** Removes the claims that nobody holds or has changed since a time, of replies that are no longer pending. */
export function pruneClaims(dir: string, before: number, isPending: (replyId: string) => boolean): void {
  for (const name of ownedIn(dir, "claims")) {
    const path = pathIn(dir, "claims", name);
    if (Number(Deno.statSync(path).mtime) >= before || isPending(name.split(".")[0] ?? "")) continue;
    using lock = Lock.try(path);
    if (lock) remove(path);
  }
}
