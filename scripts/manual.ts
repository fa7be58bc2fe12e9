/** Writes the tables of the manual that follow from the code. Each stands in its page after a line `<!-- table: NAME -->`. */
import { join } from "node:path";
import { hostsTable, resultsTable, versionsTable } from "./manual/hosts.ts";
import { commandsTable, errorsTable, inputsTable, keysTable, optionsTable } from "./manual/interface.ts";
import { limitsTable } from "./manual/limits.ts";

export const REFERENCE: string = join(import.meta.dirname!, "..", "docs", "reference");

export const TABLES: Record<string, () => string[][]> = {
  commands: commandsTable,
  errors: errorsTable,
  hosts: hostsTable,
  inputs: inputsTable,
  keys: keysTable,
  limits: limitsTable,
  options: optionsTable,
  results: resultsTable,
  versions: versionsTable,
};

function markdownOf([head = [], ...rows]: string[][]): string {
  return [head, head.map(() => "-"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |\n`).join("");
}

/** A page with its tables as the code has them. `deno fmt` lines their columns up. */
export function withTables(page: string): string {
  return page.replace(
    /(<!-- table: (\w+) -->\n\n)(?:\|.*\n)*/g,
    (_, marker: string, name: string) => marker + markdownOf(TABLES[name]!()),
  );
}

if (import.meta.main) {
  for (const { name } of Deno.readDirSync(REFERENCE)) {
    const path = join(REFERENCE, name);
    Deno.writeTextFileSync(path, withTables(Deno.readTextFileSync(path)));
  }
}
