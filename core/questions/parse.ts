import { VERDICTS } from "../review/verdict.ts";
import { LIMITS } from "../limits.ts";
import { type Block, findBlocks } from "./blocks.ts";
import { namedChoices, readChoices } from "./choices.ts";
import { questionKey } from "./key.ts";
import { isNegative, readParts } from "./parts.ts";
import { repairBody } from "./repair.ts";
import { firstWarnings, oneLine, splitLines } from "../text.ts";
import type { ParsedQuestion, QuestionKind } from "../wire.ts";

const KINDS = new Map<string, QuestionKind>([
  ["", "single"],
  ["-single", "single"],
  ["-multi", "multi"],
  ["-text", "text"],
]);
const BLOCK_LIKE = /(?<![\w:]):{2,} {0,3}[{[]?(?:question|review)/i;
const VERDICT_ITEMS = VERDICTS.map((text) => ({
  text,
  more: [],
  code: [],
  marker: null,
  settled: false,
}));

export interface Parsed {
  /** The body after any repair, as it is stored and shown. The questions' line numbers refer to this text. */
  body: string;
  questions: ParsedQuestion[];
  warnings: string[];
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
      items: VERDICT_ITEMS,
    }
    : parts;
  if (!prompt) {
    warn("the block has no prompt, so it is shown as text. Put the question on its first line.");
    return null;
  }
  const choices = readChoices(items, asked === "multi");
  const leftOut = [...new Set(items).difference(new Set(choices.values()))];
  if (leftOut.length) warn("an empty or repeated choice was left out.");
  const kind = choices.size ? asked : "text";
  const marked = [...choices.keys()].filter(({ recommended }) => recommended);
  const written = keywords.recommended.filter(Boolean).join(", ").trim();
  let named = written && choices.size <= LIMITS.choices ? namedChoices(written, choices) : [];
  if (kind === "single" && named.length > 1) named = [];
  if (!written) named = marked;
  for (const choice of choices.keys()) choice.recommended = named.includes(choice);
  const recommendation = written || named.map(({ label }) => label).join(", ") || null;
  return {
    key: questionKey(kind, prompt.text),
    position,
    kind,
    prompt: prompt.text,
    // What was nested under a choice that is left out still shows.
    context: [context, ...leftOut.flatMap(({ more, code }) => [...more, ...code])].join("\n").trim(),
    choices: [...choices.keys()],
    recommendation,
    suggested_text: named.length ? null : recommendation,
    stopped: keywords.stopped.map((value) => value.trim()).filter((value) => !isNegative(value)).join(" ") ||
      null,
    holds_up: keywords.holds.flatMap((value) => value.split(";")).map((value) => value.trim()).filter((
      value,
    ) => !isNegative(value)),
    line: prompt.line,
    first_line: block.first,
    last_line: block.last,
    ...(keywords.decision.length > 0 && { suggests_decision: true }),
  };
}

/** Reads a body's questions, in linear time. It never throws: what it cannot read is a warning. */
export function parseQuestions(given: string): Parsed {
  const { body, warnings } = repairBody(given);
  const { blocks, swallowedFrom } = findBlocks(body);
  const questions: ParsedQuestion[] = [];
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
  const strayLine = blocks.some(({ name }) => name !== "chapter") || swallowedFrom
    ? -1
    : splitLines(body).findIndex((line) => BLOCK_LIKE.test(line));
  if (strayLine >= 0) {
    warnings.push(
      `Line ${
        strayLine + 1
      } looks like a question block, but nothing was asked. To ask, start a line with :::question, outside any code or quote.`,
    );
  }
  return { body, questions, warnings: firstWarnings(warnings) };
}
