import { rememberedText } from "./decisions.ts";
import { invalid } from "./errors.ts";
import { checkTextSize } from "./limits.ts";
import { promptLine } from "./prose.ts";
import { oneLine } from "./text.ts";
import type { AnswerInput } from "./requests.ts";
import type { Answer, ParsedQuestion } from "./wire.ts";

/** True when the input chooses, writes an answer or skips. A note alone does none of these. */
export function isDecided({ selected, other, text, skipped }: AnswerInput): boolean {
  return Boolean(selected?.length || other?.trim() || text?.trim() || skipped);
}

export function isBlank(input: AnswerInput): boolean {
  return !isDecided(input) && !input.note?.trim();
}

/** A question as a sentence names it. */
export function quotedPrompt(question: Pick<ParsedQuestion, "prompt" | "literal">): string {
  return `“${promptLine(question, 80)}”`;
}

/** Checks an input against its question. `field` names the input in an error. */
export function toAnswer(question: ParsedQuestion, input: AnswerInput, field: string): Answer {
  const { key, kind, prompt } = question;
  const named = quotedPrompt(question);
  const labels = question.choices.map((choice) => choice.label);
  const chosen = new Set(input.selected);
  const [other, text, note] = [input.other, input.text, input.note].map((typed) =>
    typed?.trim() ? typed : undefined
  );
  const picks = chosen.size + (other ? 1 : 0);

  const unknown = chosen.values().find((label) => !labels.includes(label));
  if (unknown !== undefined) {
    throw invalid(
      `${field}.selected`,
      `"${oneLine(unknown, 80)}" is not a choice of ${named}. Use a label as given.`,
    );
  }
  if (kind === "single" && picks > 1) {
    throw invalid(`${field}.selected`, `${named} takes one choice, not ${picks}.`);
  }
  if (kind === "text" && other) {
    throw invalid(`${field}.other`, `${named} has no choices. Answer it in text.`);
  }
  if (kind !== "text" && text) {
    throw invalid(`${field}.text`, `${named} has choices. Use selected, other or note.`);
  }
  if (input.skipped && (picks || text)) {
    throw invalid(`${field}.skipped`, `${named} is both skipped and answered.`);
  }
  if (isBlank(input)) throw invalid(field, `The answer to ${named} is empty. Choose, write or skip.`);
  checkTextSize("The answer", [other, text, note].join(""));

  return {
    v: 1,
    key,
    kind,
    prompt,
    selected: labels.filter((label) => chosen.has(label)),
    ...(other && { other }),
    ...(text && { text }),
    ...(note && { note }),
    ...(input.skipped && { skipped: true }),
    ...(rememberedText(question, input) &&
      { remember: true, ...(input.replaces && { replaces: input.replaces }) }),
  };
}

/** The agent's recommendation as an answer, if it made one. */
export function recommendedAnswer(question: ParsedQuestion): AnswerInput | null {
  const selected = question.choices.filter((choice) => choice.recommended).map((choice) => choice.label);
  if (selected.length) return { selected };
  if (!question.suggested_text) return null;
  return question.kind === "text" ? { text: question.suggested_text } : { other: question.suggested_text };
}

/** An answer in a few words, without its note. */
export function answerSummary({ selected = [], other, text, skipped }: AnswerInput): string {
  return skipped ? "Skipped" : [...selected, other, text].filter(Boolean).join(", ") || "No choice";
}
