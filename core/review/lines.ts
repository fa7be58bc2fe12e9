/** The numbered lines of a text or a diff. Only a line feed ends a line, as for git, grep and an editor. */
import { LIMITS, tooLarge } from "../limits.ts";

/** The file before a change, or after it. A text that is no diff has only the new side. */
export type Side = "old" | "new";

export interface CodeLine {
  change: "same" | "added" | "removed";
  /** Its number on each side that has it. */
  old?: number;
  new?: number;
  text: string;
  ending: "lf" | "crlf" | "none";
}

/** Lines of one side, both ends included. */
export interface LineRange {
  side?: Side;
  from: number;
  to: number;
}

export function hasTooManyLines(text: string): boolean {
  return text.split("\n", LIMITS.lines + 2).length > LIMITS.lines + 1;
}

export function checkLineCount(what: string, text: string): void {
  if (hasTooManyLines(text)) {
    throw tooLarge(what, `${LIMITS.lines.toLocaleString("en")} lines`, "Review it in parts.");
  }
}

export function withEnding(line: string): Pick<CodeLine, "text" | "ending"> {
  return line.endsWith("\r") ? { text: line.slice(0, -1), ending: "crlf" } : { text: line, ending: "lf" };
}

export function linesOfText(text: string): CodeLine[] {
  checkLineCount("The file", text);
  const lines = text.split("\n");
  if (!lines.at(-1)) lines.pop();
  return lines.map((line, i) => ({ change: "same", new: i + 1, ...withEnding(line) }));
}

export function isInRange(line: CodeLine, { side = "new", from, to }: LineRange): boolean {
  const number = line[side];
  return number !== undefined && number >= from && number <= to;
}

/** The texts of the lines in a range, or undefined if one of them is not there. */
export function textsIn(lines: CodeLine[], range: LineRange): string[] | undefined {
  const texts = lines.filter((line) => isInRange(line, range)).map(({ text }) => text);
  return texts.length && texts.length === range.to - range.from + 1 ? texts : undefined;
}

/** The ranges that neighbouring lines cover: one for each side that has a change in them, the old one first. With `only`, that side's. */
export function rangesOf(lines: CodeLine[], only?: Side): LineRange[] {
  const has = (kind: CodeLine["change"]): boolean => lines.some(({ change }) => change === kind);
  const sides: Side[] = only ? [only] : !has("removed") ? ["new"] : has("added") ? ["old", "new"] : ["old"];
  return sides.flatMap((side) => {
    const numbers = lines.flatMap((line) => line[side] ?? []);
    return numbers.length ? { side, from: numbers[0]!, to: numbers.at(-1)! } : [];
  });
}
