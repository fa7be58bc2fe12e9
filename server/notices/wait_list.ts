/** One machine's waits. It numbers its changes, so that an Inbox which has joined this one fetches only those. */
import { MOST_WAITS, type Wait, type WaitChanges } from "../../core/attention/wire.ts";
import type { Clock } from "./clock.ts";

/** How many changes are kept, beyond one for each wait. */
const SPARE_CHANGES = 1_000;

export interface WaitListener {
  /** `waited` is in milliseconds. */
  add(wait: Wait, waited: number): void;
  remove(wait: Wait): void;
}

export class WaitList {
  /** Grows with every change. */
  version = 0;
  readonly #waits = new Map<string, { wait: Wait; since: number }>();
  readonly #byThread = new Map<string | null, Wait[]>();
  /** The key that each change was to. */
  #changes: string[] = [];
  #series = crypto.randomUUID();

  constructor(readonly clock: Clock, readonly listener: WaitListener) {}

  get(key: string): Wait | undefined {
    return this.#waits.get(key)?.wait;
  }

  get threads(): string[] {
    return [...this.#byThread.keys()].filter((thread) => thread !== null);
  }

  /** Replaces the waits of one thread, or with null those of the starts. */
  set(thread: string | null, waits: Wait[]): void {
    const before = this.#byThread.get(thread) ?? [];
    if (waits.length) this.#byThread.set(thread, waits);
    else this.#byThread.delete(thread);
    // Adding comes first, so that a new message can take over the delay of the one before it.
    for (const wait of waits.filter(({ key }) => !this.#waits.has(key))) {
      this.#waits.set(wait.key, { wait, since: this.clock.now() });
      this.#note(wait);
      this.listener.add(wait, 0);
    }
    for (const wait of before.filter(({ key }) => !waits.some((each) => each.key === key))) {
      this.#waits.delete(wait.key);
      this.#note(wait);
      this.listener.remove(wait);
    }
  }

  changesAfter(cursor = ""): WaitChanges {
    const [series, number] = cursor.split("_");
    const fresh = series !== this.#series;
    const keys = [...fresh ? this.#waits.keys() : new Set(this.#changes.slice(Number(number)))];
    const now = this.clock.now();
    return {
      cursor: `${this.#series}_${this.#changes.length}`,
      fresh,
      waits: keys.flatMap((key) => this.#waits.get(key) ?? []).slice(-MOST_WAITS.listed)
        .map(({ wait, since }) => ({ ...wait, waited: now - since })),
      gone: keys.filter((key) => !this.#waits.has(key)).slice(-MOST_WAITS.listed),
    };
  }

  #note({ key }: Wait): void {
    this.version++;
    if (this.#changes.push(key) <= this.#waits.size + SPARE_CHANGES) return;
    [this.#changes, this.#series] = [[], crypto.randomUUID()];
  }
}

/** What is known of another machine's list. */
export class WaitCopy {
  cursor?: string;
  readonly #waits = new Map<string, Wait>();

  constructor(readonly machine: string, readonly listener: WaitListener) {}

  apply({ cursor, fresh, waits, gone }: WaitChanges): void {
    if (fresh) this.clear();
    for (const { waited, ...given } of waits) {
      if (this.#waits.has(given.key) || this.#waits.size >= MOST_WAITS.listed) continue;
      this.listener.add(this.#waits.getOrInsert(given.key, { ...given, machine: this.machine }), waited);
    }
    for (const key of gone) this.#remove(key);
    this.cursor = cursor;
  }

  clear(): void {
    for (const key of this.#waits.keys()) this.#remove(key);
    this.cursor = undefined;
  }

  #remove(key: string): void {
    const wait = this.#waits.get(key);
    this.#waits.delete(key);
    if (wait) this.listener.remove(wait);
  }
}
