/** The lines of a Markdown file that have words which drawing it leaves out. Whoever approves it has to know of them. */
import { definitionsIn } from "../../../core/attachments.ts";
import { tableRowsIn } from "../markdown/render.ts";

const LABEL = /\[([^[\]]+)\]/g;

function cellsIn(row: string): number {
  return row.replaceAll("\\|", "").replace(/^[\s>]*\|?/, "").trimEnd().replace(/\|$/, "").split("|").length;
}

/** Cells beyond a table's columns, and definitions of links and footnotes that nothing refers to. */
export function undrawnLines(text: string): number[] {
  const lines = text.split(/\r?\n/);
  const uses = Map.groupBy(text.toLowerCase().matchAll(LABEL), ([label]) => label);
  const unused = new Set(
    definitionsIn(text).map((definition) => definition.split("\n")[0]!.trim())
      .filter((first) => uses.get(first.slice(0, first.indexOf("]") + 1).toLowerCase())?.length === 1),
  );
  return [
    ...tableRowsIn(text).filter(({ line, columns }) => cellsIn(lines[line - 1] ?? "") > columns).map((
      { line },
    ) => line),
    ...lines.flatMap((line, i) => unused.has(line.trim()) ? i + 1 : []),
  ].sort((a, b) => a - b);
}
