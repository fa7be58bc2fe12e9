/** The server's memory of who is handing which reply over. A claim says the same on disk, and outlasts a restart. */
import { type Attempt, attemptKey } from "../../core/delivery/machine.ts";
import type { Watch } from "../../core/watch.ts";

export interface Hold {
  /** The connection that took the reply. The hold ends when that connection reports or closes. */
  owner?: object;
  /** A hold that has no owner ends by itself after this many milliseconds. */
  lasts?: number;
}

export class Holds {
  readonly #held = new Map<string, Hold & { attempt: Attempt; timer?: ReturnType<typeof setTimeout> }>();

  constructor(readonly watch: Watch) {}

  get(attempt: Attempt): Hold | undefined {
    return this.#held.get(attemptKey(attempt));
  }

  set(attempt: Attempt, hold: Hold): void {
    const key = attemptKey(attempt);
    clearTimeout(this.#held.get(key)?.timer);
    const timer = hold.lasts ? setTimeout(() => this.end(attempt), hold.lasts) : undefined;
    this.#held.set(key, { ...hold, attempt, timer });
    this.watch.changed([attempt.session]);
  }

  end(attempt: Attempt): void {
    const key = attemptKey(attempt);
    clearTimeout(this.#held.get(key)?.timer);
    this.#held.delete(key);
    this.watch.changed([attempt.session]);
  }

  endAllOf(owner: object): void {
    for (const hold of [...this.#held.values()]) if (hold.owner === owner) this.end(hold.attempt);
  }
}
