/** Keeps the index in step with files that another program may change: a project that differs is read again. */
import { InboxError, messageOf } from "../../core/errors.ts";
import type { Damage } from "../../core/wire.ts";
import { ownedIn } from "../data_dir.ts";
import { clearIndexing, showIndexing } from "../indexing_flag.ts";
import type { Database } from "./index/database.ts";
import { IndexFile } from "./index/index_file.ts";
import { Index } from "./index/queries.ts";
import { ProjectRows, purgeSome, retireProject } from "./index/writes.ts";
import { LOG_FILE, ProjectFolder } from "./project_folder.ts";
import { type ProjectContent, readProject } from "./read_project.ts";

export interface HistoryListener {
  /** A thread changed, and with it what these sessions are owed. With no thread, anything may have. */
  changed(threadId?: string, sessions?: string[]): void;
  /** For inbox.log. */
  log(text: string): void;
}

export class Indexer implements Disposable {
  readonly file: IndexFile;
  readonly index: Index;
  /** Grows whenever the index changes without a new line. */
  version = 0;
  readonly #folders = new Map<string, ProjectFolder>();
  /** The projects that could not be read at the last try. */
  readonly #unreadable = new Set<ProjectFolder>();

  /** Throws when a project cannot be read: its seqs are then unknown, and could be used again. */
  constructor(readonly dir: string, readonly listener: HistoryListener) {
    clearIndexing(dir);
    this.file = new IndexFile(dir, {
      fill: (db) => this.#fill(db),
      rebuilt: () => this.announce(),
      log: listener.log,
    });
    this.index = new Index(this.file);
    for (const { folder, name, stamp } of this.index.stamps()) this.folder(folder).stamps.set(name, stamp);
    const folders = this.folders();
    for (const folder of folders) folder.removeTemporaryFiles();
    const changed = folders.filter((folder) => folder.hasChanged());
    using _flag = this.#showIndexing(changed);
    for (const folder of changed) this.#replace(folder, readProject(folder));
    this.#purge();
  }

  folder(name: string): ProjectFolder {
    return this.#folders.getOrInsertComputed(name, () => new ProjectFolder(this.dir, name));
  }

  /** The projects that are on disk, or that the index still has. */
  folders(): ProjectFolder[] {
    const indexed = this.#folders.values().filter(({ stamps }) => stamps.size).map(({ name }) => name);
    return [...new Set([...ownedIn(this.dir, "projects"), ...indexed])].map((name) => this.folder(name));
  }

  readableFolders(): ProjectFolder[] {
    return this.folders().filter((folder) => !this.#unreadable.has(folder));
  }

  /** False while some project cannot be read. */
  get isComplete(): boolean {
    return !this.#unreadable.size;
  }

  get damaged(): Damage[] {
    return [
      ...this.index.damage().map(({ folder, file, line }) => ({
        file: this.folder(folder).pathOf(file),
        line,
      })),
      ...this.#unreadable.values().map(({ log }) => ({ file: log.path, line: 1 })),
    ];
  }

  /** Reads the project again if one of these files has changed, and says whether it did. */
  refresh(folder: ProjectFolder, files?: string[]): boolean {
    try {
      if (!this.#unreadable.has(folder) && !folder.hasChanged(files)) return false;
    } catch (error) {
      throw this.#cannotRead(folder, error);
    }
    this.readAgain(folder);
    return true;
  }

  /** Looks at every log, or at every file. A project that cannot be read shows as damaged, and the others go on. */
  refreshAll(files: "logs" | "all"): void {
    for (const folder of new Set([...this.folders(), ...this.#unreadable])) {
      try {
        this.refresh(folder, files === "logs" ? [LOG_FILE] : undefined);
      } catch (error) {
        this.#setUnreadable(folder, error);
      }
    }
  }

  readAgain(folder: ProjectFolder): void {
    using _flag = this.#showIndexing([folder]);
    try {
      this.#replace(folder, readProject(folder));
    } catch (error) {
      throw this.#cannotRead(folder, error);
    }
    this.#purge();
    this.announce();
  }

  /** Tells the listener that anything may have changed. */
  announce(): void {
    this.version++;
    this.listener.changed();
  }

  /** Notes in the index what was just written to a project's files. */
  update(folder: ProjectFolder, change: (rows: ProjectRows) => void): void {
    this.file.write((db) => change(new ProjectRows(db, folder)));
  }

  [Symbol.dispose](): void {
    this.file[Symbol.dispose]();
  }

  #replace(folder: ProjectFolder, content: ProjectContent): void {
    this.#unreadable.delete(folder);
    this.file.write((db) => {
      retireProject(db, folder.name);
      if (folder.stamps.size) new ProjectRows(db, folder).addContent(content);
    });
  }

  /** Marks a project as unreadable, and drops its rows from the index, since their text cannot be read either. */
  #setUnreadable(folder: ProjectFolder, cause: unknown): void {
    if (this.#unreadable.has(folder)) return;
    this.#unreadable.add(folder);
    this.listener.log(`failed to read a project: ${messageOf(cause)}`);
    this.file.write((db) => retireProject(db, folder.name));
    this.announce();
  }

  /** Reports the project, and gives the error for the call that needed it. */
  #cannotRead(folder: ProjectFolder, cause: unknown): InboxError {
    this.#setUnreadable(folder, cause);
    return new InboxError("inbox_unavailable", `Cannot read ${folder.log.path}: ${messageOf(cause)}`);
  }

  #purge(): void {
    while (this.file.write(purgeSome));
  }

  #fill(db: Database): void {
    const folders = this.folders();
    using _flag = this.#showIndexing(folders);
    for (const folder of folders) {
      let content: ProjectContent;
      try {
        content = readProject(folder);
      } catch (error) {
        // The next refresh tries it again, and tells its caller.
        this.listener.log(`failed to read a project: ${messageOf(error)}`);
        continue;
      }
      new ProjectRows(db, folder).addContent(content);
    }
  }

  #showIndexing(folders: ProjectFolder[]): Disposable | null {
    return showIndexing(this.dir, folders.map(({ log }) => log.path), this.listener.log);
  }
}
