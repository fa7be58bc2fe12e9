/** Private, durable file operations. */
import { basename, dirname, join, resolve, sep } from "node:path";

export const FILE_MODE = 0o600;
export const TEMPORARY_SUFFIX = ".tmp";
/** Deno's names and Node's codes for a file that is not there. */
const MISSING = ["NotFound", "NotADirectory", "ENOENT", "ENOTDIR"];

/** The result of a file operation, or undefined when the file is not there. */
export function ifExists<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    const { name, code = "" } = error as Error & { code?: string };
    if (MISSING.includes(name) || MISSING.includes(code)) return undefined;
    throw error;
  }
}

export function readText(path: string): string | undefined {
  return ifExists(() => Deno.readTextFileSync(path));
}

/** A JSON file's fields. A missing or garbled file has none. */
export function readFields(path: string): Record<string, unknown> {
  const text = readText(path)?.trim() ?? "";
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}

/** A text that differs once the file was written, replaced or removed. */
export function stampOf(path: string): string | undefined {
  const info = ifExists(() => Deno.statSync(path));
  return info && [info.ino, info.size, info.mtime?.getTime(), info.ctime?.getTime()].join(" ");
}

/** The calls of Deno's that an adapter supplies from `node:fs`. Importing that here would slow the start of every shim. */
export interface Disk {
  realPathSync(path: string): string;
  readLinkSync(path: string): string;
  readFileSync(path: string): Uint8Array;
  lstatSync(path: string): { isSymlink: boolean };
  statSync(path: string): { isFile: boolean; size: number };
}

/** Where a write to this path lands. Every link is followed, also where its target or the path's end is not there yet. */
export function realPath(path: string, disk: Disk = Deno): string {
  const found = ifExists(() => disk.realPathSync(path));
  if (found || dirname(path) === path) return found ?? path;
  const folder = realPath(dirname(path), disk);
  const here = join(folder, basename(path));
  const isLink = ifExists(() => disk.lstatSync(here))?.isSymlink;
  return isLink ? realPath(resolve(folder, disk.readLinkSync(here)), disk) : here;
}

/** Whether a path is that folder or lies below it, once every link is followed. */
export function isWithin(path: string, folder: string): boolean {
  return join(realPath(path), sep).startsWith(join(realPath(folder), sep));
}

export function listDir(path: string): Deno.DirEntry[] {
  return ifExists(() => [...Deno.readDirSync(path)]) ?? [];
}

export function remove(path: string): void {
  ifExists(() => Deno.removeSync(path, { recursive: true }));
}

/** Without `parents` it fails where the folder above is gone, and so never brings back a purged one. */
export function makeDir(path: string, { parents = true } = {}): void {
  if (!parents) Deno.statSync(dirname(path));
  Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Makes a folder's entries durable. Windows cannot open a folder, and journals them itself. */
export function syncDir(path: string): void {
  if (Deno.build.os === "windows") return;
  using dir = Deno.openSync(path);
  dir.syncSync();
}

export function writeAll(file: Deno.FsFile, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) done += file.writeSync(bytes.subarray(done));
}

/** Replaces a file so that a reader, or a crash, finds either the old one or the new one. */
export function replaceFile(
  path: string,
  content: string | Iterable<Uint8Array>,
  { mode = FILE_MODE, sync = "all" }: { mode?: number; sync?: "all" | "file" | "none" } = {},
): void {
  const temporary = `${path}.${crypto.randomUUID()}${TEMPORARY_SUFFIX}`;
  try {
    {
      using file = Deno.openSync(temporary, { write: true, createNew: true, mode });
      for (const bytes of typeof content === "string" ? [new TextEncoder().encode(content)] : content) {
        writeAll(file, bytes);
      }
      if (sync !== "none") file.syncDataSync();
    }
    // The umask may have narrowed the mode.
    if (mode !== FILE_MODE && Deno.build.os !== "windows") Deno.chmodSync(temporary, mode);
    renameOver(temporary, path);
  } catch (error) {
    remove(temporary);
    throw error;
  }
  if (sync === "all") syncDir(dirname(path));
}

/** Windows refuses to replace a file in the moment that another process reads it, so there this tries for half a second. */
function renameOver(from: string, to: string): void {
  for (let tries = Deno.build.os === "windows" ? 50 : 1;;) {
    try {
      return Deno.renameSync(from, to);
    } catch (error) {
      if (!--tries || !(error instanceof Deno.errors.PermissionDenied)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}

export function isDiskFull(error: unknown): boolean {
  return error instanceof Error && "code" in error && ["ENOSPC", "EDQUOT"].includes(`${error.code}`);
}

/**
 * Replaces a file of a few hundred bytes. A full disk has no room for a second copy, so there it is written
 * over the old one. Use it only where a reader can cope with a garbled file.
 */
export function replaceSmallFile(path: string, text: string, options?: { sync: "none" }): void {
  try {
    replaceFile(path, text, options);
  } catch (error) {
    if (!isDiskFull(error)) throw error;
    using file = Deno.openSync(path, { write: true, create: true, mode: FILE_MODE });
    const bytes = new TextEncoder().encode(text);
    writeAll(file, bytes);
    file.truncateSync(bytes.length);
  }
}
