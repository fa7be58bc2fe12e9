/** The files of one project, and how each looked when the index last agreed with it. */
import { join } from "node:path";
import type { Project } from "../../core/wire.ts";
import { listDir, remove, stampOf, TEMPORARY_SUFFIX } from "../../system/files.ts";
import { fileWord, pathIn } from "../data_dir.ts";
import { Log } from "./log.ts";

export const LOG_FILE = "log.jsonl";
export const UNSENT_FOLDER = "unsent";

/** The file with a thread's draft and picks. */
export function unsentFile(threadId: string): string {
  return `${UNSENT_FOLDER}/${fileWord(threadId)}.jsonl`;
}

export class ProjectFolder {
  log: Log;
  /** By file name. A stamp differs once its file was written, replaced or removed. */
  readonly stamps: Map<string, string> = new Map();
  /** The project's id and name, taken from its oldest thread when first needed. */
  project?: Project;

  /** `name` is a hash of the project's root. */
  constructor(readonly dir: string, readonly name: string) {
    this.log = new Log(this.pathOf(LOG_FILE));
  }

  pathOf(file: string): string {
    return pathIn(this.dir, "projects", this.name, file);
  }

  /** The log, and then each file of unsent text. */
  files(): string[] {
    const unsent = listDir(this.pathOf(UNSENT_FOLDER)).filter(({ name, isFile }) =>
      isFile && name.endsWith(".jsonl")
    );
    return [LOG_FILE, ...unsent.map(({ name }) => `${UNSENT_FOLDER}/${name}`)];
  }

  /** Whether another program has changed any of these files. By default it looks at all. */
  hasChanged(files: string[] = [...new Set([...this.files(), ...this.stamps.keys()])]): boolean {
    return files.some((file) => this.#stampOf(file) !== this.stamps.get(file));
  }

  /** Records the file's current stamp, so that `hasChanged` reports only later changes. */
  stamp(file: string): void {
    const stamp = this.#stampOf(file);
    if (stamp) this.stamps.set(file, stamp);
    else this.stamps.delete(file);
  }

  /** Forgets all that was known of the files, before they are read again. */
  forget(): void {
    this.stamps.clear();
    this.project = undefined;
    this.log = new Log(this.log.path);
  }

  /** A write that a crash cut short leaves a copy of text, which a later delete would miss. */
  removeTemporaryFiles(): void {
    for (const folder of [this.pathOf(""), this.pathOf(UNSENT_FOLDER)]) {
      for (const { name } of listDir(folder)) {
        if (name.includes(".jsonl.") && name.endsWith(TEMPORARY_SUFFIX)) remove(join(folder, name));
      }
    }
  }

  #stampOf(file: string): string | undefined {
    return stampOf(this.pathOf(file));
  }
}
