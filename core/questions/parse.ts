import { LIMITS } from "../limits.ts";
import { type Block, findBlocks } from "./blocks.ts";
import { namedChoices, readChoices } from "./choices.ts";
import { normalText, questionKey } from "./key.ts";
import { readParts } from "./parts.ts";
import { firstWarnings, oneLine } from "../text.ts";
import type { ParsedQuestion, QuestionKind } from "../wire.ts";

const KINDS = new Map<string, QuestionKind>([
  ["", "single"],
  ["-single", "single"],
  ["-multi", "multi"],
  ["-text", "text"],
]);
const NEGATIVE = /^(?:no|none|nothing|n\/a|false|[-–—]*)$/;
const VERDICTS = ["Approve", "Request changes"].map((text) => ({ text, more: [], code: [], settled: false }));

function said(values: string[]): string[] {
  return values.map((value) => value.trim()).filter((value) => !NEGATIVE.test(normalText(value)));
}

function readQuestion(block: Block, position: number, warn: (text: string) => void): ParsedQuestion | null {
  const asked = KINDS.get(block.suffix.replace("_", "-"));
  if (!asked) {
    const opener = oneLine(`:::question${block.suffix}`, 40);
    warn(`${opener} is shown as text. Open with :::question, :::question-multi or :::question-text.`);
    return null;
  }
  const parts = readParts(block, { withChoices: block.name === "question" && asked !== "text" });
  const { prompt, items, keywords, context } = block.name === "review"
    ? {
      ...parts,
      prompt: parts.prompt ?? { text: "Do you approve this?", line: block.first },
      items: VERDICTS,
    }
    : parts;
  if (!prompt) {
    warn("the block has no prompt, so it is shown as text. Put the question on its first line.");
    return null;
  }
  const choices = readChoices(items);
  if (choices.length < items.length) warn("an empty or repeated choice was left out.");
  const kind = choices.length ? asked : "text";
  const recommendation = keywords.recommended.filter(Boolean).join(", ").trim() || null;
  let named = recommendation && choices.length <= LIMITS.choices ? namedChoices(recommendation, choices) : [];
  if (kind === "single" && named.length > 1) named = [];
  for (const choice of named) choice.recommended = true;
  return {
    key: questionKey(kind, prompt.text),
    position,
    kind,
    prompt: prompt.text,
    context,
    choices,
    recommendation,
    suggested_text: named.length ? null : recommendation,
    stopped: said(keywords.stopped).join(" ") || null,
    holds_up: said(keywords.holds.flatMap((value) => value.split(";"))),
    line: prompt.line,
    first_line: block.first,
    last_line: block.last,
  };
}

/** Reads a body's questions, in linear time. It never throws: what it cannot read is a warning. */
export function parseQuestions(body: string): { questions: ParsedQuestion[]; warnings: string[] } {
  const { blocks, swallowedFrom } = findBlocks(body);
  const questions: ParsedQuestion[] = [];
  const warnings: string[] = [];
  const uses = new Map<string, number>();
  if (swallowedFrom) {
    warnings.push(`Line ${swallowedFrom}: this code fence never closes, so the rest is shown as code.`);
  }
  for (const block of blocks.filter(({ name }) => name !== "chapter")) {
    const question = readQuestion(
      block,
      questions.length + 1,
      (text) => warnings.push(`Line ${block.first}: ${text}`),
    );
    if (!question) continue;
    const use = (uses.get(question.key) ?? 0) + 1;
    uses.set(question.key, use);
    questions.push(use > 1 ? { ...question, key: `${question.key}-${use}` } : question);
    // One over the limit is enough for the refusal.
    if (questions.length > LIMITS.questions) break;
  }
  return { questions, warnings: firstWarnings(warnings) };
}
