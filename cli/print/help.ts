import type { CommandSpec } from "../command.ts";
import { COMMANDS } from "../command_table.ts";

function table(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}

/** The help of one command. That of the bare `inbox` lists the others. */
export function helpText(name: string, { summary, positionals, options = {} }: CommandSpec): string {
  const rows = Object.entries(options);
  const usage = ["inbox", name || "[COMMAND]", rows.length ? "[OPTIONS]" : "", positionals?.[0]].filter(
    Boolean,
  ).join(" ");
  if (name) {
    return [`Usage: ${usage}`, summary, rows.length && `Options:\n${table(rows)}`].filter(Boolean).join(
      "\n\n",
    );
  }
  const commands = Object.entries(COMMANDS).flatMap(([each, { summary }]): [string, string][] =>
    summary ? [[each || "(none)", summary]] : []
  );
  return [
    "Inbox: one place where your coding agents ask, and you answer.",
    `Usage: ${usage}`,
    `Commands:\n${table(commands)}`,
    `Options:\n${
      table([...rows, ["--version", "Print the version"], [
        "--help",
        "Print this, or after a command, its help",
      ]])
    }`,
    `Environment:\n${
      table([["INBOX_DATA_DIR", "The data folder"], [
        "INBOX_BROWSER",
        'The program that opens the window, or "none"',
      ]])
    }`,
  ].join("\n\n");
}
