import { type Disk, ifExists } from "../system/files.ts";

/** A larger file is not read, so that the host is never stalled. */
const MOST_BYTES = 8 * 1024 * 1024;

/**
 * A file's text for a card, or undefined if there is no such file. It throws for a file that cannot be shown, such as a
 * pipe, whose read might never end. With `fatal`, it also throws for a file that is not UTF-8.
 */
export function fileText(path: string, disk: Disk, { fatal = false } = {}): string | undefined {
  const info = ifExists(() => disk.statSync(path));
  if (!info) return undefined;
  if (!info.isFile) throw new Error("it is not a plain file");
  if (info.size > MOST_BYTES) throw new Error("it is too large");
  return new TextDecoder("utf-8", { fatal, ignoreBOM: true }).decode(disk.readFileSync(path));
}
