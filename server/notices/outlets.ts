/** The outlets that run a program. Only the supervisor may do that, so the Worker asks it and waits for its answer. */
import type { OutletAnswer, OutletCall, ToSupervisor } from "../protocol.ts";

export class Outlets {
  readonly #asked = new Map<number, (failure: string | null) => void>();
  #lastId = 0;

  constructor(readonly tell: (message: ToSupervisor) => void) {}

  /** Resolves with why it failed, or with null. */
  ask(call: OutletCall): Promise<string | null> {
    return new Promise((resolve) => {
      this.#asked.set(++this.#lastId, resolve);
      this.tell({ ...call, id: this.#lastId });
    });
  }

  hear({ id, failure }: OutletAnswer): void {
    this.#asked.get(id)?.(failure);
    this.#asked.delete(id);
  }
}
