/** One JSONL file, as bytes and lines. What a line means is format.ts's business. */
import { Buffer } from "node:buffer";
import { dirname } from "node:path";
import { FILE_MODE, ifExists, makeDir, replaceFile, syncDir, writeAll } from "../../system/files.ts";

const NEWLINE = 0x0a;
const CHUNK_BYTES = 256 * 1024;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** Where a line is, without its newline. */
export interface Span {
  offset: number;
  length: number;
}

export interface RawLine extends Span {
  number: number;
  /** Valid only until the next line is read. */
  bytes: Uint8Array;
  text: string;
  /** False for a last line with no newline. */
  ended: boolean;
}

/** A file in pieces that end where a line does. Each is valid only until the next is read. */
function* chunksOf(path: string): Generator<Buffer> {
  using file = ifExists(() => Deno.openSync(path));
  if (!file) return;
  let buffer = Buffer.alloc(Math.min(CHUNK_BYTES, file.statSync().size + 1));
  let kept = 0;
  for (let read; (read = file.readSync(buffer.subarray(kept))) !== null;) {
    const filled = buffer.subarray(0, kept + read);
    const end = filled.lastIndexOf(NEWLINE) + 1;
    if (end) yield filled.subarray(0, end);
    kept = filled.length - end;
    if (kept === buffer.length) buffer = Buffer.alloc(kept * 2);
    buffer.set(filled.subarray(end));
  }
  if (kept) yield buffer.subarray(0, kept);
}

/** The text of a file, many whole lines at a time. */
export function textsOf(path: string): IteratorObject<string> {
  return chunksOf(path).map((chunk) => decoder.decode(chunk));
}

export function* linesOf(path: string): Generator<RawLine> {
  let [offset, number] = [0, 0];
  for (const chunk of chunksOf(path)) {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const bytes = chunk.subarray(start, newline < 0 ? undefined : newline);
      const { length } = bytes;
      yield { number: ++number, offset, length, bytes, text: decoder.decode(bytes), ended: newline >= 0 };
      start += length + 1;
      offset += length + 1;
    }
  }
}

function readAt(file: Deno.FsFile, { offset, length }: Span): Uint8Array {
  file.seekSync(offset, Deno.SeekMode.Start);
  const bytes = new Uint8Array(length);
  for (let done = 0; done < length;) done += file.readSync(bytes.subarray(done)) ?? length;
  return bytes;
}

/** A project's log. The caller makes sure that no other program has changed it since it was last read. */
export class Log {
  /** Where to cut the file before the next write, after a failed append that could not be taken back. */
  #cutAt?: number;
  /** Whether the folders above the file are known to be on disk. After a crash they may not be. */
  #foldersSynced = false;

  constructor(readonly path: string) {}

  read(span: Span): string {
    using file = ifExists(() => Deno.openSync(this.path));
    return file ? decoder.decode(readAt(file, span)) : "";
  }

  /** Returns once the line is on disk. When it throws, the line does not count. */
  append(text: string): Span {
    using file = this.#open();
    const size = file.seekSync(0, Deno.SeekMode.End);
    // After a crash the last line may be unfinished. An empty line after it tells it from damage.
    const mend = size && readAt(file, { offset: size - 1, length: 1 })[0] !== NEWLINE ? "\n\n" : "";
    const bytes = encoder.encode(`${mend}${text}\n`);
    try {
      writeAll(file, bytes);
      file.syncDataSync();
      this.syncFolders();
    } catch (error) {
      this.#cutAt = size;
      this.#cut(file);
      throw error;
    }
    return { offset: size + mend.length, length: bytes.length - mend.length - 1 };
  }

  /** Replaces the file, atomically, with these lines. Call `syncFolders` after it. */
  rewrite(lines: Iterable<Uint8Array>): void {
    this.#open().close();
    const ended = Iterator.from(lines).map((line) => Buffer.concat([line, Uint8Array.of(NEWLINE)]));
    replaceFile(this.path, ended, { sync: "file" });
    this.#foldersSynced = false;
  }

  /** Makes the file's name durable, once after the file is made or replaced. */
  syncFolders(): void {
    const folder = dirname(this.path);
    if (!this.#foldersSynced) [folder, dirname(folder), dirname(dirname(folder))].forEach(syncDir);
    this.#foldersSynced = true;
  }

  #open(): Deno.FsFile {
    if (!this.#foldersSynced) makeDir(dirname(this.path));
    if (this.#cutAt !== undefined) {
      using file = Deno.openSync(this.path, { write: true });
      this.#cut(file);
    }
    return Deno.openSync(this.path, { read: true, write: true, create: true, mode: FILE_MODE });
  }

  #cut(file: Deno.FsFile): void {
    file.truncateSync(this.#cutAt);
    this.#cutAt = undefined;
  }
}
