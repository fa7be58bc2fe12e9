/**
 * Erases the blobs and copies that no thread uses, but not at first sight: the log that names one may be missing only
 * for a while, as during a restore. Such a file stays where it is, so it works again as soon as its log is back. An
 * empty file beside it, its mark, says by its time since when it has been unused.
 */
import { FILE_MODE, remove } from "../system/files.ts";
import { ownedIn, pathIn } from "./data_dir.ts";

/** The start of a name, which the file of one blob or copy shares with the files that belong to it. */
const KEYS = { blobs: /^[0-9a-f]{64}/, copies: /^[^.]+\.att_\w+/ };
/** The ending of a mark's name. It is longer than any extension of a copy, so the two cannot be confused. */
const MARK = ".unused_since";
/** In milliseconds. */
const DAY = 24 * 3_600_000;
export const KEPT_FOR = 30 * DAY;

type Folder = keyof typeof KEYS;

/** The names in a folder, by the blob or copy that they belong to. */
export function namesByKey(dir: string, folder: Folder): Map<string, string[]> {
  const groups = Map.groupBy(ownedIn(dir, folder), (name) => KEYS[folder].exec(name)?.[0] ?? "");
  groups.delete("");
  return groups;
}

export function makeEmptyFile(path: string): void {
  Deno.writeTextFileSync(path, "", { mode: FILE_MODE });
}

/**
 * Marks a file that the person has removed. The mark's time is zero, so the file is erased at once unless a thread uses
 * it.
 */
export function markUnwanted(dir: string, folder: Folder, key: string): void {
  const path = pathIn(dir, folder, key + MARK);
  makeEmptyFile(path);
  Deno.utimeSync(path, 0, 0);
}

/** Marks a file so that it is erased in a day, unless a thread uses it by then. */
export function markForADay(dir: string, folder: Folder, key: string): void {
  const [path, time] = [pathIn(dir, folder, key + MARK), new Date(Date.now() - KEPT_FOR + DAY)];
  makeEmptyFile(path);
  Deno.utimeSync(path, time, time);
}

export function unmark(dir: string, folder: Folder, key: string): void {
  remove(pathIn(dir, folder, key + MARK));
}

/** Marks the files that are no longer used, and removes the mark of those that are used again. */
export function markUnused(dir: string, folder: Folder, isUsed: (key: string) => boolean): void {
  for (const [key, names] of namesByKey(dir, folder)) {
    const isMarked = names.includes(key + MARK);
    const isInUse = isUsed(key);
    if (isInUse && isMarked) unmark(dir, folder, key);
    if (!isInUse && !isMarked) makeEmptyFile(pathIn(dir, folder, key + MARK));
  }
}

/** Erases what is unused and marked as unwanted, and with `expiredToo` what has been kept for long enough. */
export function eraseMarked(
  dir: string,
  folder: Folder,
  isUsed: (key: string) => boolean,
  { expiredToo }: { expiredToo: boolean },
): void {
  const latest = expiredToo ? Date.now() - KEPT_FOR : 0;
  for (const [key, names] of namesByKey(dir, folder)) {
    const mark = key + MARK;
    if (!names.includes(mark) || isUsed(key)) continue;
    if (Number(Deno.statSync(pathIn(dir, folder, mark)).mtime) > latest) continue;
    // The mark goes last, so that the next sweep finishes what a crash cut short.
    for (const name of names) if (name !== mark) remove(pathIn(dir, folder, name));
    unmark(dir, folder, key);
  }
}
