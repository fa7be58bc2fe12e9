/** The prompt that the address names. Its picks stay in this page, since a prompt often holds secrets. */
import { computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { messageOf } from "../../core/errors.ts";
import type { Comment } from "../../core/requests.ts";
import type { SessionWait } from "../../core/sessions/waits.ts";
import type { PromptCard } from "../../core/sessions/wire.ts";
import type { Question } from "../../core/wire.ts";
import { call } from "../connection/api.ts";
import { list } from "../list/list.ts";
import { QuestionSet } from "../questions/question_set.ts";
import { Comments } from "../review/comments.ts";
import { Picks } from "../unsent/picks.ts";
import { waits } from "./sessions.ts";

/** A prompt that has appeared or moved takes no key for this many milliseconds: that key was meant for something else. */
const SETTLING = 700;

/** Each prompt's place among the others, and since when it has had that. */
let places = new Map<string, { index: number; at: number }>();

/** The cards that were fetched, for as long as their prompts are open. */
const cards = new Map<string, PromptCard>();

effect(() => {
  const prompts = waits.value.flatMap(({ prompt }) => prompt ?? []);
  places = new Map(prompts.map(({ id }, index) => {
    const known = places.get(id);
    return [id, known?.index === index ? known : { index, at: performance.now() }];
  }));
  for (const id of cards.keys()) if (!places.has(id)) cards.delete(id);
});

export class OpenPrompt extends QuestionSet {
  /** As it was last seen, so that it stays on screen once it has closed. */
  #last?: SessionWait;
  #heldAt = -Infinity;
  /** Until it has come whole, there is no question to answer. */
  readonly card: Signal<PromptCard | undefined> = signal();
  /** Why it could not be fetched. */
  readonly cardFailure: Signal<string | null> = signal(null);
  #isFetching = false;
  readonly sending: Signal<boolean> = signal(false);
  readonly problem: Signal<string | null> = signal(null);
  readonly #comments: Signal<Comment[]> = signal([]);
  /** On the lines of a plan. They go as the reason of a Deny. */
  readonly comments: Comments = new Comments(this.#comments, (all) => this.#comments.value = all);

  readonly #listed = computed(() => waits.value.find(({ prompt }) => prompt?.id === this.id));
  readonly wait: ReadonlySignal<SessionWait | undefined> = computed(() =>
    this.#last = this.#listed.value ?? this.#last
  );
  readonly questions: ReadonlySignal<Question[]> = computed(() =>
    this.#listed.value?.prompt?.answerable && this.card.value?.questions || []
  );

  constructor(readonly id: string) {
    // Every value counts as saved, so none is sent anywhere or copied.
    super(new Picks(() => ({ threadId: id, name: "", same: () => true, save: () => Promise.resolve(null) })));
    this.card.value = cards.get(id);
  }

  async fetchCard(): Promise<void> {
    if (this.card.peek() || this.#isFetching) return;
    [this.#isFetching, this.cardFailure.value] = [true, null];
    try {
      const card = await call("GET /prompts/:id", { id: this.id });
      cards.set(this.id, card);
      this.holdBack();
      this.card.value = card;
    } catch (error) {
      this.cardFailure.value = messageOf(error);
    }
    this.#isFetching = false;
  }

  get takes(): QuestionSet["takes"] {
    return { skip: false, remember: false, other: this.wait.value?.prompt?.kind === "question" };
  }

  get isClosed(): boolean {
    return list.value !== null && !this.#listed.value;
  }

  get isComplete(): boolean {
    return this.questions.value.length > 0 && !this.undecided.length;
  }

  override get takesKeys(): boolean {
    return performance.now() - Math.max(this.#heldAt, places.get(this.id)?.at ?? -Infinity) > SETTLING;
  }

  /** It has come on screen at a moment that the person did not choose. */
  holdBack(): void {
    this.#heldAt = performance.now();
  }
}

export const openPrompt: Signal<OpenPrompt | null> = signal(null);
