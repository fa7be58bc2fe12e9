/** Writes the tables of the manual that follow from the code. Each stands in its page after a line `<!-- table: NAME -->`. */
import { join } from "node:path";
import type { Control, PromptKind } from "../core/sessions/report.ts";
import { HOSTS } from "../hosts/hosts.ts";

export const DOCS: string = join(import.meta.dirname!, "..", "docs");

function hostsTable(): string[][] {
  const woken = HOSTS.filter(({ abilities }) => abilities.resume);
  const prompt = (label: string, kind: PromptKind): string[] => [
    label,
    ...woken.map(({ abilities }) =>
      ({ answer: "yes", show: "only shown", none: "" })[abilities.prompts[kind] ?? "none"]
    ),
  ];
  const control = (label: string, name: Control): string[] => [
    label,
    ...woken.map(({ abilities }) => abilities.controls.includes(name) ? "yes" : "no"),
  ];
  return [
    ["", ...woken.map(({ title, abilities: { condition } }) => condition ? `${title}, ${condition}` : title)],
    prompt("Answer a question", "question"),
    prompt("Answer a permission", "permission"),
    prompt("Answer a plan", "plan"),
    control("Allow for this session", "allow_session"),
    control("Watch its steps", "steps"),
    control("Stop", "interrupt"),
    control("Run its commands", "commands"),
    ["Start, and resume by", ...woken.map(({ abilities }) => `\`${abilities.resume!.join(" ")} ID\``)],
  ];
}

const TABLES: Record<string, () => string[][]> = { hosts: hostsTable };

function markdownOf([head = [], ...rows]: string[][]): string {
  return [head, head.map(() => "-"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join("");
}

/** A page with its tables as the code has them. `deno fmt` lines their columns up. */
export function withTables(page: string): string {
  return page.replace(
    /(<!-- table: (\w+) -->\n\n)(?:\|.*\n)*/g,
    (_, marker: string, name: string) => marker + markdownOf(TABLES[name]!()),
  );
}

if (import.meta.main) {
  for (const { name } of Deno.readDirSync(DOCS)) {
    const path = join(DOCS, name);
    if (name.endsWith(".md")) Deno.writeTextFileSync(path, withTables(Deno.readTextFileSync(path)));
  }
}
