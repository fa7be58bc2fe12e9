/** A prompt that the person has opened. Its picks stay in this page, since a prompt often holds secrets. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { Comment } from "../../../core/requests.ts";
import { DENY } from "../../../core/sessions/prompt.ts";
import type { SessionWait } from "../../../core/sessions/waits.ts";
import type { PromptCard } from "../../../core/sessions/wire.ts";
import type { Question } from "../../../core/wire.ts";
import { call } from "../connection/api.ts";
import { Fetched } from "../connection/fetched.ts";
import { list } from "../lists/list.ts";
import { waits } from "../lists/sessions.ts";
import { Comments } from "../unsent/comments.ts";
import { Guard } from "../unsent/guard.ts";
import { Picks } from "../unsent/picks.ts";
import { QuestionSet } from "../unsent/question_set.ts";

export class OpenPrompt extends QuestionSet {
  /** As it was last seen, so that it stays on screen once it has closed. */
  #last?: SessionWait;
  readonly isInThread = false;
  /** Until it has come whole, there is no question to answer. */
  readonly card: Fetched<PromptCard> = new Fetched(async () => {
    const card = this.card.last.peek() ?? await call("GET /prompts/:id", { id: this.id });
    this.guard.holdBack();
    return card;
  });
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
    !this.whyNot && this.card.last.value?.questions || []
  );

  constructor(readonly id: string) {
    // Every value counts as saved, so none is sent anywhere or copied.
    const saver = { threadId: id, name: "", same: () => true, save: () => Promise.resolve(null) };
    super(new Picks(() => saver, () => this.wait.value?.prompt?.kind !== "question"), new Guard());
  }

  get isClosed(): boolean {
    return list.value !== null && !this.#listed.value;
  }

  get isComplete(): boolean {
    return this.questions.value.length > 0 && !this.undecided.length;
  }

  /** Why it cannot be answered from here, if it cannot. */
  get whyNot(): string | null {
    const { session, prompt } = this.#listed.value ?? {};
    if (!session || !prompt) return "This prompt has closed.";
    if (session.away) return `${session.machine} is away, so this can only be answered in its terminal.`;
    return prompt.answerable ? null : `Answer it in its terminal. ${prompt.only_shown}`;
  }

  /** Why a Send cannot go now. A Deny is always taken, so that nothing keeps the person from stopping an agent. */
  get refusal(): string | null {
    const isDeny = this.picks.isPermission() &&
      this.questions.value.some((each) => this.picks.answerTo(each).selected?.includes(DENY));
    return this.whyNot ?? (isDeny ? null : this.guard.refusal);
  }
}

const known = new Map<string, OpenPrompt>();

waits.subscribe(() => known.forEach(({ id, isClosed }) => isClosed && known.delete(id)));

/** It lasts as long as the tab and the prompt, so that a look at another thread loses no pick or comment. */
export function promptWith(id: string): OpenPrompt {
  const opened = known.get(id) ?? new OpenPrompt(id);
  known.set(id, opened);
  opened.guard.holdBack();
  return opened;
}

export const openPrompt: Signal<OpenPrompt | null> = signal(null);
