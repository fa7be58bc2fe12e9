/** One thread, with what the person has picked and typed in it. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { isBlank, recommendedAnswer } from "../../core/answer.ts";
import { isAnswerable } from "../../core/states.ts";
import type { AnswerInput } from "../../core/requests.ts";
import { type AgentMessage, isReply, type Question, type Thread } from "../../core/wire.ts";
import { Field } from "../unsent/field.ts";
import {
  draftSaver,
  type DraftValue,
  pickSaver,
  questionId,
  savedDraft,
  savedPick,
} from "../unsent/savers.ts";
import { reuse } from "../list/list.ts";
import { Sender } from "../composer/sender.ts";

/** Milliseconds from a keystroke to its save. */
export const TYPING_DELAY = 300;

export class Editor {
  readonly thread: Signal<Thread>;
  readonly draft: Field<DraftValue>;
  /** Files on their way into the draft. */
  readonly uploads: Set<Promise<void>> = new Set();
  readonly sender: Sender = new Sender(this);
  /** The question that the number keys answer. Only the person's own actions move it. */
  readonly activeId: Signal<string | null> = signal(null);
  /** Messages up to this seq had been read when the thread was opened. */
  readonly readSeq: Signal<number> = signal(0);
  /** The message that a reply answers. It stays put while a draft is being written. */
  readonly target: Signal<AgentMessage>;
  readonly #picks = new Map<string, Field<AnswerInput>>();

  /** The questions that can be answered, which an agent's resolve does not take away. */
  readonly questions: ReadonlySignal<Question[]> = computed(() => {
    const { messages, resolved_by } = this.thread.value;
    return messages.flatMap((message) => message.questions)
      .filter((question) =>
        isAnswerable(question) || (question.state === "closed" && resolved_by === "agent")
      );
  });

  readonly answered: ReadonlySignal<Question[]> = computed(() =>
    this.questions.value.filter((question) => !isBlank(this.pick(question).value.value))
  );

  constructor(thread: Thread) {
    this.thread = signal(thread);
    this.draft = new Field(savedDraft(thread.draft), draftSaver(thread.thread_id));
    this.target = signal(lastAgentMessage(thread));
    this.update(thread);
    this.enter();
  }

  get id(): string {
    return this.thread.peek().thread_id;
  }

  get fields(): (Field<AnswerInput> | Field<DraftValue>)[] {
    return [this.draft, ...this.questions.peek().map((question) => this.pick(question))];
  }

  get active(): Question | undefined {
    return this.questions.value.find((question) => questionId(question) === this.activeId.value);
  }

  pick(question: Question): Field<AnswerInput> {
    const id = questionId(question);
    const field = this.#picks.get(id) ?? new Field(savedPick(question), pickSaver(question));
    this.#picks.set(id, field);
    return field;
  }

  update(thread: Thread): void {
    for (const question of thread.messages.flatMap((message) => message.questions)) {
      this.pick(question).adopt(savedPick(question));
    }
    this.draft.adopt(savedDraft(thread.draft));
    this.thread.value = {
      ...thread,
      messages: reuse(this.thread.peek().messages, thread.messages, (each) => each.message_id),
    };
    if (!this.draft.value.peek().text) this.target.value = lastAgentMessage(thread);
  }

  /** The person opens the thread. */
  enter(): void {
    const questions = this.questions.peek();
    const first = questions.find((question) => !this.answered.peek().includes(question)) ?? questions[0];
    this.activeId.value = first ? questionId(first) : null;
    this.readSeq.value = this.thread.peek().seen_seq;
  }

  /** Makes the next or the previous question the active one, if there is one. */
  move(by: 1 | -1): void {
    const questions = this.questions.peek();
    const next = this.active ? questions[questions.indexOf(this.active) + by] : questions[0];
    if (next) this.activeId.value = questionId(next);
  }

  /** Changes part of an answer. Choosing or writing ends a skip. */
  change(question: Question, change: AnswerInput, delay = 0): void {
    const field = this.pick(question);
    const answer = field.value.peek();
    field.edit({ ...answer, skipped: "note" in change && answer.skipped, ...change }, delay);
  }

  choose(question: Question, label: string): void {
    const { selected = [] } = this.pick(question).value.peek();
    if (question.kind === "single") this.change(question, { selected: [label], other: "" });
    else {this.change(question, {
        selected: selected.includes(label) ? selected.filter((each) => each !== label) : [...selected, label],
      });}
  }

  toggleSkip(question: Question): void {
    const field = this.pick(question);
    const { note, skipped } = field.value.peek();
    field.edit({ note, skipped: !skipped });
  }

  /** The unanswered questions that have a recommendation. */
  get recommendable(): Question[] {
    return this.questions.value.filter((question) =>
      recommendedAnswer(question) && !this.answered.value.includes(question)
    );
  }

  takeRecommendations(): void {
    for (const question of this.recommendable) this.change(question, recommendedAnswer(question) ?? {});
  }
}

function lastAgentMessage({ messages }: Thread): AgentMessage {
  const message = messages.findLast((each): each is AgentMessage => !isReply(each));
  if (!message) throw new Error("A thread starts with an agent's message");
  return message;
}
