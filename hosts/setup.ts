/** What connecting means for any host: which files hold what, and whether they do now. */
import { dirname, join, resolve } from "node:path";
import { PROMPTS_VARIABLE, type PromptsMode } from "../agent/host_profile.ts";
import { fieldsOf } from "../core/input.ts";
import { ifExists, readText, realPath, remove, replaceFile } from "../system/files.ts";
import { homeDir } from "../system/folders.ts";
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
  /** The text to add to its settings, where those cannot be written. */
  byHand?(prompts: PromptsMode): string | undefined;
  /** A setting of the person's that keeps the host from starting Inbox. */
  obstacle?(): string | undefined;
  /** Whether the host is connected with only the tools, although its descriptor names more abilities. */
  hasToolsOnly?(): boolean;
  /** Sentences that the person should know of once it is connected. */
  caveat?(): string | undefined;
}

/** The folder that a variable names, else the usual one in the home folder. */
export function settingsFolder(variable: string, ...usual: string[]): string {
  const named = Deno.env.get(variable);
  if (named?.startsWith("~")) {
    throw new Error(
      `${variable} starts with ~, which no shell has expanded and the host would not. Write $HOME instead.`,
    );
  }
  return resolve(named || join(homeDir(), ...usual));
}

/**
 * Reads a settings file, or gives undefined if there is none. A BOM is kept, so that the file can be written back as it
 * was.
 */
export function readSettingsText(path: string): string | undefined {
  const bytes = ifExists(() => Deno.readFileSync(path));
  try {
    return bytes && new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
  }
}

/** The mode to keep when the host is connected again, so that one which only watches goes on doing so. */
export function promptsModeOf(setup: Setup): PromptsMode {
  return setup.launch()?.env[PROMPTS_VARIABLE] === "watch" ? "watch" : "answer";
}

/** Only what differs from the files as they are. */
export function differences(changes: Changes): Changes {
  return new Map(
    [...changes].filter(([path, text]) =>
      text === null ? ifExists(() => Deno.lstatSync(path)) : text !== readText(path)
    ),
  );
}

export class ReadOnly extends Error {
  constructor(path: string) {
    super(`${path} is read-only.`);
  }
}

/** Writes atomically, and keeps the mode. A link to a file stays, and its target is changed. */
export function apply(path: string, text: string | null): void {
  const target = realPath(path);
  const found = ifExists(() => Deno.statSync(target));
  // A rename would replace a file that its owner has locked.
  if (found?.mode && !(found.mode & 0o222)) throw new ReadOnly(path);
  try {
    if (text === null) return remove(found?.isFile ? target : path);
    Deno.mkdirSync(dirname(target), { recursive: true });
    replaceFile(target, text, { mode: found?.mode ? found.mode & 0o7777 : undefined });
  } catch (error) {
    throw error instanceof Deno.errors.PermissionDenied || fieldsOf(error).code === "EROFS"
      ? new ReadOnly(path)
      : error;
  }
}
