/** Codex is connected by one table in its config.toml. The rest of that file is never rewritten. */
import { parse, parseDocument, patch } from "@decimalturn/toml-patch";
import { join } from "node:path";
import type { PromptsMode } from "../../agent/host_profile.ts";
import { messageOf } from "../../core/errors.ts";
import { fieldsOf } from "../../core/input.ts";
import { isSameLaunch, launchIn, launchOf, nameTaken, withOwnVariables } from "../launch.ts";
import type { Launch } from "../shim_client.ts";
import { readSettingsText, type Setup } from "../setup.ts";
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
  const text = readSettingsText(path);
  const settings = parsed(text ?? "", `Cannot read ${path}`);
  return { path, text, settings, entry: fieldsOf(settings.mcp_servers).inbox };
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

/** A tool that rewrote the file may have made the table an inline one. */
function withoutEntry(text: string): string {
  const rest = withoutTables(text);
  const settings = parse(rest);
  const servers = fieldsOf(settings.mcp_servers);
  if (!("inbox" in servers)) return rest;
  delete servers.inbox;
  return patch(rest, settings);
}

function wantedLaunch(prompts: PromptsMode, current?: Launch): Launch {
  return withOwnVariables(launchOf("mcp", { prompts, carried: ["CODEX_HOME"], current }), current);
}

function withEntry({ path, text, settings, entry }: Config, prompts: PromptsMode): string {
  const current = launchIn(entry);
  const launch = wantedLaunch(prompts, current);
  if (text === undefined) return `${table(launch).join("\n")}\n`;
  if (current) {
    const lacking = Object.entries(SETTINGS).filter(([name]) => !(name in fieldsOf(entry)));
    if (isSameLaunch(current, launch) && !lacking.length) return text;
    const [command, ...args] = launch.command;
    Object.assign(fieldsOf(entry), { command, args, env: launch.env }, Object.fromEntries(lacking));
    return patch(text, settings);
  }
  if (entry) throw nameTaken(path);
  // Use the file's last line ending, since at a disconnect the table's own ending takes its place.
  const eol = text.match(/\r?\n/g)?.at(-1) ?? "\n";
  const added = table(launch).join(eol);
  const joined = text.endsWith("\n") ? `${text}${eol}${added}${eol}` : `${text}${eol}${eol}${added}`;
  parsed(joined, `Cannot add a table to ${path}`);
  return joined;
}

export const setup: Setup = {
  folder: codexFolder,
  launch: () => launchIn(readConfig().entry),
  connected(prompts) {
    const config = readConfig();
    return Promise.resolve(new Map([[config.path, withEntry(config, prompts)]]));
  },
  disconnected() {
    const { path, text = "", entry } = readConfig();
    if (!launchIn(entry)) return new Map();
    const rest = withoutEntry(text);
    return new Map([[path, text.startsWith(HEADER) && !rest.trim() ? null : rest]]);
  },
  byHand: (prompts) => table(wantedLaunch(prompts)).join("\n"),
  obstacle() {
    const { path, entry } = readConfig();
    return fieldsOf(entry).enabled === false ? `its table in ${path} has enabled = false` : undefined;
  },
};
