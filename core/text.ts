import type { Message, Question } from "./wire.ts";

export function splitLines(text: string): string[] {
  return text.split(/\r\n|\r|\n/);
}

/** Text with no control or direction characters but newline and tab, safe to print anywhere. */
export function printable(text: string): string {
  return splitLines(text).join("\n").replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
}

/** One printable line, ending in an ellipsis when it had more than `max` characters. */
export function oneLine(text: string, max: number): string {
  const characters = [...printable(text.trimStart().slice(0, max * 8).replace(/\s+/g, " ").trim())];
  return characters.length > max ? characters.slice(0, max - 1).join("") + "…" : characters.join("");
}

/** A line of Markdown as short plain text. An underscore inside a word is part of the word. */
export function plainLine(markdown: string, max: number): string {
  const plain = markdown.trim().slice(0, max * 8)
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

export function blockQuote(text: string): string {
  return splitLines(text).map((line) => `> ${line}`.trimEnd()).join("\n");
}

export function count(n: number, noun: string): string {
  return `${n} ${noun}${n === 1 ? "" : "s"}`;
}

export function ageText(at: Date, now: number): string {
  const minutes = Math.floor((now - at.getTime()) / 60_000);
  if (minutes < 1) return "now";
  if (minutes < 60) return `${minutes}m`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)}h`;
  if (minutes < 14 * 24 * 60) return `${Math.floor(minutes / (24 * 60))}d`;
  const year = at.getFullYear() === new Date(now).getFullYear() ? undefined : "numeric";
  return at.toLocaleDateString(undefined, { month: "short", day: "numeric", year });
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
