/** A changed file with the lines that its diff leaves out. */
import type { CodeLine, Side } from "./lines.ts";

/** Every line of both sides, in order. `known` are the lines of the whole file on one side. */
export function withGapsFilled(hunks: CodeLine[][], known: CodeLine[], side: Side): CodeLine[] {
  const lines: CodeLine[] = [];
  const next = { old: 1, new: 1 };
  function fillUpTo(end: number): void {
    while (next[side] < Math.min(end, known.length + 1)) {
      lines.push({ ...known[next[side] - 1]!, change: "same", old: next.old++, new: next.new++ });
    }
  }
  for (const hunk of hunks) {
    fillUpTo(hunk.find((line) => line[side])?.[side] ?? 0);
    for (const line of hunk) {
      lines.push(line);
      if (line.old) next.old = line.old + 1;
      if (line.new) next.new = line.new + 1;
    }
  }
  fillUpTo(Infinity);
  return lines;
}

export function linesOn(side: Side, lines: CodeLine[]): CodeLine[] {
  return lines.filter((line) => line[side] !== undefined);
}

const ENDINGS = { lf: "\n", crlf: "\r\n", none: "" };

export function textOn(side: Side, lines: CodeLine[]): string {
  return linesOn(side, lines).map(({ text, ending }) => text + ENDINGS[ending]).join("");
}
