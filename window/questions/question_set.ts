/** The questions on screen, of a thread or of a prompt, and the one that the keys answer. */
import { type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { isDecided } from "../../core/answer.ts";
import type { Decision, Question } from "../../core/wire.ts";
import type { Picks } from "../unsent/picks.ts";
import { questionId } from "../unsent/savers.ts";

export abstract class QuestionSet {
  /** Only the person's own actions move it. */
  readonly currentId: Signal<string | null> = signal(null);
  /** The questions that can be answered and are drawn. No other takes a key. */
  abstract readonly questions: ReadonlySignal<Question[]>;
  /** Whether a question can be skipped, a choice be answered in the person's own words, and an answer be remembered. */
  abstract readonly takes: { skip: boolean; other: boolean; remember: boolean };

  constructor(readonly picks: Picks) {}

  get takesKeys(): boolean {
    return true;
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

  /** The question after or before the current one. At either end it is the current one. */
  neighbour(by: 1 | -1): Question | undefined {
    const { current, questions: { value: questions } } = this;
    return current ? questions[questions.indexOf(current) + by] ?? current : questions[0];
  }

  /** Makes the first question that has no answer the current one. */
  begin(): void {
    const first = this.undecided[0] ?? this.questions.peek()[0];
    this.currentId.value = first ? questionId(first) : null;
  }
}
