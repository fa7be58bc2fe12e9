/** The questions on screen, of a thread or of a prompt, and the one that the keys answer. */
import { type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { isDecided } from "../../../core/answer.ts";
import type { Decision, Question } from "../../../core/wire.ts";
import { Guard } from "./guard.ts";
import type { Picks } from "./picks.ts";
import { questionId } from "./savers.ts";

export abstract class QuestionSet {
  /** The highlighted question, which takes typing while it is on screen. Only the person's own actions move it. */
  readonly currentId: Signal<string | null> = signal(null);
  /** The questions that can be answered and are drawn. No other takes a key. */
  abstract readonly questions: ReadonlySignal<Question[]>;
  /** A thread's question can be skipped, and its answer remembered. A prompt's cannot. */
  abstract readonly isInThread: boolean;

  constructor(readonly picks: Picks, readonly guard: Guard) {}

  highlight(question: Question): void {
    this.currentId.value = questionId(question);
  }

  /** The decisions on the same question, newest first. */
  decidedOn(_question: Question): Decision[] {
    return [];
  }

  get current(): Question | undefined {
    return this.questions.value.find((question) => questionId(question) === this.currentId.value);
  }

  get undecided(): Question[] {
    return this.questions.value.filter((question) => !isDecided(this.picks.answerTo(question)));
  }

  /** The question after or before the current one. With none, it is the first that has no answer. */
  neighbour(by: 1 | -1): Question | undefined {
    const { current, questions: { value: questions } } = this;
    return current ? questions[questions.indexOf(current) + by] : this.undecided[0] ?? questions[0];
  }

  /** Makes the first question that has no answer the current one. */
  begin(): void {
    const first = this.undecided[0] ?? this.questions.peek()[0];
    this.currentId.value = first ? questionId(first) : null;
  }
}
