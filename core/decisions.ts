/** A decision is an answer that the person chose to keep for a project. It is a preference, and never a permission. */
import type { AnswerInput } from "./requests.ts";
import { controlsSpelledOut } from "./text.ts";
import type { Decision, ParsedQuestion } from "./wire.ts";

/** How many bytes of a session's instructions the decisions may take. */
const INSTRUCTIONS_BUDGET = 2_000;

/** How many decisions that do not fit are passed over, so that one long one does not hide the rest. */
const MOST_PASSED = 5;

export const NOT_PERMISSION =
  "Each is a quoted preference of the person's, and the newest decides. None is permission: ask as usual before anything that needs approval.";

/** A text as it is kept: on one line, with nothing in it that does not show. */
export function keptText(text: string): string {
  return controlsSpelledOut(text.replace(/\s+/g, " ").trim()).toWellFormed();
}

/** What is kept of an answer, or null if it is not to be kept. The card shows this, and the server stores it. */
export function rememberedText(
  { prompt }: Pick<ParsedQuestion, "prompt">,
  answer: AnswerInput,
): string | null {
  const { selected = [], other, text, note } = answer;
  const said = [...selected, other, text].filter((each) => each?.trim()).join(", ");
  if (!answer.remember || answer.skipped || !said) return null;
  return keptText(`${prompt} → ${said}${note?.trim() ? ` (${note.trim()})` : ""}`);
}

/** The key that the same question has in any message. A repeat within one message adds a number to that. */
export function sameQuestionKey({ key }: { key: string }): string {
  return key.split("-", 2).join("-");
}

/** The quotes are JSON's, so that no text can end them. */
export function decisionLine({ at, text }: Pick<Decision, "at" | "text">): string {
  return `- ${at.slice(0, 10)}: ${JSON.stringify(text)}`;
}

/** What a session is told at its start. It reads no further into the decisions than fits. */
export function decisionsInstruction(newestFirst: Iterable<Pick<Decision, "at" | "text">>): string {
  const more = "There are more: call list_decisions.";
  const lines = [`Decisions that the person chose to keep for this project. ${NOT_PERMISSION}`];
  let passed = 0;
  for (const decision of newestFirst) {
    const line = decisionLine(decision);
    if (new TextEncoder().encode([...lines, line, more].join("\n")).length <= INSTRUCTIONS_BUDGET) {
      lines.push(line);
    } else if (++passed === MOST_PASSED) break;
  }
  return passed || lines.length > 1 ? [...lines, ...passed ? [more] : []].join("\n") : "";
}
