/** The manual's tables of commands, keys, tool inputs and errors. */
import { COMMANDS } from "../../cli/command_table.ts";
import { ERROR_CODES, InboxError } from "../../core/errors.ts";
import { CALLER_FIELDS, type Field, SPECS } from "../../core/tools/specs.ts";
import { type ChordName, CHORDS } from "../../window/basics/chords.ts";

const code = (text: string): string => `\`${text}\``;

const PUBLIC_COMMANDS = Object.entries(COMMANDS).filter(([, { summary }]) => summary);

export function commandsTable(): string[][] {
  return [
    ["Command", "What it does"],
    ...PUBLIC_COMMANDS.map(([name, { positionals, summary }]) => [
      code(["inbox", name, positionals?.[0]].filter(Boolean).join(" ")),
      summary!,
    ]),
  ];
}

/** An option that means the same for several commands has one row. */
export function optionsTable(): string[][] {
  const uses = PUBLIC_COMMANDS.flatMap(([name, { options = {} }]) =>
    Object.entries(options).map(([option, help]) => ({ name: name || "inbox", option, help }))
  );
  const groups = Map.groupBy(uses, ({ option, help }) => `${option} ${help}`).values();
  return [
    ["Command", "Option", "What it does"],
    ...groups.map((
      same,
    ) => [same.map(({ name }) => code(name)).join(", "), code(same[0]!.option), same[0]!.help]),
  ];
}

/** The window's list of commands loads only in a browser, so this reads the labels from its source. */
export function keysTable(): string[][] {
  const source = Deno.readTextFileSync(new URL("../../window/app/commands.ts", import.meta.url));
  const commands = [...source.matchAll(/\bcommand\(\s*"([^"]+)",\s*(?:"(\w+)"|undefined)/g)];
  if (commands.length !== source.match(/\bcommand\(/g)?.length) {
    throw new Error("A command in window/app/commands.ts does not begin with a literal label and chord.");
  }
  const keys = (name?: string): string =>
    name ? code(CHORDS[name as ChordName].replace("Mod", "Ctrl").replace("Escape", "Esc")) : "";
  return [
    ["Command", "Keys"],
    ["List every command", keys("palette")],
    ...commands.map(([, label, chord]) => [label!, keys(chord)]),
  ];
}

export function inputsTable(): string[][] {
  const rows = (tool: string, fields: Record<string, Field>, required: readonly string[]): string[][] =>
    Object.entries(fields).map(([name, field], i) => [
      i ? "" : tool,
      code(name) + (required.includes(name) ? " (required)" : ""),
      field.enum?.map(code).join(" or ") ?? field.type,
      field.description ?? "",
    ]);
  return [
    ["Tool", "Input", "Type", "What the model is told"],
    ...SPECS.flatMap(({ name, fields, required }) => rows(code(name), fields, required)),
    ...rows("Every tool", CALLER_FIELDS, []),
  ];
}

export function errorsTable(): string[][] {
  const byStatus = Map.groupBy(ERROR_CODES, (each) => new InboxError(each, "").status);
  return [
    ["Status", "Codes"],
    ...[...byStatus].map(([status, codes]) => [`${status}`, codes.map(code).join(", ")]),
  ];
}
