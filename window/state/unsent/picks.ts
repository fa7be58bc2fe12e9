/** What the person has chosen and written for some questions. */
import type { Signal } from "@preact/signals";
import { isBlank } from "../../../core/answer.ts";
import type { AnswerInput } from "../../../core/requests.ts";
import type { Question } from "../../../core/wire.ts";
import { type AnswerLine, answerOf, lineOf, pickedBy } from "./answer_line.ts";
import { TYPING_DELAY } from "./field.ts";
import { inEffect } from "./savers.ts";

function joined(...texts: (string | undefined)[]): string {
  return texts.filter((text) => text?.trim()).join("\n");
}

/** Where one answer is held. */
export interface Held {
  value: Signal<AnswerInput>;
  edit(value: AnswerInput, delay?: number): void;
}

export abstract class Picks {
  /** A permission takes no answer of the person's own. */
  readonly isPermission: boolean = false;
  /** The line that made an answer. Once the answer is changed in any other way, its numbers have done their work. */
  readonly #lines = new WeakMap<AnswerInput, AnswerLine>();

  abstract pick(question: Question): Held;

  answerTo(question: Question): AnswerInput {
    return inEffect(this.pick(question).value.value);
  }

  hasPick(question: Question): boolean {
    return question.state !== "sent" && !isBlank(this.answerTo(question));
  }

  line(question: Question): AnswerLine {
    return this.#lines.get(this.pick(question).value.value) ??
      lineOf(question, this.answerTo(question), this.isPermission);
  }

  type(question: Question, text: string, line: AnswerLine = this.line(question)): void {
    const answer = answerOf(question, { ...line, text }, this.isPermission);
    this.#lines.set(answer, { ...line, text });
    this.pick(question).edit(answer, pickedBy(question, text).length ? 0 : TYPING_DELAY);
  }

  /** Makes the words of the line the person's own answer, or among several choices their note again. */
  toggleOther(question: Question): void {
    const [answer, { part }] = [this.answerTo(question), this.line(question)];
    const to = answer.other && question.kind === "multi" ? "note" : "other";
    const words = to === "note" ? joined(answer.other, answer.note) : answer[part] ?? "";
    this.type(question, words, { text: "", part: to, before: { ...answer, [part]: "" } });
  }

  /** Changes part of an answer, or with no change only settles its line. It leaves a skip as it is. */
  change(question: Question, change: AnswerInput, delay = 0): void {
    const field = this.pick(question);
    field.edit({ ...field.value.peek(), ...change }, delay);
  }

  /** Gives another answer. Words that were typed as the answer become its note, so that none are lost. */
  replace(question: Question, answer: AnswerInput): void {
    const { other, text, note, remember, replaces } = this.answerTo(question);
    const own = [other, text].filter((typed) => typed !== (answer.other ?? answer.text));
    this.pick(question).edit({ remember, replaces, note: joined(...own, note), ...answer });
  }

  choose(question: Question, label: string): void {
    if (question.kind === "single") return this.replace(question, { selected: [label] });
    const { selected = [], ...rest } = this.answerTo(question);
    const labels = question.choices.map((choice) => choice.label);
    const toggled = labels.filter((each) => selected.includes(each) !== (each === label));
    this.pick(question).edit({ ...rest, skipped: false, selected: toggled });
  }

  toggleRemember(question: Question): void {
    this.change(question, { remember: !this.pick(question).value.peek().remember, replaces: undefined });
  }

  toggleSkip(question: Question): void {
    this.change(question, { skipped: !this.pick(question).value.peek().skipped });
  }
}
