import { join, resolve } from "node:path";

/** Everything that Inbox puts in its data folder. */
export const ENTRIES = {
  registry: "inbox.json",
  key: "window.key",
  settings: "settings.json",
  log: "inbox.log",
  startLock: "start.lock",
  serverLock: "server.lock",
  projects: "projects",
  leases: "leases",
  claims: "claims",
} as const;

export function pathIn(dir: string, entry: keyof typeof ENTRIES, ...rest: string[]): string {
  return join(dir, ENTRIES[entry], ...rest);
}

export function homeDir(): string {
  const name = Deno.build.os === "windows" ? "USERPROFILE" : "HOME";
  const home = Deno.env.get(name);
  if (!home) throw new Error(`${name} is not set. Set it to your home folder.`);
  return home;
}

/**
 * XDG_DATA_HOME is not read: hosts strip it from an MCP server's environment, and the agent would
 * then write to another Inbox than the person reads.
 */
export function dataDir(): string {
  const chosen = Deno.env.get("INBOX_DATA_DIR");
  // A JSON or TOML config passes `~` on as typed.
  if (chosen) return resolve(chosen.replace(/^~(?=$|[\\/])/, homeDir));
  if (Deno.build.os !== "windows") return join(homeDir(), ".local", "share", "agent-inbox");
  return join(Deno.env.get("LOCALAPPDATA") || join(homeDir(), "AppData", "Local"), "agent-inbox");
}
