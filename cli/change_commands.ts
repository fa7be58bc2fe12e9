/** Changes the person's commands, and sees that the running Inbox has taken the change. */
import { basename, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { prepareStart } from "../client/lifecycle.ts";
import { type Commands, readCommands, writeCommands } from "../store/commands.ts";

/** A command runs in the home folder, so a program that was named from this one gets its whole path. */
export function commandFrom([program = "", ...args]: string[]): string[] {
  return [basename(program) === program ? program : resolve(program), ...args];
}

/** The start lock keeps two changes at once from losing one. */
export async function changeCommands(dir: string, change: (before: Commands) => Commands): Promise<void> {
  using _lock = await prepareStart(dir);
  writeCommands(dir, change(readCommands(dir)));
}

/** Reads until the value is as wanted or the seconds are up, and gives the last one. */
export async function readUntil<T>(
  seconds: number,
  read: () => Promise<T>,
  isWanted: (value: T) => unknown,
): Promise<T> {
  for (const end = performance.now() + seconds * 1000;; await sleep(50)) {
    const value = await read();
    if (isWanted(value) || performance.now() > end) return value;
  }
}
