/** What connecting means for any host: which files hold what, and whether they do now. */
import { dirname, isAbsolute, join, resolve } from "node:path";
import { PROMPTS_VARIABLE, type PromptsMode } from "../agent/sessions/protocol.ts";
import { SELF } from "../system/program.ts";
import { dataDir, homeDir } from "../system/folders.ts";
import { ifExists, readText, remove, replaceFile } from "../system/files.ts";
import type { Launch } from "./shim_client.ts";

/** New contents by path. Null removes. */
export type Changes = Map<string, string | null>;

export interface Setup {
  /** The host's folder of settings. */
  folder(): string;
  /** How the host starts Inbox now, if it is connected. */
  launch(): Launch | undefined;
  connected(prompts: PromptsMode): Promise<Changes>;
  disconnected(): Changes;
}

/** The folder that a variable names, else the usual one in the home folder. */
export function settingsFolder(variable: string, ...usual: string[]): string {
  return resolve(Deno.env.get(variable) || join(homeDir(), ...usual));
}

/** How a host starts this very program. Hosts strip the environment, so what matters of it is written down. */
export function launchOf(command: "link" | "mcp", prompts?: PromptsMode, carried: string[] = []): Launch {
  const env: Record<string, string> = Deno.env.get("INBOX_DATA_DIR") ? { INBOX_DATA_DIR: dataDir() } : {};
  for (const name of [...carried, ...(Deno.build.standalone ? [] : ["DENO_DIR"])]) {
    const folder = Deno.env.get(name);
    if (folder) env[name] = resolve(folder);
  }
  if (prompts) env[PROMPTS_VARIABLE] = prompts;
  return { command: [...SELF, command], env };
}

/** What connecting again would set: a host that only watches goes on doing so. */
export function promptsModeOf(setup: Setup): PromptsMode {
  return setup.launch()?.env[PROMPTS_VARIABLE] === "watch" ? "watch" : "answer";
}

/** The first file of a launch that is no longer there. */
export function missingFile({ command }: Launch): string | undefined {
  return command.find((word) => isAbsolute(word) && !ifExists(() => Deno.statSync(word)));
}

/** Only what differs from the files as they are. */
export function differences(changes: Changes): Changes {
  return new Map(
    [...changes].filter(([path, text]) =>
      text === null ? ifExists(() => Deno.lstatSync(path)) : text !== readText(path)
    ),
  );
}

/** Writes atomically, through a symlink, and keeps the mode. */
export function apply(path: string, text: string | null): void {
  if (text === null) return remove(path);
  if (ifExists(() => Deno.lstatSync(path))?.isSymlink) {
    return apply(
      ifExists(() => Deno.realPathSync(path)) ?? resolve(dirname(path), Deno.readLinkSync(path)),
      text,
    );
  }
  const mode = ifExists(() => Deno.statSync(path))?.mode;
  Deno.mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, text, { mode: mode ? mode & 0o7777 : undefined });
}
