/** When waits are told: each after its delay, those that fall due together as one, and again after a failure. */
import type { Wait } from "../../core/attention/wire.ts";
import { onMachine } from "../../core/machines/names.ts";
import type { Clock } from "./clock.ts";

/** In milliseconds. A burst is over after `quiet` with nothing new, or after `longest`. Two are at least `between` apart. */
const BURST = { quiet: 1_000, longest: 10_000, between: 10_000 };
/** The milliseconds before each further try. */
const RETRIES = [10_000, 30_000, 120_000];

/** `told` is whether an outlet was used. Waits in `held` rest until they are released, and those in `failed` are tried again. */
export interface Outcome {
  told: boolean;
  held: Wait[];
  failed: Wait[];
}

interface Entry {
  wait: Wait;
  failures: number;
  cancel?(): void;
}

/** A thread's messages share one place, so that an agent which keeps writing does not put their telling off. */
function placeOf({ machine, kind, thread, key }: Wait): string {
  return onMachine(machine, kind === "message" || kind === "question" ? `${thread}` : key);
}

export class Schedule {
  /** Resolves once no burst is being told. */
  telling: Promise<void> = Promise.resolve();
  readonly #entries = new Map<string, Entry>();
  readonly #due = new Set<Entry>();
  readonly #held = new Set<Entry>();
  /** Those that have used up their tries. */
  readonly #spent = new Set<Entry>();
  #burstBegan?: number;
  #cancelBurst?: () => void;
  #restsUntil = -Infinity;
  #isTelling = false;

  constructor(
    readonly clock: Clock,
    readonly tell: (due: Wait[]) => Promise<Outcome>,
    readonly fault: (error: unknown) => void,
  ) {}

  add(wait: Wait, delay: number): void {
    const before = this.#entries.get(placeOf(wait));
    if (before && !before.failures) return void (before.wait = wait);
    if (before) this.remove(before.wait);
    const entry = { wait, failures: 0 };
    this.#entries.set(placeOf(wait), entry);
    this.#delay(entry, delay);
  }

  remove(wait: Wait): void {
    const entry = this.#entries.get(placeOf(wait));
    if (entry?.wait.key !== wait.key) return;
    entry.cancel?.();
    this.#entries.delete(placeOf(wait));
    for (const set of [this.#due, this.#held, this.#spent]) set.delete(entry);
  }

  /** `delayOf` gives the further delay of a held wait, or undefined to go on holding it. */
  release(delayOf: (wait: Wait) => number | undefined): void {
    for (const entry of this.#held) {
      const delay = delayOf(entry.wait);
      if (delay !== undefined && this.#held.delete(entry)) this.#delay(entry, delay);
    }
  }

  /** Gives one more try to the waits that have used theirs up. */
  revive(): void {
    for (const entry of this.#spent) this.#delay(entry, 0);
    this.#spent.clear();
  }

  #delay(entry: Entry, delay: number): void {
    entry.cancel = this.clock.after(Math.max(0, delay), () => {
      this.#due.add(entry);
      this.#planBurst();
    });
  }

  #planBurst(): void {
    if (this.#isTelling || !this.#due.size) return;
    const now = this.clock.now();
    this.#burstBegan ??= now;
    const at = Math.max(this.#restsUntil, Math.min(now + BURST.quiet, this.#burstBegan + BURST.longest));
    this.#cancelBurst?.();
    this.#cancelBurst = this.clock.after(Math.max(0, at - now), () => this.telling = this.#tellDue());
  }

  async #tellDue(): Promise<void> {
    const burst = [...this.#due].map((entry) => ({ entry, wait: entry.wait }));
    this.#due.clear();
    this.#burstBegan = undefined;
    if (!burst.length) return;
    this.#isTelling = true;
    const due = burst.map(({ wait }) => wait);
    const outcome = await this.tell(due).catch((error): Outcome => {
      this.fault(error);
      return { told: false, held: [], failed: due };
    });
    const [held, failed] = [new Set(outcome.held), new Set(outcome.failed)];
    if (outcome.told) this.#restsUntil = this.clock.now() + BURST.between;
    for (const { entry, wait } of burst) {
      if (this.#entries.get(placeOf(wait)) !== entry) continue;
      if (held.has(wait)) this.#held.add(entry);
      else if (failed.has(wait)) this.#retry(entry);
      // A newer message came while this one was being told.
      else if (entry.wait.key !== wait.key) this.#delay(entry, 0);
      else this.remove(wait);
    }
    this.#isTelling = false;
    this.#planBurst();
  }

  #retry(entry: Entry): void {
    const delay = RETRIES[entry.failures++];
    if (delay === undefined) this.#spent.add(entry);
    else this.#delay(entry, delay);
  }
}
