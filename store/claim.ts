/**
 * What makes a wake happen once: one file for each reply, session and attempt. Whoever works on it
 * holds its kernel lock, so a paused claimer is never overtaken and a crashed one is at once.
 */
import { dirname } from "node:path";
import { fileWord, ownedIn, pathIn } from "./data_dir.ts";
import { ifExists, makeDir, remove, syncDir, writeAll } from "../system/files.ts";
import { Lock } from "../system/lock.ts";

/** How far a claimer got. At `handed` the host may or may not have the text; later ones are its answer. */
const STAGES = ["", "handed", "delivered", "queued", "unconfirmed"] as const;
export type Stage = (typeof STAGES)[number];

export interface Attempt {
  session: string;
  reply_id: string;
  attempt: number;
}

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

  /** The stage is the file's one byte, so that no crash leaves half of it. */
  get stage(): Stage {
    const byte = new Uint8Array(1);
    this.lock.file.seekSync(0, Deno.SeekMode.Start);
    if (!this.lock.file.readSync(byte)) return "";
    return STAGES[Number(String.fromCharCode(...byte))] ?? "handed";
  }

  set stage(stage: Stage) {
    const { file, path } = this.lock;
    file.seekSync(0, Deno.SeekMode.Start);
    writeAll(file, new TextEncoder().encode(`${STAGES.indexOf(stage)}`));
    file.syncDataSync();
    if (stage === "handed") syncDir(dirname(path));
  }

  [Symbol.dispose](): void {
    this.lock[Symbol.dispose]();
  }
}

/** True while a shim works on that attempt. */
export function isClaimed(dir: string, attempt: Attempt): boolean {
  if (!ifExists(() => Deno.statSync(claimPath(dir, attempt)))) return false;
  using claim = Claim.try(dir, attempt);
  return !claim;
}

/** Removes the claims that nobody holds, of replies that are no longer pending. */
export function pruneClaims(dir: string, isPending: (replyId: string) => boolean): void {
  for (const name of ownedIn(dir, "claims")) {
    if (isPending(name.split(".")[0] ?? "")) continue;
    using lock = Lock.try(pathIn(dir, "claims", name));
    if (lock) remove(lock.path);
  }
}
