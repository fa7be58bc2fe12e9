/** Removes what Inbox put in its data folder, which may hold other files too, and the commands that were set for it. */
import { join } from "node:path";
import { commandsPath } from "./commands.ts";
import { ENTRIES, FOLDERS, ownedIn, pathIn } from "./data_dir.ts";
import { ifExists, listDir, remove, stampOf, TEMPORARY_SUFFIX } from "../system/files.ts";

const FOLDER_NAMES = Object.keys(FOLDERS) as (keyof typeof FOLDERS)[];

/** Every path that is Inbox's own. The locks come last, so that they guard the rest. */
export function ownedPaths(dir: string): string[] {
  const names = listDir(dir).filter(({ isDirectory }) => !isDirectory).map(({ name }) => name).sort();
  const files = Object.values(ENTRIES).flatMap((entry) =>
    names.filter((name) =>
      name === entry || (name.startsWith(`${entry}.`) && name.endsWith(TEMPORARY_SUFFIX))
    )
  );
  const commands = commandsPath(dir);
  return [
    ...commands && stampOf(commands) ? [commands] : [],
    ...FOLDER_NAMES.flatMap((folder) => ownedIn(dir, folder).map((name) => pathIn(dir, folder, name))),
    ...files.map((name) => join(dir, name)),
  ];
}

/** The caller holds both locks. */
export function purge(dir: string): void {
  for (const path of ownedPaths(dir)) remove(path);
}

/** Call this once the locks are let go. Until then, Windows still lists their files. */
export function removeEmptyFolders(dir: string): void {
  for (const folder of [...FOLDER_NAMES.map((name) => pathIn(dir, name)), dir]) {
    if (ifExists(() => Deno.lstatSync(folder))?.isDirectory && !listDir(folder).length) {
      Deno.removeSync(folder);
    }
  }
}
