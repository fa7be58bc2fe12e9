/**
 * Sessions and prompts are put in order by `began`, a reading of `performance.now()`, since the wall clock can be set back.
 * Each process has its own such clock, so whoever sends those readings also sends the time of sending.
 */
interface Timed {
  began: number;
}

/** The clock of one other process. */
export class OtherClock {
  #offset = Infinity;

  /** Notes when a message that has just come was sent. The message that was held up least tells the offset best. */
  hear(sentAt: number): void {
    this.#offset = Math.min(this.#offset, performance.now() - sentAt);
  }

  /** The same thing, timed by this process's clock. */
  readonly toOwn = <T extends Timed>(timed: T): T => ({ ...timed, began: timed.began + this.#offset });
}

export function oldestFirst(a: Timed, b: Timed): number {
  return a.began - b.began;
}
