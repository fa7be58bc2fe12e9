/** The server's part in claims: it opens one for each attempt, reads them, and spends those that no shim will mark. */
import { type Attempt, attemptKey } from "../../core/delivery/machine.ts";
import { messageOf } from "../../core/errors.ts";
import type { Watch } from "../../core/watch.ts";
import { Claim, type ClaimState } from "../../store/claim.ts";

/** How often a locked claim is tried again, in milliseconds. Nothing tells the server that its holder has died. */
const RECHECK = 250;

export type Found = ClaimState | "locked";

export class ClaimKeeper implements Disposable {
  readonly #seen = new WeakMap<Attempt, Found>();
  readonly #locked = new Map<string, { timer: ReturnType<typeof setInterval>; onFree?: () => void }>();
  #failing = false;

  constructor(readonly dir: string, readonly watch: Watch, readonly log: (text: string) => void) {}

  /** Opens a new attempt's claim. After a restore the claim may already record a hand-over, and is then left as it is. */
  open(attempt: Attempt, state: "pending" | "repeat"): void {
    this.#use(attempt, (found) => found === "unknown" || found === "pending" ? state : undefined);
  }

  /**
   * Marks a pending claim as a repeat, because its reply goes to a caller that does not hold the claim. After this not
   * even a paused shim can hand the reply over as new. Returns the claim's earlier state.
   */
  spend(attempt: Attempt): Found {
    return this.#use(attempt, (found) => found === "pending" ? "repeat" : undefined);
  }

  /** Reads a claim. The state is cached for each `attempt` object, so that one tool result never contradicts itself. */
  peek(attempt: Attempt): Found {
    return this.#seen.getOrInsertComputed(attempt, () => this.#use(attempt));
  }

  /** Says what to do once a claim that was just found locked is free. */
  whenFree(attempt: Attempt, onFree: () => void): void {
    const locked = this.#locked.get(attemptKey(attempt));
    if (locked) locked.onFree = onFree;
  }

  [Symbol.dispose](): void {
    for (const { timer } of this.#locked.values()) clearInterval(timer);
  }

  /** Reads a claim under its lock, and gives it the state that `change` returns, if any. */
  #use(attempt: Attempt, change?: (found: ClaimState) => "pending" | "repeat" | undefined): Found {
    try {
      using claim = Claim.try(this.dir, attempt);
      if (!claim) {
        this.#watchLock(attempt);
        return "locked";
      }
      const found = claim.state;
      const next = change?.(found);
      if (next) claim.setState(next, { sync: false });
      this.#failing = false;
      return found;
    } catch (error) {
      // A broken claim must not block its reply. The reply is sent, marked as one that the session may have had.
      if (!this.#failing) this.log(`failed to use a claim: ${messageOf(error)}`);
      this.#failing = true;
      return "unknown";
    }
  }

  /** Polls a locked claim. Once it is free, the waits and couriers that it blocked look again. */
  #watchLock(attempt: Attempt): void {
    const key = attemptKey(attempt);
    const recheck = (): void => {
      if (this.#use(attempt) === "locked") return;
      const { timer, onFree } = this.#locked.get(key)!;
      clearInterval(timer);
      this.#locked.delete(key);
      onFree?.();
      this.watch.changed();
    };
    this.#locked.getOrInsertComputed(key, () => ({ timer: setInterval(recheck, RECHECK) }));
  }
}
