/** Loads the prompts. They probe dozens of variables that Inbox may not read, so they get only these. */
import process from "node:process";

const TERMINAL = ["ACCESSIBLE", "COLORTERM", "NO_COLOR", "TERM", "TERM_PROGRAM", "WT_SESSION"];

export function hasTerminal(): boolean {
  return Deno.stdin.isTerminal() && Deno.stdout.isTerminal();
}

export function loadPrompts(): Promise<typeof import("@clack/prompts")> {
  process.env = Object.fromEntries(TERMINAL.map((name) => [name, Deno.env.get(name)]));
  return import("@clack/prompts");
}
