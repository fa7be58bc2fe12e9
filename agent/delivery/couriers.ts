/** The couriers of one shim, steered by its tool calls and its adapter's events. */
import type { SessionEvent } from "../sessions/protocol.ts";
import { Courier, type CourierContext } from "./courier.ts";

export class Couriers implements Disposable {
  readonly #couriers = new Map<string, Courier>();
  /** Also of sessions that have no courier yet, since a turn starts before its first tool call. */
  readonly #busy = new Set<string>();

  constructor(readonly context: CourierContext) {
    context.connection.onDue = (due) => {
      const courier = this.#couriers.get(due.session);
      if (courier) courier.due = due;
    };
  }

  of(session: string): Courier {
    return this.#couriers.getOrInsertComputed(session, () => {
      const courier = new Courier(this.context, session);
      courier.busy = this.#busy.has(session);
      return courier;
    });
  }

  hear(session: string, event: SessionEvent): void {
    const courier = this.#couriers.get(session);
    switch (event) {
      case "start":
        return this.of(session).touch();
      case "busy":
      case "idle":
        if (event === "busy") this.#busy.add(session);
        else this.#busy.delete(session);
        if (courier) courier.busy = event === "busy";
        return;
      case "end":
      case "quit":
        this.#busy.delete(session);
        this.#couriers.delete(session);
        return courier?.[Symbol.dispose]();
    }
  }

  [Symbol.dispose](): void {
    for (const session of [...this.#couriers.keys()]) this.hear(session, "end");
  }
}
