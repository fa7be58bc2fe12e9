import { type Addressed, isUndelivered, NONE, without } from "../core/thread/state.ts";

/** Deliveries by the session that they are for. */
export class Addressees {
  readonly #all = new Map<string, Set<Addressed>>();
  readonly #owed = new Map<string, Set<Addressed>>();

  all(session: string): Iterable<Addressed> {
    return this.#all.get(session) ?? NONE;
  }

  /** What a session has yet to get, oldest first. */
  owed(session: string): readonly Addressed[] {
    const owed = this.#owed.get(session);
    return owed ? [...owed].sort((a, b) => a.reply.seq - b.reply.seq) : NONE;
  }

  add(delivery: Addressed): void {
    const { reply: { thread }, to: { session } } = delivery;
    this.#all.getOrInsertComputed(session, () => new Set()).add(delivery);
    if (!isUndelivered(delivery)) return;
    this.#owed.getOrInsertComputed(session, () => new Set()).add(delivery);
    thread.owed = thread.owed.concat(delivery);
  }

  remove(delivery: Addressed): void {
    const { reply: { thread }, to: { session } } = delivery;
    for (const index of [this.#all, this.#owed]) {
      if (index.get(session)?.delete(delivery) && !index.get(session)?.size) index.delete(session);
    }
    thread.owed = without(thread.owed, (each) => each === delivery);
  }
}
