import { join, resolve } from "node:path";
import { listDir } from "../system/files.ts";

/** The files that Inbox puts in its data folder. */
export const ENTRIES = {
  registry: "inbox.json",
  key: "window.key",
  settings: "inbox-settings.json",
  log: "inbox.log",
  startLock: "start.lock",
  serverLock: "server.lock",
} as const;

/** Its folders, and the names of what it puts in each. Anything else there is somebody else's. */
export const FOLDERS = {
  projects: /^[0-9a-f]{24}$/,
  blobs: /^([0-9a-f]{64}(\.\w+)?|[0-9a-f-]{36}\.tmp)$/,
  leases: /^[\w~-]+-[\w~-]+\.json(\..+\.tmp)?$/,
  claims: /^msg_\w+\.\d+\.[\w~-]+$/,
} as const;

export function pathIn(
  dir: string,
  entry: keyof typeof ENTRIES | keyof typeof FOLDERS,
  ...rest: string[]
): string {
  const files: Record<string, string> = ENTRIES;
  return join(dir, files[entry] ?? entry, ...rest);
}

/** The names of Inbox's own entries in one of its folders. Only a project is a folder itself. */
export function ownedIn(dir: string, folder: keyof typeof FOLDERS): string[] {
  return listDir(pathIn(dir, folder))
    .filter(({ name, isFile }) => FOLDERS[folder].test(name) && isFile !== (folder === "projects"))
    .map(({ name }) => name);
}

export function homeDir(): string {
  const name = Deno.build.os === "windows" ? "USERPROFILE" : "HOME";
  const home = Deno.env.get(name);
  if (!home) throw new Error(`${name} is not set. Set it to your home folder.`);
  return home;
}

/** A config file or a tool call passes `~` on as typed. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, homeDir);
}

/**
 * XDG_DATA_HOME is not read: hosts strip it from an MCP server's environment, and the agent would
 * then write to another Inbox than the person reads.
 */
export function dataDir(): string {
  const chosen = Deno.env.get("INBOX_DATA_DIR");
  if (chosen) return resolve(expandHome(chosen));
  if (Deno.build.os !== "windows") return join(homeDir(), ".local", "share", "agent-inbox");
  return join(Deno.env.get("LOCALAPPDATA") || join(homeDir(), "AppData", "Local"), "agent-inbox");
}
