import { InboxError, messageOf } from "../core/errors.ts";
import type { Lock } from "../system/lock.ts";

/** The right to write to a data folder, which the holder of `server.lock` has. */
export class Writer {
  constructor(readonly dir: string, readonly lock: Pick<Lock, "intact">) {}

  /** Runs a write, which counts only if this was the one writer throughout. A failure is `write_failed`. */
  write<T>(change: () => T, failure = "Nothing was saved"): T {
    try {
      this.#checkLock();
      const result = change();
      this.#checkLock();
      return result;
    } catch (error) {
      if (error instanceof InboxError) throw error;
      throw new InboxError("write_failed", `${failure}: ${messageOf(error)}. Try again once that is fixed.`);
    }
  }

  #checkLock(): void {
    if (!this.lock.intact()) throw new Error(`the data folder ${this.dir} was removed or replaced`);
  }
}
