import { type Attempt, attemptKey } from "../../core/delivery/machine.ts";
import { Claim, type ClaimState } from "../../store/claim.ts";
import { isDiskFull } from "../../system/files.ts";

/**
 * The claims of one hand-over. A full disk must not keep a reply back, so a claim that there is no room to make
 * counts as taken, and the server's hold alone keeps others away.
 */
export class Claims implements Disposable {
  readonly #held = new Map<string, Claim>();

  constructor(readonly dir: string) {}

  /** The state in which the last claimer left it, or undefined while another process holds it. */
  take(attempt: Attempt): ClaimState | undefined {
    const key = attemptKey(attempt);
    try {
      const claim = this.#held.get(key) ?? Claim.try(this.dir, attempt);
      if (claim) this.#held.set(key, claim);
      return claim?.state;
    } catch (error) {
      if (isDiskFull(error)) return "unknown";
      throw error;
    }
  }

  /**
   * Sets the claims' state. `sync` makes it survive a power cut, which matters only for a host that keeps its
   * transcript.
   */
  set(attempts: Attempt[], state: Exclude<ClaimState, "unknown">, { sync }: { sync: boolean }): void {
    try {
      for (const attempt of attempts) this.#held.get(attemptKey(attempt))?.setState(state, { sync });
    } catch (error) {
      if (!isDiskFull(error)) throw error;
    }
  }

  [Symbol.dispose](): void {
    for (const claim of this.#held.values()) claim[Symbol.dispose]();
    this.#held.clear();
  }
}
