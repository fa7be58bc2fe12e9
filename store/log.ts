/** One append-only JSONL file. */
import { Buffer } from "node:buffer";
import { dirname } from "node:path";
import { FILE_MODE, ifExists, makeDir, replaceFile, syncDir, writeAll } from "./files.ts";

const NEWLINE = 0x0a;
const CHUNK_BYTES = 1 << 16;
const encoder = new TextEncoder();
export const decoder: TextDecoder = new TextDecoder();

/** Where a line is, without its newline. */
export interface Span {
  offset: number;
  length: number;
}

export interface RawLine {
  number: number;
  offset: number;
  /** Valid until the next line is read. */
  bytes: Uint8Array;
  /** False for a last line with no newline. */
  ended: boolean;
}

export class Log {
  #size = 0;
  /** What has to go in before the next line, after a crash left the last one unfinished. */
  #mend = "";
  /** A failed append may have left bytes past `#size`. */
  #dirty = false;
  /** Whether the path to the file is known to be on disk. After a crash it may not be. */
  #anchored = false;

  constructor(readonly path: string) {}

  *#lines(): Generator<RawLine> {
    using file = ifExists(() => Deno.openSync(this.path));
    if (!file) return;
    let buffer = Buffer.alloc(Math.min(CHUNK_BYTES, file.statSync().size + 1));
    let offset = 0;
    let kept = 0;
    let number = 0;
    for (let read; (read = file.readSync(buffer.subarray(kept))) !== null;) {
      const filled = buffer.subarray(0, kept + read);
      // With one character for each byte, a newline is found many times faster than in an array.
      const characters = filled.toString("latin1");
      let start = 0;
      for (let end; (end = characters.indexOf("\n", start)) >= 0; start = end + 1) {
        yield {
          number: ++number,
          offset: offset + start,
          bytes: new Uint8Array(buffer.buffer, start, end - start),
          ended: true,
        };
      }
      offset += start;
      kept = filled.length - start;
      if (kept === buffer.length) buffer = Buffer.alloc(kept * 2);
      buffer.set(filled.subarray(start));
    }
    if (kept) yield { number: ++number, offset, bytes: buffer.subarray(0, kept), ended: false };
  }

  /**
   * Gives each line to `take`, which says whether it is a record, and returns the numbers of the
   * damaged lines. A fragment from a crash is not damage: it is last, or an empty line follows it.
   */
  load(take: (text: string, span: Span) => boolean): number[] {
    const damaged: number[] = [];
    for (const { number, offset, bytes, ended } of this.#lines()) {
      this.#size = offset + bytes.length + (ended ? 1 : 0);
      const text = decoder.decode(bytes);
      if (!text.trim()) {
        if (damaged.at(-1) === number - 1) damaged.pop();
        if (!ended) this.#mend = "\n";
        continue;
      }
      const whole = take(text, { offset, length: bytes.length });
      if (!ended) this.#mend = whole ? "\n" : "\n\n";
      else if (!whole) damaged.push(number);
    }
    return damaged;
  }

  /** Refuses a file that is not as it was left, since the offsets in memory would not fit it. */
  #seekEnd(file: Deno.FsFile): void {
    if (this.#dirty) file.truncateSync(this.#size);
    if (file.seekSync(0, Deno.SeekMode.End) !== this.#size) {
      throw new Error(`another program changed ${this.path}; run "inbox restart" to read it again`);
    }
  }

  /** Returns once the line is on disk. When it throws, the file is as it was. */
  append(text: string): Span {
    const isNew = this.#size === 0;
    if (isNew) makeDir(dirname(this.path));
    using file = Deno.openSync(this.path, { write: true, create: isNew, mode: FILE_MODE });
    this.#seekEnd(file);
    const bytes = encoder.encode(`${this.#mend}${text}\n`);
    this.#dirty = true;
    try {
      writeAll(file, bytes);
      file.syncDataSync();
      this.anchor();
    } catch (error) {
      file.truncateSync(this.#size);
      throw error;
    }
    const span = { offset: this.#size + this.#mend.length, length: bytes.length - this.#mend.length - 1 };
    this.#size += bytes.length;
    this.#mend = "";
    this.#dirty = false;
    return span;
  }

  /** Syncs the folders above the file, once after it is made or replaced. */
  anchor(): void {
    const folder = dirname(this.path);
    if (!this.#anchored) [folder, dirname(folder), dirname(dirname(folder))].forEach(syncDir);
    this.#anchored = true;
  }

  /** With `into` it uses that memory, if there is enough of it. */
  read({ offset, length }: Span, into?: Uint8Array): Uint8Array {
    using file = Deno.openSync(this.path);
    file.seekSync(offset, Deno.SeekMode.Start);
    const bytes = into && into.length >= length ? into.subarray(0, length) : new Uint8Array(length);
    for (let done = 0; done < length;) done += file.readSync(bytes.subarray(done)) ?? length;
    return bytes;
  }

  /**
   * Replaces the file, atomically, with the lines that `keep` accepts and then `last`. Returns the
   * new offset of each kept line by its old one, and the span of `last`. Call `anchor` after it.
   */
  rewrite(keep: (line: RawLine) => boolean, last: string): { moved: Map<number, number>; span: Span } {
    {
      using file = Deno.openSync(this.path, { write: true });
      this.#seekEnd(file);
    }
    const moved = new Map<number, number>();
    const tail = encoder.encode(`${last}\n`);
    const lines = this.#lines();
    let size = 0;
    function* content(): Generator<Uint8Array> {
      for (const line of lines) {
        if (!keep(line)) continue;
        moved.set(line.offset, size);
        size += line.bytes.length + 1;
        const ended = new Uint8Array(line.bytes.length + 1).fill(NEWLINE, -1);
        ended.set(line.bytes);
        yield ended;
      }
      yield tail;
    }
    replaceFile(this.path, content(), { sync: "file" });
    this.#anchored = false;
    this.#size = size + tail.length;
    this.#mend = "";
    this.#dirty = false;
    return { moved, span: { offset: size, length: tail.length - 1 } };
  }
}
