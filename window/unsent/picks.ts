/** What the person has chosen and written for some questions. */
import { isBlank } from "../../core/answer.ts";
import type { AnswerInput } from "../../core/requests.ts";
import type { Question } from "../../core/wire.ts";
import { Field, type Saver } from "./field.ts";
import { inEffect, questionId, savedPick } from "./savers.ts";

export class Picks {
  protected readonly picks = new Map<string, Field<AnswerInput>>();

  constructor(readonly saverOf: (question: Question) => Saver<AnswerInput>) {}

  pick(question: Question): Field<AnswerInput> {
    const id = questionId(question);
    const field = this.picks.get(id) ?? new Field(savedPick(question), this.saverOf(question));
    this.picks.set(id, field);
    return field;
  }

  answerTo(question: Question): AnswerInput {
    return inEffect(this.pick(question).value.value);
  }

  hasPick(question: Question): boolean {
    return question.state !== "sent" && !isBlank(this.answerTo(question));
  }

  /** Changes part of an answer. Choosing or writing ends a skip, and a note does not. */
  change(question: Question, change: AnswerInput, delay = 0): void {
    const field = this.pick(question);
    const before = "note" in change ? field.value.peek() : { ...this.answerTo(question), skipped: false };
    field.edit({ ...before, ...change }, delay);
  }

  choose(question: Question, label: string): void {
    if (question.kind === "single") return this.change(question, { selected: [label], other: "" });
    const { selected = [] } = this.answerTo(question);
    const labels = question.choices.map((choice) => choice.label);
    this.change(question, {
      selected: labels.filter((each) => selected.includes(each) !== (each === label)),
    });
  }

  toggleRemember(question: Question): void {
    const field = this.pick(question);
    field.edit({ ...field.value.peek(), remember: !field.value.peek().remember, replaces: undefined });
  }

  toggleSkip(question: Question): void {
    const field = this.pick(question);
    field.edit({ ...field.value.peek(), skipped: !field.value.peek().skipped });
  }
}
