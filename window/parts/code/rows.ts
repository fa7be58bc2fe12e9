/** How a file's lines lie in rows: one under the other, or old beside new. */
import type { CodeLine } from "../../../core/review/lines.ts";

export interface Row {
  hunk: CodeLine[];
  /** One line, or the old and the new one side by side. */
  cells: (CodeLine | undefined)[];
}

/** Each line beside what became of it. In a run of changes, the first removed line is beside the first added one. */
function pairsIn(hunk: CodeLine[]): Row["cells"][] {
  const pairs: Row["cells"][] = [];
  let unpaired = 0;
  for (const line of hunk) {
    if (line.change === "same") unpaired = pairs.push([line, line]);
    else if (line.change === "removed") pairs.push([line, undefined]);
    else (pairs[unpaired++] ??= [undefined])[1] = line;
  }
  return pairs;
}

export function rowsOf(hunks: CodeLine[][], isSplit: boolean): Row[] {
  return hunks.flatMap((hunk) =>
    (isSplit ? pairsIn(hunk) : hunk.map((line) => [line])).map((cells) => ({ hunk, cells }))
  );
}

/** For each changed line that has one, its partner on the other side. */
export function partnersIn(hunks: CodeLine[][]): Map<CodeLine, CodeLine> {
  const changed = hunks.filter((hunk) => hunk.some(({ change }) => change === "removed")).flatMap(pairsIn);
  return new Map(
    changed.flatMap(([old, next]) => old && next && old !== next ? [[old, next], [next, old]] : []),
  );
}
