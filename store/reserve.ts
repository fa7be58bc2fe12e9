/** Disk space that is set aside for a delete, which has to write a new log before it can free the old one. */
import { ifExists, isDiskFull, remove, replaceFile } from "../system/files.ts";
import { pathIn } from "./data_dir.ts";

const PIECE_BYTES = 64 * 1024;
const PIECES = 64;

/** Sets the space aside, unless that is done or the disk has too little. */
export function keepReserve(dir: string): void {
  const path = pathIn(dir, "reserve");
  if (ifExists(() => Deno.statSync(path))) return;
  // Zeros would take no space on a file system that compresses.
  const pieces = Array.from({ length: PIECES }).values().map(() =>
    crypto.getRandomValues(new Uint8Array(PIECE_BYTES))
  );
  try {
    replaceFile(path, pieces, { sync: "none" });
  } catch (error) {
    if (!isDiskFull(error)) throw error;
  }
}

/** Runs a write, and on a full disk gives it the reserve for a second try. */
export function withReserve(dir: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!isDiskFull(error)) throw error;
    remove(pathIn(dir, "reserve"));
    try {
      write();
    } finally {
      // At once, before the next message takes the space that the next delete needs.
      keepReserve(dir);
    }
  }
}
