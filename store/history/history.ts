/** The logs of one data folder, and their index. Only the holder of `server.lock` opens one. */
import { basename, dirname, join } from "node:path";
import { InboxError, messageOf } from "../../core/errors.ts";
import { Watch } from "../../core/watch.ts";
import type { Damage } from "../../core/wire.ts";
import type { Book } from "../book.ts";
import { Catalog } from "../catalog.ts";
import { ownedIn, pathIn } from "../data_dir.ts";
import { listDir, remove, TEMPORARY_SUFFIX } from "../../system/files.ts";
import { shortHash } from "../ids.ts";
import type { Lock } from "../../system/lock.ts";
import { decoder, Log, type RawLine } from "./log.ts";
import { Presence } from "../../inbox/sessions/presence.ts";
import { FORMAT_VERSION, type Kind, type Line, parseLine, type Records } from "../../core/thread/records.ts";
import type { Entry } from "../../core/thread/state.ts";

export class Store {
  readonly catalog: Catalog = new Catalog();
  readonly watch: Watch = new Watch();
  readonly presence: Presence = new Presence(this.watch);
  readonly #logs = new Map<string, Log>();
  readonly #damaged = new Map<Log, number[]>();
  /** Ahead of the cursor after a failed write or a damaged line, whose seq is not used again. */
  #lastSeq = 0;

  constructor(readonly dir: string, readonly lock: Pick<Lock, "intact">) {
    for (const name of ownedIn(dir, "projects")) this.#load(this.#log(name));
    this.catalog.finishLoading();
  }

  /** The seq of the newest line. */
  get cursor(): number {
    return this.catalog.journal.at(-1)?.seq ?? 0;
  }

  get damaged(): Damage[] {
    return [...this.#damaged].flatMap(([log, lines]) => lines.map((line) => ({ file: log.path, line })));
  }

  /** The book of the project at that root, which is empty for a new project. */
  bookAt(root: string): Book {
    return this.catalog.book(this.#log(shortHash(root)));
  }

  read<K extends Kind>(entry: Entry<K>): Line<K> {
    const line = parseLine(decoder.decode(entry.log.read(entry)));
    if (typeof line === "object" && line.seq === entry.seq) return line as Line<K>;
    throw new InboxError(
      "inbox_unavailable",
      `Another program changed ${entry.log.path}. Run "inbox restart".`,
    );
  }

  /** Writes one line and syncs it. Memory changes only after that. */
  commit<K extends Kind>(log: Log, kind: K, id: string, record: Records[K]): void {
    const line = this.#line(kind, id, record);
    this.catalog.apply(line, this.catalog.book(log), this.writing(() => log.append(JSON.stringify(line))));
    this.watch.changed();
  }

  /** Rewrites a log without some threads, ending it with their tombstone. */
  erase(log: Log, id: string, record: Records["deleted"], keepUnread: (text: string) => boolean): void {
    const line = this.#line("deleted", id, record);
    const gone = new Set(record.thread_ids);
    const entries = new Map(
      this.catalog.journal.filter((entry) => entry.log === log).map((entry) => [entry.offset, entry]),
    );
    const wasDamaged = new Set(this.#damaged.get(log));
    const damaged: number[] = [];
    let kept = 0;
    const keep = ({ number, offset, text }: RawLine): boolean => {
      const entry = entries.get(offset);
      // A whole line is left out of the index too, while its thread's messages are on damaged ones.
      const stays = entry
        ? !gone.has(entry.thread?.id ?? "")
        : (wasDamaged.has(number) || parseLine(text) !== undefined) && keepUnread(text);
      if (stays) kept++;
      if (stays && wasDamaged.has(number)) damaged.push(kept);
      return stays;
    };
    const { moved, span } = this.writing(() => log.rewrite(keep, JSON.stringify(line)));
    for (const [offset, entry] of entries) entry.offset = moved.get(offset) ?? offset;
    this.#damaged.set(log, damaged);
    this.catalog.apply(line, this.catalog.book(log), span);
    this.watch.changed();
    // Only now, since the file has changed whether this fails or not.
    this.writing(() => log.anchor(), "It is deleted, but a power cut could bring it back");
  }

  /** Runs a write to the data folder, which counts only if this was the one writer throughout. */
  writing<T>(write: () => T, failure = "Nothing was saved"): T {
    try {
      this.#checkLock();
      const result = write();
      this.#checkLock();
      return result;
    } catch (error) {
      if (error instanceof InboxError) throw error;
      throw new InboxError(
        "write_failed",
        `${failure}: ${messageOf(error)}. Try again once that is fixed.`,
      );
    }
  }

  #checkLock(): void {
    if (!this.lock.intact()) throw new Error(`the data folder ${this.dir} was removed or replaced`);
  }

  #line<K extends Kind>(kind: K, id: string, record: Records[K]): Line {
    return {
      v: FORMAT_VERSION,
      seq: ++this.#lastSeq,
      at: new Date().toISOString(),
      kind,
      id,
      record,
    } as Line;
  }

  #log(folder: string): Log {
    return this.#logs.getOrInsertComputed(
      folder,
      () => new Log(pathIn(this.dir, "projects", folder, "log.jsonl")),
    );
  }

  #load(log: Log): void {
    // A rewrite that was cut short leaves a copy of the log, which a later delete would miss.
    const folder = dirname(log.path);
    for (const { name } of listDir(folder)) {
      if (name.startsWith(basename(log.path)) && name.endsWith(TEMPORARY_SUFFIX)) remove(join(folder, name));
    }
    const book = this.catalog.book(log);
    const damaged = log.load((text, span) => {
      const line = parseLine(text);
      if (line === "newer") {
        throw new Error(`${log.path} was written by a newer Inbox. Upgrade Inbox to open it.`);
      }
      const seq = line?.seq ?? Number(/"seq":(\d{1,12}),/.exec(text)?.[1] ?? 0);
      this.#lastSeq = Math.max(this.#lastSeq, seq);
      if (!line) return false;
      try {
        this.catalog.apply(line, book, span);
        return true;
      } catch {
        // Valid JSON with a broken field deep inside is damage too.
        return false;
      }
    });
    this.#damaged.set(log, damaged);
  }
}
