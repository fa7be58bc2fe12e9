/** Sorts the lines of one block into prompt, choices, keyword lines and context. */
import type { Block, BlockLine } from "./blocks.ts";
import { normalText } from "./key.ts";

export interface Item {
  text: string;
  /** What is nested under the item. */
  more: string[];
  /** The lines of the code fences that are nested under it. */
  code: string[];
  /** Its letter or number, if its list has those. */
  marker: string | null;
  settled: boolean;
}

type Keyword = "recommended" | "stopped" | "holds" | "decision";

export interface Parts {
  prompt: { text: string; line: number } | null;
  items: Item[];
  keywords: Record<Keyword, string[]>;
  context: string;
}

const BULLET = /^(?:[-*+•]|(\d{1,9}|[a-z])[.)]|\((\d{1,9}|[a-z])\))\s+(?:\[([ x]?)\](?:\s+|$))?(.*)/is;
const KEYWORD =
  /^(?:(?:[-*+]|->|→)\s+)?([*_]{0,3})(recommend(?:ed|ation)|stopped|holds[ -]up|decision)([*_]{0,3}) ?[:：](.*)/is;
const ARROW = /^(?:->|→)(.*)/s;
const RULE = /^[-*_][-*_ ]{2,}$/;

const NO = "no|nope|none|nothing|n/a|false|not stopped|not blocked|not yet";
const NEGATIVE = new RegExp(`^(?:${NO}|[-–—]*)$`);
const NO_WITH_REMARK = new RegExp(`^(?:(?:${NO})(?:[,;] |[.!] \\D| ?[—–]| --? )|no \\()`);
const OPEN_END = /(?:,|\b(?:and|or|the|a|an|to|of|for|with|in))$/;
const QUESTION_WORD =
  /^(?:which|what|how|where|when|who|why|should|shall|can|may|do|does|is|are|will|would)\b/i;
const SENTENCE_END = /[.?!:。？！：][*_`"”')]{0,4}$/;

/** Whether the value of a `Stopped:` or `Holds up:` line means no, as "none" and "n/a" do. */
export function isNegative(value: string): boolean {
  return NEGATIVE.test(normalText(value));
}

function indentOf(line: BlockLine): number {
  return line.text.length - line.text.trimStart().length;
}

function leastIndent(lines: BlockLine[]): number {
  return lines.reduce((least, line) => line.text.trim() ? Math.min(least, indentOf(line)) : least, Infinity);
}

function readKeyword(text: string): { keyword: Keyword; value: string } | null {
  const [, opening = "", word, closing, rest = ""] = KEYWORD.exec(text) ?? [];
  if (!word) {
    const value = ARROW.exec(text)?.[1];
    return value === undefined ? null : { keyword: "recommended", value: value.trim() };
  }
  // Bold closes after the word, after the colon or at the end of the line.
  let value = rest;
  if (opening && !closing) {
    if (rest.startsWith(opening)) value = rest.slice(opening.length);
    else if (rest.endsWith(opening)) value = rest.slice(0, -opening.length);
  }
  // Only "Decision: when answered" is a keyword line. Any other line that starts with "Decision:" is the agent's prose.
  if (/^d/i.test(word)) return normalText(value) === "when answered" ? { keyword: "decision", value } : null;
  const keyword = /^r/i.test(word) ? "recommended" : /^s/i.test(word) ? "stopped" : "holds";
  return { keyword, value: value.trim() };
}

function readBullet(
  line: BlockLine,
): { box: string | undefined; text: string; marker: string | null } | null {
  const text = line.text.trim();
  const match = line.fenced || !text || RULE.test(text) || readKeyword(text) ? null : BULLET.exec(text);
  return match && { marker: match[1] ?? match[2] ?? null, box: match[3], text: match[4] ?? "" };
}

/** The lines that start a choice: task items, or with none, the outermost bullets. */
function choiceLines(lines: BlockLine[]): Set<BlockLine> {
  const bullets = lines.filter(readBullet);
  const tasks = bullets.filter((line) => readBullet(line)?.box !== undefined);
  if (tasks.length) return new Set(tasks);
  // One more space lines `9.` up with `10.`; it takes two to nest.
  const outermost = leastIndent(bullets) + 1;
  return new Set(bullets.filter((line) => indentOf(line) <= outermost));
}

function withoutHeading(text: string): string {
  return text.replace(/^#{1,6}(?:\s+|$)/, "");
}

/** The following lines that belong to the prompt, because its sentence is unfinished and they complete it. */
function wrappedLines(prompt: BlockLine, { lines }: Block): BlockLine[] {
  const wrapped: BlockLine[] = [];
  let last = prompt.text.trim();
  for (const line of lines.slice(lines.indexOf(prompt) + 1)) {
    const text = line.text.trim();
    if (
      SENTENCE_END.test(last.slice(-5)) || line.fenced || !/^[^#>|]/.test(text) || readKeyword(text) ||
      readBullet(line)
    ) break;
    wrapped.push(line);
    last = text;
  }
  const first = prompt.text.trim();
  const goesOn = QUESTION_WORD.test(first) || !/^\p{Lu}/u.test(wrapped[0]?.text.trim() ?? "");
  const isOneSentence = OPEN_END.test(first.slice(-6)) || (goesOn && /[?？]/.test(last.slice(-5)));
  return isOneSentence && !first.startsWith("#") ? wrapped : [];
}

export function readParts(block: Block, { withChoices }: { withChoices: boolean }): Parts {
  const choices = withChoices ? choiceLines(block.lines) : new Set<BlockLine>();
  const title = withoutHeading(block.title);
  let prompt = title ? { text: title, line: block.first } : null;
  const items: Item[] = [];
  const keywords: Parts["keywords"] = { recommended: [], stopped: [], holds: [], decision: [] };
  const context: BlockLine[] = [];
  // The item or keyword line that later lines may continue.
  let last: { indent: number; item?: Item; values?: string[] } | undefined;
  let adjacent = false;
  // The item that the current code fence is nested under, and how far the fence is indented.
  let fence: { item?: Item; indent: number } | undefined;

  let wrapped = new Set<BlockLine>();

  for (const line of block.lines) {
    if (wrapped.has(line)) continue;
    const text = line.text.trim();
    const indent = indentOf(line);
    const keyword = line.fenced || !text ? null : readKeyword(text);
    const bullet = readBullet(line);
    const nested = last !== undefined && indent > last.indent;
    if (!line.fenced) fence = undefined;
    else fence ??= { item: nested ? last?.item : undefined, indent };
    if (fence?.item) {
      fence.item.code.push(line.text.slice(Math.min(indent, fence.indent)));
    } else if (line.fenced || !text) {
      context.push(line);
    } else if (
      keyword && keyword.keyword !== "recommended" && NO_WITH_REMARK.test(normalText(keyword.value))
    ) {
      last = undefined;
      context.push(line);
    } else if (keyword) {
      keywords[keyword.keyword].push(keyword.value);
      last = keyword.keyword === "decision" ? undefined : { indent, values: keywords[keyword.keyword] };
    } else if (bullet && choices.has(line)) {
      const item = {
        text: bullet.text,
        more: [],
        code: [],
        marker: bullet.marker,
        settled: bullet.box?.toLowerCase() === "x",
      };
      items.push(item);
      last = { indent, item };
    } else if (last?.item && adjacent && !bullet && !last.item.more.length) {
      last.item.text += ` ${text}`;
    } else if (last?.item && nested) {
      last.item.more.push(bullet?.text ?? text);
    } else if (last?.values && nested && adjacent) {
      last.values.push(`${last.values.pop()} ${text}`);
    } else {
      last = undefined;
      if (prompt || bullet || !withoutHeading(text)) context.push(line);
      else {
        wrapped = new Set(wrappedLines(line, block));
        prompt = {
          text: [withoutHeading(text), ...[...wrapped].map((each) => each.text.trim())].join(" "),
          line: line.number,
        };
      }
    }
    adjacent = text !== "" && !line.fenced;
  }

  const margin = leastIndent(context);
  return {
    prompt,
    items,
    keywords,
    context: context.map((line) => line.text.slice(margin)).join("\n").trim(),
  };
}
