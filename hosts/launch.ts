/** The command with which a host starts Inbox: the one to write, and the one that a settings file has. */
import { basename, isAbsolute, resolve } from "node:path";
import { PROMPTS_VARIABLE, type PromptsMode } from "../agent/host_profile.ts";
import { fieldsOf, textOf } from "../core/input.ts";
import { ifExists } from "../system/files.ts";
import { dataDir } from "../system/folders.ts";
import { lastingPath } from "../system/on_path.ts";
import { OWN_ENVIRONMENT, SELF } from "../system/program.ts";
import type { Launch } from "./shim_client.ts";

interface LaunchOptions {
  prompts?: PromptsMode;
  /** Variables that name a folder, and that the shim needs too. */
  carried?: string[];
  /** What the host has now. */
  current?: Launch;
}

/** How a host starts this very program. Hosts strip the environment, so what matters of it is written down. */
export function launchOf(
  command: "link" | "mcp",
  { prompts, carried = [], current }: LaunchOptions = {},
): Launch {
  const env: Record<string, string> = Deno.env.get("INBOX_DATA_DIR") ? { INBOX_DATA_DIR: dataDir() } : {};
  for (const name of [...carried, ...(Deno.build.standalone ? [] : ["DENO_DIR"])]) {
    const folder = Deno.env.get(name);
    if (folder) env[name] = resolve(folder);
  }
  if (prompts) env[PROMPTS_VARIABLE] = prompts;
  const [program, ...args] = SELF;
  return {
    command: [lastingPath(program, current?.command[0]), ...args, command],
    env: { ...env, ...OWN_ENVIRONMENT },
  };
}

/**
 * The launch in an MCP server's entry, if it runs an Inbox. We go by the command, since a tool may have dropped our
 * comment.
 */
export function launchIn(entry: unknown): Launch | undefined {
  const { command, args = [], env } = fieldsOf(entry);
  const launch: Launch = {
    command: [textOf(command) ?? "", ...[args].flat().map(String)],
    env: Object.fromEntries(Object.entries(fieldsOf(env)).map(([name, value]) => [name, `${value}`])),
  };
  return launch.command.at(-1) === "mcp" && runsInbox(launch) ? launch : undefined;
}

/** Whether a command runs Inbox: from source or the bundle, by a known name, or under any name with Inbox's variables. */
function runsInbox({ command, env }: Launch): boolean {
  const last = basename(command.at(-2) ?? "");
  return (/^main\.[jt]s$/.test(last) && command.includes("-P")) ||
    (command.length === 2 && /^inbox(-(linux|macos|windows)-\w+)?(\.exe|\.cmd)?$/i.test(last)) ||
    command.at(-2) === SELF.at(-1) || PROMPTS_VARIABLE in env || "INBOX_DATA_DIR" in env;
}

export function nameTaken(path: string): Error {
  return new Error(`${path} already has an MCP server named inbox. Remove or rename it, then try again.`);
}

/** Whatever the person has added to the entry's environment stays. */
export function withOwnVariables({ command, env }: Launch, current?: Launch): Launch {
  const { INBOX_DATA_DIR: _dir, ...theirs } = current?.env ?? {};
  return { command, env: { ...theirs, ...env } };
}

export function isSameLaunch(a: Launch, b: Launch): boolean {
  const [first, second] = [a, b].map(({ command, env }) =>
    JSON.stringify([command, Object.entries(env).sort()])
  );
  return first === second;
}

/** The first file of a launch that is no longer there. */
export function missingFile({ command }: Launch): string | undefined {
  return command.find((word) => isAbsolute(word) && !ifExists(() => Deno.statSync(word)));
}
