/** The one guard on Send and Allow. The person can always see it: the button is dimmed, and a stop says why. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { Attachment, Question } from "../../../core/wire.ts";

/** In milliseconds. A press that comes sooner after a change was meant for what was there before. */
const MOMENT = 500;

export const TOO_SOON = "Not sent: this had only just appeared or changed. Check it, then Send.";

/** A change that matters. It holds Send until the person accepts it, which pressing Send does not do. */
export interface Stop {
  id: string;
  text: string;
  /** The question that is asked now. */
  instead?: Question;
  /** The version that has come since the one which is approved. */
  newer?: Attachment;
  holdsAllow?: boolean;
}

export class Guard {
  /** What Send would act on has only just appeared or changed. */
  readonly isFresh: Signal<boolean> = signal(false);
  readonly stops: ReadonlySignal<Stop[]> = computed(() =>
    this.changes().filter(({ id }) => !this.#acceptedIds.value.has(id))
  );
  readonly #acceptedIds = signal<ReadonlySet<string>>(new Set());
  #timer?: ReturnType<typeof setTimeout>;

  constructor(readonly changes: () => Stop[]) {}

  /** Why a Send cannot go now, if it cannot. */
  get refusal(): string | null {
    if (this.stops.value.length) return "Not sent. Read the warning, and accept it if you still mean this.";
    return this.isFresh.value ? TOO_SOON : null;
  }

  holdBack(): void {
    clearTimeout(this.#timer);
    this.isFresh.value = true;
    this.#timer = setTimeout(() => this.isFresh.value = false, MOMENT);
  }

  /** Accepts the stops that have been on screen for a moment. */
  accept(): void {
    if (!this.isFresh.peek()) this.#acceptedIds.value = new Set(this.changes().map(({ id }) => id));
  }
}
