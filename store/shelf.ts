import { perSection } from "../core/states.ts";
import type { SectionId } from "../core/wire.ts";
import type { ThreadState } from "../core/thread/state.ts";

/** The index of the first item whose rank is over `rank`, in a list sorted by it. */
export function indexAfter<T>(items: readonly T[], rank: number, rankOf: (item: T) => number): number {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (rankOf(items[middle]!) > rank) high = middle;
    else low = middle + 1;
  }
  return low;
}

function activity(thread: ThreadState): number {
  return thread.lastSeq;
}

/** Threads by section, kept in order of activity so that a page costs the same at any size. */
export class Shelf {
  readonly #sections = perSection<ThreadState[]>(() => []);

  static of(threads: Iterable<ThreadState>): Shelf {
    const shelf = new Shelf();
    for (const thread of [...threads].sort((a, b) => a.lastSeq - b.lastSeq)) shelf.add(thread);
    return shelf;
  }

  add(thread: ThreadState): void {
    if (!thread.section) return;
    const threads = this.#sections[thread.section];
    if (thread.lastSeq > (threads.at(-1)?.lastSeq ?? 0)) threads.push(thread);
    else threads.splice(indexAfter(threads, thread.lastSeq, activity), 0, thread);
  }

  remove(thread: ThreadState): void {
    if (!thread.section) return;
    const threads = this.#sections[thread.section];
    threads.splice(threads.indexOf(thread, indexAfter(threads, thread.lastSeq - 1, activity)), 1);
  }

  count(section: SectionId): number {
    return this.#sections[section].length;
  }

  /** A section's threads, newest first, from those last active before a seq. */
  *newest(section: SectionId, before = Infinity): Generator<ThreadState> {
    const threads = this.#sections[section];
    for (let i = indexAfter(threads, before - 1, activity); i-- > 0;) yield threads[i]!;
  }
}
