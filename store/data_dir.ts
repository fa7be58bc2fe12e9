/** The layout of the data folder. */
import { join } from "node:path";
import { listDir } from "../system/files.ts";
import { lightHash } from "./light_hash.ts";

/** The files that Inbox puts in its data folder. */
export const ENTRIES = {
  registry: "inbox.json",
  /** Of version 0.1. The first start removes it. */
  oldKey: "window.key",
  settings: "inbox-settings.json",
  devices: "devices.json",
  pushed: "pushed.json",
  starts: "starts.json",
  log: "inbox.log",
  index: "index.sqlite",
  indexJournal: "index.sqlite-wal",
  indexing: "indexing.flag",
  reserve: "disk.reserve",
  stopRequest: "stop.request",
  startLock: "start.lock",
  serverLock: "server.lock",
} as const;

/** Its folders, and the names of what it puts in each. Anything else there is somebody else's. */
export const FOLDERS = {
  projects: /^[0-9a-f]{24}$/,
  /** It lies inside `blobs`, so that a backup of that folder has it. */
  pieces: /^[0-9a-f]{64}(\..+\.tmp)?$/,
  blobs: /^([0-9a-f]{64}(\.\w+|\.pieces\..+\.tmp)?|[0-9a-f-]{36}\.tmp)$/,
  keys: /^[0-9a-f]{64}\.(command|browser|device)(\.(revoked|lapsed|raced))?$/,
  copies: /^[\w~-]+\.att_\w+(\..+)?$/,
  leases: /^[\w~-]+-[\w~-]+\.json(\..+\.tmp)?$/,
  claims: /^msg_\w+\.\d+\.[\w~-]+$/,
} as const;

export function pathIn(
  dir: string,
  entry: keyof typeof ENTRIES | keyof typeof FOLDERS,
  ...rest: string[]
): string {
  const paths: Record<string, string> = { ...ENTRIES, pieces: join("blobs", "pieces") };
  return join(dir, paths[entry] ?? entry, ...rest);
}

/** The names of Inbox's own entries in one of its folders. Only a project is a folder itself. */
export function ownedIn(dir: string, folder: keyof typeof FOLDERS): string[] {
  return listDir(pathIn(dir, folder))
    .filter(({ name, isFile }) => FOLDERS[folder].test(name) && isFile !== (folder === "projects"))
    .map(({ name }) => name);
}

/** Any id as part of a file name: itself when it is a short plain word, else its hash. */
export function fileWord(id: string): string {
  return /^[\w-]{1,64}$/.test(id) ? id : `~${lightHash(id)}`;
}
