/** Keeps an index available. Whatever goes wrong with it, it is rebuilt: on disk if that works, else in memory. */
import { messageOf } from "../../../core/errors.ts";
import { FILE_MODE, remove } from "../../../system/files.ts";
import { pathIn } from "../../data_dir.ts";
import { Database } from "./database.ts";
import { INDEX_VERSION, INDEXES, TABLES } from "./schema.ts";

/** An exclusive lock spares SQLite its shared-memory file. A power cut can lose recent rows, and breaks none. */
const SETTINGS = `
  PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY;
  PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 8000000; PRAGMA threads = 2;
`;

export interface IndexSource {
  /** Reads every project into empty tables. */
  fill(db: Database): void;
  /** The index was built again while in use, and may now show other things. */
  rebuilt(): void;
  log(text: string): void;
}

export class IndexFile implements Disposable {
  #db?: Database;
  #commitTimer?: ReturnType<typeof setTimeout>;

  constructor(readonly dir: string, readonly source: IndexSource) {}

  /** A query. It must do nothing else that can fail, since any failure is taken for a broken index. */
  read<T>(query: (db: Database) => T): T {
    try {
      return query(this.#db ??= this.#open());
    } catch (error) {
      return query(this.#rebuild(error));
    }
  }

  /**
   * Changes the index to match the files. If the change fails, the index is rebuilt from the files, so no rollback is
   * needed.
   */
  write<T>(change: (db: Database) => T): T | undefined {
    try {
      const db = this.#db ??= this.#open();
      // The commit comes after the caller has its answer. Queries see the change at once, and a crash only leaves the index behind.
      if (!db.connection.isTransaction) db.run("BEGIN");
      this.#commitTimer ??= setTimeout(() => this.commit());
      return change(db);
    } catch (error) {
      this.#rebuild(error);
    }
  }

  commit(): void {
    clearTimeout(this.#commitTimer);
    this.#commitTimer = undefined;
    if (this.#db) this.read((db) => db.connection.isTransaction && db.run("COMMIT"));
  }

  /** Empties the write-ahead log, which still has the rows that a delete removed. */
  emptyJournal(): void {
    this.commit();
    this.read((db) => db.all("PRAGMA wal_checkpoint(TRUNCATE)"));
  }

  [Symbol.dispose](): void {
    this.commit();
    this.#db?.[Symbol.dispose]();
  }

  #connect(path: string): Database {
    this.#db?.[Symbol.dispose]();
    this.#db = new Database(path);
    this.#db.connection.exec(SETTINGS);
    return this.#db;
  }

  #open(): Database {
    const path = pathIn(this.dir, "index");
    // SQLite would make the file readable by everyone.
    Deno.openSync(path, { write: true, create: true, mode: FILE_MODE }).close();
    if (!Deno.statSync(path).size) return this.#build(path);
    const db = this.#connect(path);
    if (db.column("PRAGMA user_version")[0] !== INDEX_VERSION) throw new Error("it is of another version");
    return db;
  }

  #build(path: string): Database {
    const db = this.#connect(path);
    // A build needs no journal: the version is set last, so one that is cut short is never used.
    db.connection.exec("PRAGMA journal_mode = OFF");
    db.connection.exec(`BEGIN; ${TABLES}`);
    this.source.fill(db);
    db.connection.exec(`${INDEXES} COMMIT`);
    db.connection.exec(`PRAGMA journal_mode = WAL; PRAGMA user_version = ${INDEX_VERSION}`);
    return db;
  }

  #removeFiles(): void {
    this.#db?.[Symbol.dispose]();
    for (const entry of ["indexJournal", "index"] as const) {
      try {
        remove(pathIn(this.dir, entry));
      } catch (error) {
        this.source.log(`failed to remove the index: ${messageOf(error)}`);
      }
    }
  }

  #rebuild(cause: unknown): Database {
    this.source.log(`rebuilding the index: ${messageOf(cause)}`);
    this.#removeFiles();
    // Listeners are told only after the call that found the fault has returned.
    queueMicrotask(this.source.rebuilt);
    try {
      return this.#open();
    } catch (error) {
      this.source.log(`keeping the index in memory: ${messageOf(error)}`);
      this.#removeFiles();
      return this.#build(":memory:");
    }
  }
}
