/**
 * What makes a delivery happen once: one file for each reply, session and attempt. Whoever works on it
 * holds its kernel lock, so a paused claimer is never overtaken and a crashed one is at once.
 */
import { dirname } from "node:path";
import type { Attempt, DeliveryState } from "../core/delivery/machine.ts";
import { ifExists, makeDir, remove, syncDir, writeAll } from "../system/files.ts";
import { Lock } from "../system/lock.ts";
import { fileWord, ownedIn, pathIn } from "./data_dir.ts";

/** A claim's file is one digit, its state's place in this list, so that no crash leaves half of it. */
const STATES: readonly DeliveryState[] = ["pending", "in_flight", "delivered", "queued", "unconfirmed"];

function claimPath(dir: string, { session, reply_id, attempt }: Attempt): string {
  return pathIn(dir, "claims", `${fileWord(reply_id)}.${attempt}.${fileWord(session)}`);
}

export class Claim implements Disposable {
  private constructor(readonly lock: Lock) {}

  /** The claim, or null while another shim works on it. */
  static try(dir: string, attempt: Attempt): Claim | null {
    const path = claimPath(dir, attempt);
    makeDir(dirname(path), { parents: false });
    const lock = Lock.try(path);
    return lock && new Claim(lock);
  }

  /** The state in which the last claimer left it. At `in_flight` the session may or may not have the reply. */
  get state(): DeliveryState {
    const byte = new Uint8Array(1);
    this.lock.file.seekSync(0, Deno.SeekMode.Start);
    if (!this.lock.file.readSync(byte)) return "pending";
    return STATES[Number(String.fromCharCode(...byte))] ?? "in_flight";
  }

  setState(state: DeliveryState, { sync }: { sync: boolean }): void {
    const { file, path } = this.lock;
    file.seekSync(0, Deno.SeekMode.Start);
    writeAll(file, new TextEncoder().encode(`${STATES.indexOf(state)}`));
    if (!sync) return;
    file.syncDataSync();
    syncDir(dirname(path));
  }

  [Symbol.dispose](): void {
    this.lock[Symbol.dispose]();
  }
}

/** What the claim on an attempt says, or `locked` while a shim works on it. */
export function peekClaim(dir: string, attempt: Attempt): DeliveryState | "locked" {
  if (!ifExists(() => Deno.statSync(claimPath(dir, attempt)))) return "pending";
  using claim = Claim.try(dir, attempt);
  return claim?.state ?? "locked";
}

/** Removes the claims that nobody holds or has changed since a time, of replies that are no longer pending. */
export function pruneClaims(dir: string, before: number, isPending: (replyId: string) => boolean): void {
  for (const name of ownedIn(dir, "claims")) {
    if (isPending(name.split(".")[0] ?? "")) continue;
    using lock = Lock.try(pathIn(dir, "claims", name));
    if (lock && Number(lock.file.statSync().mtime) < before) remove(lock.path);
  }
}
