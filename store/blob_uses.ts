/**
 * Which threads use a blob, noted beside it in empty files named `<sha256>.<project folder>_<thread id>`. The logs say
 * the same, but only while they are all there. By the notes, a delete spares a blob that it shares with a missing log,
 * and finds the blobs of its own lines that are missing.
 */
import { ifExists, remove } from "../system/files.ts";
import { threadOfCopy } from "./copies.ts";
import { fileWord, pathIn } from "./data_dir.ts";
import { makeEmptyFile, markForADay, markUnwanted, namesByKey, unmark } from "./set_aside.ts";

export interface BlobUse {
  sha256: string;
  folder: string;
  threadId: string;
}

/** Threads of one project that are being deleted, with the blobs that their lines name. */
export interface DeletedThreads {
  threadIds: string[];
  blobs: string[];
  /** The project's folder, if all of the project goes. */
  wholeFolder?: string;
}

const NOTE = /^[0-9a-f]{64}\.([0-9a-f]{24})_(\w+)$/;

/** A thread's id as part of a note's name. The ids that Inbox makes are unchanged by this. */
function wordOf(threadId: string): string {
  return fileWord(threadId).replace(/\W/g, "_");
}

function noteOf({ sha256, folder, threadId }: BlobUse): string {
  return `${sha256}.${folder}_${wordOf(threadId)}`;
}

export function noteUse(dir: string, use: BlobUse): void {
  ifExists(() => makeEmptyFile(pathIn(dir, "blobs", noteOf(use))));
  unmark(dir, "blobs", use.sha256);
}

/** For a snapshot that no line names. It goes with its thread, or in a day if nobody comments on it. */
export function notePassingUse(dir: string, use: BlobUse): void {
  noteUse(dir, use);
  markForADay(dir, "blobs", use.sha256);
}

/** Adds the notes that are missing, as after a crash or in a data folder of an earlier release. */
export function noteAllUses(dir: string, uses: BlobUse[]): void {
  const stored = namesByKey(dir, "blobs");
  for (const use of uses) if (stored.get(use.sha256)?.includes(noteOf(use)) === false) noteUse(dir, use);
}

/**
 * Removes the notes that `hasEnded` picks. A blob that loses its last note, or is in `blobs` and has none, is marked
 * unwanted.
 */
function endUses(dir: string, blobs: Set<string>, hasEnded: (note: string) => boolean): void {
  for (const [sha256, names] of namesByKey(dir, "blobs")) {
    const notes = names.filter((name) => NOTE.test(name));
    const ended = notes.filter(hasEnded);
    if (ended.length === notes.length && (ended.length || blobs.has(sha256))) {
      markUnwanted(dir, "blobs", sha256);
    }
    for (const note of ended) remove(pathIn(dir, "blobs", note));
  }
}

/** Ends one thread's use of a blob, when the person takes the file out of a draft. */
export function endUse(dir: string, use: BlobUse): void {
  endUses(dir, new Set([use.sha256]), (note) => note === noteOf(use));
}

/** Marks the files of deleted threads as unwanted: the agents' copies, and the blobs that no other thread uses. */
export function releaseFiles(dir: string, { threadIds, blobs, wholeFolder }: DeletedThreads): void {
  const words = new Set(threadIds.map(wordOf));
  endUses(dir, new Set(blobs), (note) => {
    const [, folder, word = ""] = NOTE.exec(note) ?? [];
    // The project's log may lack this thread. Its copies go too.
    if (folder === wholeFolder) words.add(word);
    return words.has(word);
  });
  for (const key of namesByKey(dir, "copies").keys()) {
    if (words.has(wordOf(threadOfCopy(key)))) markUnwanted(dir, "copies", key);
  }
}
