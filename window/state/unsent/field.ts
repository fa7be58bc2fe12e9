/** One thing that the person edits and the server keeps by revision: a pick, or a draft. */
import { type Signal, signal } from "@preact/signals";
import { hasCode, messageOf, NO_ANSWER } from "../../../core/errors.ts";
import { BrowserCopy } from "./browser_copy.ts";

/** Milliseconds from a keystroke to its save. The browser's copy covers the time between. */
export const TYPING_DELAY = 1_000;
const RETRY_DELAY = 3_000;

export interface Saved<T> {
  value: T;
  revision: number;
}

export interface Saver<T> {
  threadId: string;
  /** Names the field within its thread. */
  name: string;
  /** Resolves with the server's newer value when it refuses for that. */
  save(value: T, over: Saved<T>): Promise<Saved<T> | null>;
  /** Whether the server would store the same for both. */
  same(a: T, b: T): boolean;
  /** One value with the changes that two tabs made to `base`, unless those touch the same thing. */
  merge?(base: T, mine: T, theirs: T): T | undefined;
  /** Whether a value holds more than the server stores of it. */
  holdsMore?(value: T): boolean;
}

/** Where the value is safe: on the server, about to be, in the browser's copy, or only in this tab. */
export type Safety = "saved" | "saving" | "browser" | "tab";

interface Copy<T> {
  value: T;
  saved: Saved<T>;
  unanswered?: T;
}

export class Field<T> {
  readonly value: Signal<T>;
  readonly safety: Signal<Safety> = signal("saved");
  /** What another tab saved while this one had changes of its own. */
  readonly conflict: Signal<Saved<T> | null> = signal(null);
  /** Why the server refused the last save. */
  readonly refusal: Signal<string | null> = signal(null);
  readonly #copy: BrowserCopy<Copy<T>>;
  #saved: Saved<T>;
  /** The value of a save that got no answer. If the server turns out to have it, that is no conflict. */
  #unanswered?: T;
  #failed = false;
  #work: Promise<void> = Promise.resolve();
  #timer?: ReturnType<typeof setTimeout>;

  constructor(saved: Saved<T>, readonly saver: Saver<T>) {
    this.#saved = saved;
    this.value = signal(saved.value);
    this.#copy = new BrowserCopy(saver.threadId, saver.name);
    this.#takeFound();
  }

  get revision(): number {
    return this.#saved.revision;
  }

  /** Whether the server may have a revision that this tab has not heard of. */
  get isInDoubt(): boolean {
    return this.#unanswered !== undefined;
  }

  /** Takes an edit and saves it, after `delay` milliseconds for typing. */
  edit(value: T, delay = 0): void {
    this.value.value = value;
    this.#note();
    if (delay) this.#flushIn(delay);
    else void this.flush();
  }

  /** Resolves when every edit so far was saved or failed to be. A failed one stays unsaved. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#work = this.#work.then(async () => {
      if (this.conflict.peek()) return;
      if (this.#unanswered !== undefined && !await this.#save(this.#unanswered)) return;
      if (this.#dirty && !this.conflict.peek()) await this.#save(this.value.peek());
      if (!this.#dirty) this.#takeFound();
    });
  }

  /** Takes the server's value, as a read of the thread gave it. */
  adopt(saved: Saved<T>): void {
    if (saved.revision <= this.revision) return;
    const { same } = this.saver;
    const isOwn = this.#unanswered !== undefined && same(this.#unanswered, saved.value);
    if (!isOwn && !this.#dirty) this.value.value = saved.value;
    if (isOwn || same(this.value.peek(), saved.value)) this.#agreeOn(saved);
    else {
      const merged = this.saver.merge?.(this.#saved.value, this.value.peek(), saved.value);
      if (merged) return this.restart(saved, merged);
      this.conflict.value = saved;
    }
    this.#note();
  }

  /** Goes on from the server's value with one that takes its place: after a Send, or to end a conflict. */
  restart(saved: Saved<T>, value: T): void {
    this.#agreeOn(saved.revision < this.revision ? this.#saved : saved);
    this.edit(value);
  }

  /** Gives up what is not saved, for the server's value. */
  discard(): void {
    const saved = this.conflict.peek() ?? this.#saved;
    this.restart(saved, saved.value);
  }

  get #dirty(): boolean {
    return !this.saver.same(this.value.peek(), this.#saved.value);
  }

  /** Further typing does not put the save off, so that steady typing is saved too. */
  #flushIn(delay: number): void {
    this.#timer ??= setTimeout(() => this.flush(), delay);
  }

  /** Resolves with whether the server answered. */
  async #save(value: T): Promise<boolean> {
    const over = this.#saved;
    this.#unanswered = value;
    this.#note();
    try {
      const newer = await this.saver.save(value, over);
      // A delete sets a conversation's revision back.
      if (newer && newer.revision < over.revision) this.#saved = { ...over, revision: -1 };
      if (newer) this.adopt(newer);
      else if (this.#saved === over) this.#agreeOn({ value, revision: over.revision + 1 });
    } catch (error) {
      this.#failed = true;
      if (hasCode(error, ...NO_ANSWER, "unauthorized")) {
        this.#flushIn(RETRY_DELAY);
        this.#note();
        return false;
      }
      // The composer says what became of a question or a thread.
      const isGone = hasCode(error, "thread_resolved", "question_superseded", "question_already_sent");
      this.refusal.value = isGone ? null : messageOf(error);
    }
    this.#unanswered = undefined;
    this.#note();
    return true;
  }

  #agreeOn(saved: Saved<T>): void {
    this.#saved = saved;
    this.#unanswered = undefined;
    this.#failed = false;
    this.conflict.value = this.refusal.value = null;
  }

  /** Goes on from a copy that a closed tab left, as that tab would have. */
  #takeFound(): void {
    const found = this.#copy.takeFound();
    if (!found) return;
    const current = this.#saved;
    // A restored backup can have a lower revision than the copy knew.
    this.#saved = found.saved.revision < current.revision ? found.saved : current;
    this.#unanswered = found.unanswered;
    this.value.value = found.value;
    this.adopt(current);
    this.edit(this.value.peek());
  }

  /** Brings the browser's copy and `safety` up to date. */
  #note(): void {
    const [value, dirty] = [this.value.peek(), this.#dirty];
    const needsCopy = dirty || this.#unanswered !== undefined || this.saver.holdsMore?.(value);
    const copied = needsCopy && this.#copy.write({ value, saved: this.#saved, unanswered: this.#unanswered });
    if (!needsCopy) this.#copy.erase();
    if (!dirty) this.refusal.value = null;
    const isStuck = this.#failed || this.conflict.peek();
    this.safety.value = !dirty ? "saved" : !isStuck ? "saving" : copied ? "browser" : "tab";
  }
}
