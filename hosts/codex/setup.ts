/** Codex is connected by one table in its config.toml. The rest of that file is never rewritten. */
import { parse, parseDocument, patch } from "@decimalturn/toml-patch";
import { join } from "node:path";
import type { PromptsMode } from "../../agent/sessions/protocol.ts";
import { messageOf } from "../../core/errors.ts";
import { fieldsOf, textOf } from "../../core/input.ts";
import { ifExists } from "../../system/files.ts";
import type { Launch } from "../shim_client.ts";
import { launchOf, type Setup } from "../setup.ts";
import { codexFolder } from "./folder.ts";

const HEADER = '[mcp_servers.inbox] # Added by "inbox connect"';

const SETTINGS = {
  // `codex exec` would otherwise cancel every call.
  default_tools_approval_mode: "approve",
  // The model would otherwise see no tool's description until it searches for the tool.
  omit_tools_from: ["deferred"],
};

interface Config {
  path: string;
  /** Undefined when there is no file. */
  text: string | undefined;
  settings: Record<string, unknown>;
  /** The server called inbox, whoever added it. */
  entry: unknown;
  isOurs: boolean;
}

function parsed(text: string, problem: string): Record<string, unknown> {
  try {
    return parse(text);
  } catch (error) {
    const line = fieldsOf(error).line;
    throw new Error(`${problem}${line ? `, line ${line}` : ""}: ${messageOf(error).split("\n").at(-1)}.`);
  }
}

function readConfig(): Config {
  const path = join(codexFolder(), "config.toml");
  const bytes = ifExists(() => Deno.readFileSync(path));
  let text: string | undefined;
  try {
    text = bytes && new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
  }
  const settings = parsed(text ?? "", `Cannot read ${path}`);
  return {
    path,
    text,
    settings,
    entry: fieldsOf(settings.mcp_servers).inbox,
    isOurs: text?.split("\n").some((line) => line.trim() === HEADER) ?? false,
  };
}

/** JSON's strings and arrays of them are TOML too. */
function table({ command: [program, ...args], env }: Launch): string[] {
  const variables = Object.entries(env).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  return [
    HEADER,
    `command = ${JSON.stringify(program)}`,
    `args = ${JSON.stringify(args)}`,
    ...(variables.length ? [`env = { ${variables.join(", ")} }`] : []),
    ...Object.entries(SETTINGS).map(([name, value]) => `${name} = ${JSON.stringify(value)}`),
  ];
}

/** The text without Inbox's tables, each with the blank line that went in before it. */
function withoutTables(text: string): string {
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  let rest = text;
  for (const block of parseDocument(text).cst.toReversed()) {
    if (block.type !== "Table" || block.key.item.value.slice(0, 2).join() !== "mcp_servers,inbox") continue;
    // A comment after the last value is about what follows.
    const last = block.items.findLast(({ type }) => type === "KeyValue") ?? block.key;
    const before = rest.slice(0, starts[block.loc.start.line - 1]).replace(/\r?\n$/, "").replace(
      /\r?\n$/,
      "",
    );
    rest = before + rest.slice(starts[last.loc.end.line - 1]).replace(/^[^\r\n]*/, "");
  }
  return rest;
}

function launchIn({ entry, isOurs }: Config): Launch | undefined {
  const { command, args, env } = fieldsOf(entry);
  if (!isOurs) return undefined;
  return {
    command: [textOf(command) ?? "", ...[args].flat().map(String)],
    env: Object.fromEntries(Object.entries(fieldsOf(env)).map(([name, value]) => [name, `${value}`])),
  };
}

function connectedText(config: Config, prompts: PromptsMode): string {
  const { path, text, settings, entry } = config;
  const launch = launchOf("mcp", prompts, ["CODEX_HOME"]);
  const current = launchIn(config);
  if (text === undefined) return `${table(launch).join("\n")}\n`;
  if (current) {
    // Whatever the person added to the table stays.
    const { INBOX_DATA_DIR: _dir, ...theirs } = current.env;
    const wanted = { command: launch.command, env: { ...theirs, ...launch.env } };
    const sorted = ({ command, env }: Launch): string =>
      JSON.stringify([command, Object.entries(env).sort()]);
    const lacking = Object.entries(SETTINGS).filter(([name]) => !(name in fieldsOf(entry)));
    if (sorted(current) === sorted(wanted) && !lacking.length) return text;
    const [command, ...args] = launch.command;
    Object.assign(fieldsOf(entry), { command, args, env: wanted.env }, Object.fromEntries(lacking));
    return patch(text, settings);
  }
  if (entry) {
    throw new Error(`${path} already has an MCP server named inbox. Remove or rename it, then try again.`);
  }
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const added = table(launch).join(eol);
  const joined = text.endsWith("\n") ? `${text}${eol}${added}${eol}` : `${text}${eol}${eol}${added}`;
  parsed(joined, `Cannot add a table to ${path}`);
  return joined;
}

export const setup: Setup = {
  folder: codexFolder,
  launch: () => launchIn(readConfig()),
  connected(prompts) {
    const config = readConfig();
    return Promise.resolve(new Map([[config.path, connectedText(config, prompts)]]));
  },
  disconnected() {
    const { path, text = "", isOurs } = readConfig();
    if (!isOurs) return new Map();
    const rest = withoutTables(text);
    return new Map([[path, text.startsWith(HEADER) && !rest.trim() ? null : rest]]);
  },
};
