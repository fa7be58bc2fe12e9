/** One append-only JSONL file. */
import { Buffer } from "node:buffer";
import { dirname } from "node:path";
import { FILE_MODE, ifExists, makeDir, replaceFile, syncDir, writeAll } from "../../system/files.ts";

const NEWLINE = 0x0a;
const CHUNK_BYTES = 1 << 16;
const encoder = new TextEncoder();
export const decoder: TextDecoder = new TextDecoder();

/** Where a line is, without its newline. */
export interface Span {
  offset: number;
  length: number;
}

export interface RawLine extends Span {
  number: number;
  text: string;
  /** False for a last line with no newline. */
  ended: boolean;
}

/** With `into` it uses that memory, if there is enough of it. */
function readAt(file: Deno.FsFile, { offset, length }: Span, into?: Uint8Array): Uint8Array {
  file.seekSync(offset, Deno.SeekMode.Start);
  const bytes = into && into.length >= length ? into.subarray(0, length) : new Uint8Array(length);
  for (let done = 0; done < length;) done += file.readSync(bytes.subarray(done)) ?? length;
  return bytes;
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
      const whole = filled.subarray(0, filled.lastIndexOf(NEWLINE) + 1);
      // With one character for each byte, a newline is found many times faster than in an array.
      const decoded = decoder.decode(whole);
      const characters = decoded.length === whole.length ? decoded : whole.toString("latin1");
      let start = 0;
      for (const text of decoded.split("\n").slice(0, -1)) {
        const length = characters.indexOf("\n", start) - start;
        yield { number: ++number, offset: offset + start, length, text, ended: true };
        start += length + 1;
      }
      offset += start;
      kept = filled.length - start;
      if (kept === buffer.length) buffer = Buffer.alloc(kept * 2);
      buffer.set(filled.subarray(start));
    }
    if (kept) {
      yield {
        number: ++number,
        offset,
        length: kept,
        text: decoder.decode(buffer.subarray(0, kept)),
        ended: false,
      };
    }
  }

  /**
   * Gives each line to `take`, which says whether it is a record, and returns the numbers of the
   * damaged lines. A fragment from a crash is not damage: it is last, or an empty line follows it.
   */
  load(take: (text: string, span: Span) => boolean): number[] {
    const damaged: number[] = [];
    for (const line of this.#lines()) {
      const { number, offset, length, ended } = line;
      this.#size = offset + length + (ended ? 1 : 0);
      const text = line.text.trim();
      if (!text) {
        if (damaged.at(-1) === number - 1) damaged.pop();
        if (!ended) this.#mend = "\n";
        continue;
      }
      const whole = take(text, line);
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

  read(span: Span, into?: Uint8Array): Uint8Array {
    using file = Deno.openSync(this.path);
    return readAt(file, span, into);
  }

  /**
   * Replaces the file, atomically, with the lines that `keep` accepts and then `last`. Returns the
   * new offset of each kept line by its old one, and the span of `last`. Call `anchor` after it.
   */
  rewrite(keep: (line: RawLine) => boolean, last: string): { moved: Map<number, number>; span: Span } {
    const moved = new Map<number, number>();
    const tail = encoder.encode(`${last}\n`);
    let size = 0;
    function* content(log: Log): Generator<Uint8Array> {
      using file = Deno.openSync(log.path, { read: true, write: true });
      log.#seekEnd(file);
      for (const line of log.#lines()) {
        if (!keep(line)) continue;
        moved.set(line.offset, size);
        size += line.length + 1;
        // Its bytes, not its text, since a damaged line need not be UTF-8.
        yield readAt(file, { offset: line.offset, length: line.length + 1 }).fill(NEWLINE, -1);
      }
      yield tail;
    }
    replaceFile(this.path, content(this), { sync: "file" });
    this.#anchored = false;
    this.#size = size + tail.length;
    this.#mend = "";
    this.#dirty = false;
    return { moved, span: { offset: size, length: tail.length - 1 } };
  }
}
