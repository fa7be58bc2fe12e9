/** Where the person's home folder and Inbox's data folder are on each system. */
import { join, parse, resolve } from "node:path";

const HOME = Deno.build.os === "windows" ? "USERPROFILE" : "HOME";

export function homeDir(): string {
  const home = Deno.env.get(HOME);
  if (!home) throw new Error(`${HOME} is not set. Set it to your home folder.`);
  return home;
}

/** Expands a leading `~`, which no shell has done for a path from a config file or a tool call. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, homeDir);
}

/**
 * XDG_DATA_HOME is not read: hosts strip it from an MCP server's environment, and the agent would
 * then write to another Inbox than the person reads.
 */
export function dataDir(): string {
  const chosen = Deno.env.get("INBOX_DATA_DIR");
  return chosen ? resolve(expandHome(chosen)) : usualDataDir();
}

export function usualDataDir(): string {
  if (Deno.build.os !== "windows") return join(homeDir(), ".local", "share", "agent-inbox");
  return join(Deno.env.get("LOCALAPPDATA") || join(homeDir(), "AppData", "Local"), "agent-inbox");
}

/**
 * The folder of the person's commands, which must lie outside the data folder. Hosts strip XDG_CONFIG_HOME, so it is
 * not read.
 */
export function commandsDir(): string | undefined {
  return Deno.env.get(HOME) && join(homeDir(), ".config", "agent-inbox");
}

/** A long-running process calls this, since Deno can start no program once its working folder has been removed. */
export function leaveWorkingFolder(): void {
  Deno.chdir(parse(Deno.execPath()).root);
}
