/** What is typed at a question is its answer, as at a terminal's menu: numbers pick, and anything else is words. */
import type { AnswerInput } from "../../../core/requests.ts";
import { DENY } from "../../../core/sessions/allow.ts";
import type { Question } from "../../../core/wire.ts";

/** The one field of a question that takes typing. */
export interface AnswerLine {
  text: string;
  /** The part of the answer that its words go into. */
  part: "text" | "other" | "note";
  /** The answer that the typing began from. A pick by a number is undone once more is typed after it. */
  before: AnswerInput;
}

type Asked = Pick<Question, "kind" | "choices">;

const NUMBER = /^\d+(\.\d+)?$/;

/** The number that picks each choice: its place, or where any label is a number, only that. */
export function numbersOf({ choices }: Asked): (string | undefined)[] {
  const own = choices.map(({ label }) => NUMBER.exec(label.trim())?.[0]);
  return own.some(Boolean) ? own : choices.map((_, i) => `${i + 1}`);
}

/** The labels that a text picks. It picks none unless it is nothing but the numbers of choices. */
export function pickedBy(question: Asked, text: string): string[] {
  // An input method can give digits and commas in their wide form.
  const typed = new Set(text.normalize("NFKC").match(/[^\s,]+/g));
  const numbers = numbersOf(question);
  const labels = question.choices.filter((_, i) => typed.has(numbers[i]!)).map(({ label }) => label);
  return labels.length === typed.size && (question.kind === "multi" || typed.size === 1) ? labels : [];
}

/** The line of an answer that was not just typed. After a choice, words are its note. */
export function lineOf({ kind }: Asked, answer: AnswerInput, isPermission: boolean): AnswerLine {
  const isChosen = Boolean(answer.selected?.length) && !answer.other;
  const part = kind === "text" ? "text" : isChosen || isPermission ? "note" : "other";
  return { text: answer[part] ?? "", part, before: answer };
}

/** At a permission, words are the reason for a Deny, whatever was picked before them. */
export function answerOf(
  question: Asked,
  { text, part, before }: AnswerLine,
  isPermission: boolean,
): AnswerInput {
  const picked = pickedBy(question, text);
  if (picked.length) return { ...before, skipped: false, [part]: "", selected: picked };
  const isInstead = part === "other" && question.kind === "single";
  const selected = isPermission && text.trim() ? [DENY] : isInstead ? [] : before.selected;
  return { ...before, skipped: false, [part]: text, selected };
}
