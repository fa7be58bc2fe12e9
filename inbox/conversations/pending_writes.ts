/** What sessions write to their conversations. A write that the disk refuses is tried again, and holds back that session's later ones. */
import { hasCode, messageOf } from "../../core/errors.ts";

interface Pending extends PromiseWithResolvers<void> {
  write(): void;
}

export class PendingWrites implements Disposable {
  readonly #bySession = new Map<string, Pending[]>();
  #isDisposed = false;

  constructor(readonly log: (text: string) => void) {}

  /** Writes at once if it can. It resolves when the write has been made. */
  add(session: string, write: () => void): Promise<void> {
    const pending = { ...Promise.withResolvers<void>(), write };
    if (this.#bySession.getOrInsert(session, []).push(pending) === 1) {
      const failure = this.#writeAll(session);
      if (failure) this.log(`failed to store a turn, and will try again: ${messageOf(failure)}`);
    }
    return pending.promise;
  }

  /** The same after so many milliseconds, for a write that nobody waits for. */
  addLater(milliseconds: number, session: string, write: () => void): void {
    const timer = setTimeout(() => {
      if (this.#isDisposed) return;
      this.add(session, write).catch((error) => this.log(`failed to store a turn: ${messageOf(error)}`));
    }, milliseconds);
    Deno.unrefTimer(Number(timer));
  }

  [Symbol.dispose](): void {
    this.#isDisposed = true;
  }

  retry(): void {
    for (const session of this.#bySession.keys()) this.#writeAll(session);
  }

  /** Returns the error at which it stopped, if it did. */
  #writeAll(session: string): Error | undefined {
    const queue = this.#bySession.get(session) ?? [];
    for (let next; (next = queue[0]); queue.shift()) {
      try {
        next.resolve(next.write());
      } catch (error) {
        if (hasCode(error, "write_failed", "inbox_unavailable")) return error;
        next.reject(error);
      }
    }
    this.#bySession.delete(session);
  }
}
