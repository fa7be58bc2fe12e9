/** Reads the Markdown of a message. */
import { cut, oneLine, splitLines } from "./text.ts";
import type { Message, Question } from "./wire.ts";

/** A line of Markdown as short plain text. An underscore inside a word is part of the word. */
export function plainLine(markdown: string, max: number): string {
  const plain = cut(markdown.trim(), max * 8)
    .replace(/^(?:#{1,6}|[-*+>]|\d+[.)])\s+/, "")
    .replace(/!?\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(
      /`+([^`]+)`+|(?<![\p{L}\p{N}])(\*{1,3}|_{1,3}|~~)(\S(?:.*?\S)??)\2(?![\p{L}\p{N}])/gu,
      (_, code?: string, _marker?: string, stressed?: string) => code ?? plainLine(stressed ?? "", max),
    );
  return oneLine(plain, max);
}

/** The first line that says something, as short plain text. */
export function firstLine(markdown: string, max: number): string {
  const line = splitLines(markdown).find((line) =>
    /[\p{L}\p{N}]/u.test(line) && !/^\s*(```|~~~|:::)/.test(line)
  );
  return plainLine(line ?? markdown, max);
}

/** A message as its prose, with each question where its block was. */
export function splitMessage({ body, questions }: Message): (string | Question)[] {
  const lines = splitLines(body);
  const prose = (after?: Question, before?: Question): string =>
    lines.slice(after?.last_line, before && before.first_line - 1).join("\n");
  return [
    ...questions.flatMap((question, i) => [prose(questions[i - 1], question), question]),
    prose(questions.at(-1)),
  ]
    .filter((part) => typeof part !== "string" || part.trim());
}
