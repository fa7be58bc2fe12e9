/** One thing that the person edits and the server keeps by revision: a pick, or a draft. */
import { type Signal, signal } from "@preact/signals";
import { hasCode, messageOf } from "../../core/errors.ts";

export interface Saved<T> {
  value: T;
  revision: number;
}

export interface Saver<T> {
  /** Names the copy in sessionStorage, which covers a reload before the save. */
  id: string;
  /** Resolves with the server's newer value when it refuses for that. */
  save(next: Saved<T>): Promise<Saved<T> | null>;
  same(a: T, b: T): boolean;
}

export class Field<T> {
  readonly value: Signal<T>;
  /** What another tab saved while this one had changes of its own. */
  readonly conflict: Signal<Saved<T> | null> = signal(null);
  readonly unsaved: Signal<boolean> = signal(false);
  /** Why the server refused the last save. */
  readonly refusal: Signal<string | null> = signal(null);
  #saved: Saved<T>;
  #work: Promise<void> = Promise.resolve();
  #timer?: ReturnType<typeof setTimeout>;

  constructor(saved: Saved<T>, readonly saver: Saver<T>) {
    const kept: { saved: Saved<T>; value: T } | null = JSON.parse(
      sessionStorage.getItem(saver.id) ?? "null",
    );
    this.#saved = kept?.saved ?? saved;
    this.value = signal(kept ? kept.value : saved.value);
    if (!kept) return;
    this.#take(saved);
    void this.flush();
  }

  get revision(): number {
    return this.#saved.revision;
  }

  /** Takes an edit and saves it, after `delay` milliseconds for typing. */
  edit(value: T, delay = 0): void {
    this.value.value = value;
    this.#note();
    // Not put off by further typing, so that steady typing is saved too.
    if (delay) this.#timer ??= setTimeout(() => this.flush(), delay);
    else void this.flush();
  }

  /** Resolves when every edit so far was saved or failed to be. A failed one stays unsaved. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#work = this.#work.then(async () => {
      if (!this.#dirty || this.conflict.peek()) return;
      const next = { value: this.value.peek(), revision: this.revision };
      try {
        const newer = await this.saver.save(next);
        if (newer) this.#take(newer);
        else this.#saved = { ...next, revision: next.revision + 1 };
        this.refusal.value = null;
      } catch (error) {
        if (hasCode(error, "too_large", "write_failed", "validation_error")) {
          this.refusal.value = messageOf(error);
        }
      }
      this.#note();
    });
  }

  /** Takes the server's value, after any save in flight, whose echo it may be. */
  adopt(saved: Saved<T>): void {
    this.#work = this.#work.then(() => this.#take(saved));
  }

  /** Ends a conflict. */
  keep(whose: "mine" | "theirs"): void {
    const theirs = this.conflict.peek();
    if (!theirs) return;
    this.#saved = theirs;
    this.conflict.value = null;
    this.edit(whose === "mine" ? this.value.peek() : theirs.value);
  }

  /** Sets both sides, once a Send has used the value up. */
  reset(saved: Saved<T>, value: T = saved.value): void {
    if (saved.revision >= this.revision) this.#saved = saved;
    this.conflict.value = this.refusal.value = null;
    this.edit(value);
  }

  get #dirty(): boolean {
    return !this.saver.same(this.value.peek(), this.#saved.value);
  }

  #take(saved: Saved<T>): void {
    if (saved.revision <= this.revision) return;
    if (!this.#dirty) this.value.value = saved.value;
    const agrees = this.saver.same(this.value.peek(), saved.value);
    if (agrees) this.#saved = saved;
    this.conflict.value = agrees ? null : saved;
    this.#note();
  }

  #note(): void {
    this.unsaved.value = this.#dirty;
    try {
      if (!this.#dirty) sessionStorage.removeItem(this.saver.id);
      else {sessionStorage.setItem(
          this.saver.id,
          JSON.stringify({ saved: this.#saved, value: this.value.peek() }),
        );}
    } catch {
      // Over the browser's quota. The save to the server goes ahead all the same.
    }
  }
}
