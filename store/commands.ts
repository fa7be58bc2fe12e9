/**
 * The commands that the person has set for one data folder. They lie outside it, since the server's Worker can write
 * anything there, and must not be able to have a program run.
 */
import { dirname, join } from "node:path";
import { messageOf } from "../core/errors.ts";
import { fieldsOf } from "../core/input.ts";
import { MACHINE_NAME } from "../core/machines/names.ts";
import { isWithin, makeDir, readText, realPath, replaceFile } from "../system/files.ts";
import { commandsDir } from "../system/folders.ts";
import { lightHash } from "./light_hash.ts";

export interface Commands {
  /** `added` is when the machine was added. A change to it makes a running Inbox connect again. */
  machines: { name: string; command: string[]; added?: string }[];
  /** `after` is in seconds. */
  notify?: { after: number; command: string[] };
}

/** The path of the commands' file. It is undefined if there is no usable home folder, or it would lie in the data folder. */
export function commandsPath(dir: string): string | undefined {
  const [folder, data] = [commandsDir(), realPath(dir)];
  try {
    if (!folder || isWithin(folder, data)) return undefined;
  } catch {
    // Nothing can have been set in a folder that this user cannot enter.
    return undefined;
  }
  return join(folder, `commands-${lightHash(data)}.json`);
}

function hasCommand(entry: unknown): boolean {
  const { command } = fieldsOf(entry);
  return Array.isArray(command) && command.length > 0 && command.every((word) => typeof word === "string");
}

function isMachine(entry: unknown): boolean {
  const { name } = fieldsOf(entry);
  return typeof name === "string" && MACHINE_NAME.test(name) && hasCommand(entry);
}

export function readCommands(dir: string): Commands {
  const path = commandsPath(dir);
  try {
    const { machines = [], notify } = JSON.parse(path && readText(path)?.trim() || "{}");
    if (!Array.isArray(machines) || !machines.every(isMachine)) {
      throw new Error("each machine needs a name and a command, which is a list of words");
    }
    if (notify && !(hasCommand(notify) && Number.isFinite(notify.after))) {
      throw new Error('notify needs a number "after" and a command, which is a list of words');
    }
    return { machines, notify: notify || undefined };
  } catch (error) {
    throw new Error(`Cannot read ${path}: ${messageOf(error)}. Mend it, or remove it.`);
  }
}

export function writeCommands(dir: string, commands: Commands): void {
  const path = commandsPath(dir);
  if (!path) {
    throw new Error(
      "Commands are kept in ~/.config, which has to be readable and outside the data folder. Check HOME and INBOX_DATA_DIR.",
    );
  }
  makeDir(dirname(path));
  replaceFile(path, `${JSON.stringify({ data_folder: dir, ...commands }, null, 2)}\n`);
}
