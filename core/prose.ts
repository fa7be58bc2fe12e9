/** Reads the Markdown of a message. */
import { chapterBlocks, chapterTitle } from "./review/guide.ts";
import { cut, oneLine, splitLines } from "./text.ts";
import type { Message, Question } from "./wire.ts";

/** Underscores, stars and backslashes that are part of a path, which Markdown would take for emphasis or an escape. */
const PATH_SIGNS = new RegExp(
  [
    // `src/__init__.py`, `__tests__/a.ts`, `self.__dict__` and `pages/_app`.
    /__\w{1,80}__(?=\.\w|[/\\])|(?<=[/\\]|\w\.)_\w{1,80}/,
    // `src/*.ts` and `src/**/a`.
    /(?<=\/)\*{1,2}(?=\.\w|\/)/,
    // A backslash in a word that starts as `C:\`, `.\`, `%HOME%\` or `\\server\`.
    /\\(?<=(?:\b[A-Za-z]:|(?<![\w.])\.{1,2}|%\w{1,40}%|(?<!\S)\\\\\w{1,80})\\(?:[^\s`*]{0,260}\\)?)(?!\||$)|(?<!\S)\\\\(?=\w{1,80}\\)/,
  ].map(({ source }) => source).join("|"),
  "y",
);

export function pathSignsAt(text: string, index: number): string | undefined {
  PATH_SIGNS.lastIndex = index;
  return "_*\\".includes(text[index] ?? " ") ? PATH_SIGNS.exec(text)?.[0] : undefined;
}

/** A line of Markdown as short plain text. An underscore inside a word is part of the word. */
export function plainLine(markdown: string, max: number): string {
  const plain = cut(markdown.trim(), max * 8)
    .replace(/^(?:#{1,6}|[-*+>]|\d+[.)])\s+/, "")
    .replace(/!?\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(
      /`+([^`]+)`+|(?<![\p{L}\p{N}])(\*{1,3}|_{1,3}|~~)(\S(?:.*?\S)??)\2(?![\p{L}\p{N}])/gu,
      (whole, code: string | undefined, _marker, stressed: string, index: number, line: string) =>
        code ?? (pathSignsAt(line, index) ? whole : plainLine(stressed, max)),
    );
  return oneLine(plain, max);
}

export function promptLine({ prompt, literal }: Pick<Question, "prompt" | "literal">, max: number): string {
  return (literal ? oneLine : plainLine)(prompt, max);
}

function saysSomething(line: string): boolean {
  return /[\p{L}\p{N}]/u.test(line) && !/^\s*(```|~~~|:::)/.test(line);
}

/** The first line that says something, as short plain text. */
export function firstLine(markdown: string, max: number): string {
  return plainLine(splitLines(markdown).find(saysSomething) ?? markdown, max);
}

/** The same for the last such line. */
export function lastLineOf(markdown: string, max: number): string {
  return plainLine(splitLines(markdown).findLast(saysSomething) ?? markdown, max);
}

/** The body's lines, with each chapter as a heading over its text. */
function linesWithHeadings(body: string): string[] {
  const lines = splitLines(body);
  for (const [i, block] of chapterBlocks(body).entries()) {
    lines[block.first - 1] = `### ${chapterTitle(block, i)}`;
    if (block.isClosed) lines[block.last - 1] = "";
  }
  return lines;
}

/** A message as its prose, with each question where its block was. */
export function splitMessage({ body, questions }: Message): (string | Question)[] {
  const lines = linesWithHeadings(body);
  const prose = (after?: Question, before?: Question): string =>
    lines.slice(after?.last_line, before && before.first_line - 1).join("\n");
  return [
    ...questions.flatMap((question, i) => [prose(questions[i - 1], question), question]),
    prose(questions.at(-1)),
  ]
    .filter((part) => typeof part !== "string" || part.trim());
}
