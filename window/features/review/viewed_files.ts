/** The files of a thread's diffs that the person has ticked. A tick is for one change of a file, and this browser keeps it as a hash. */
import { type Signal, signal } from "@preact/signals";
import type { FileDiff } from "../../../core/review/diff.ts";
import fnv1a from "@sindresorhus/fnv1a";

/** Grows with each tick, also one in another tab. */
const revision: Signal<number> = signal(0);
addEventListener("storage", () => revision.value++);

function hash(text: string): string {
  return fnv1a(text, { size: 64 }).toString(36);
}

export class ViewedFiles {
  readonly #hashes = new Map<FileDiff, string>();

  constructor(readonly threadId: string, readonly sha256: string) {}

  /** A diff does not hold the content of a file that is binary or left out, so a tick on one holds only for that diff. */
  #hashOf(file: FileDiff): string {
    const known = this.#hashes.get(file) ?? hash(JSON.stringify([
      [file.status, file.oldPath, file.modes, (file.isBinary || Boolean(file.leftOut)) && this.sha256],
      file.hunks.flat().map(({ change, ending, text }) => change[0]! + ending[0] + text),
    ]));
    this.#hashes.set(file, known);
    return known;
  }

  #key({ path }: FileDiff): string {
    return `inbox.viewed/${hash(`${this.threadId}/${path}`)}`;
  }

  #ticks(file: FileDiff): string[] {
    return localStorage.getItem(this.#key(file))?.split(" ") ?? [];
  }

  has(file: FileDiff): boolean {
    return revision.value >= 0 && this.#ticks(file).some((tick) => tick === this.#hashOf(file));
  }

  toggle(file: FileDiff): void {
    const ticks = new Set(this.#ticks(file)).symmetricDifference(new Set([this.#hashOf(file)]));
    if (ticks.size) localStorage.setItem(this.#key(file), [...ticks].join(" "));
    else localStorage.removeItem(this.#key(file));
    revision.value++;
  }
}
