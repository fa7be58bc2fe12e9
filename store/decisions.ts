/** The server's reads and writes of decisions. */
import { dirname } from "node:path";
import { remove, replaceFile, stampOf, syncDir } from "../system/files.ts";
import { decisionLines, decisionsPath, isDecision, type StoredDecision } from "./decisions_file.ts";
import { withReserve } from "./reserve.ts";
import type { Writer } from "./writer.ts";

interface Content {
  decisions: StoredDecision[];
  /** The lines that cannot be read. They are kept, so that they can be mended. */
  damaged: string[];
}

export class Decisions {
  /** Grows with each write. */
  version = 0;
  readonly #known = new Map<string, Content & { stamp?: string }>();

  constructor(readonly writer: Writer, readonly changed: () => void) {}

  /** By the name of the project's folder. The file is read again once it has changed. */
  in(folder: string): Content {
    const path = decisionsPath(this.writer.dir, folder);
    const [stamp, known] = [stampOf(path), this.#known.get(folder)];
    if (known && known.stamp === stamp) return known;
    const lines = decisionLines(path).toArray();
    const content = {
      stamp,
      decisions: lines.filter(isDecision),
      damaged: lines.filter((line) => typeof line === "string"),
    };
    this.#known.set(folder, content);
    return content;
  }

  /** Returns once it is on disk. A change that takes something away may use the reserve of a full disk. */
  replace(folder: string, decisions: StoredDecision[], damaged: string[] = this.in(folder).damaged): void {
    const { dir } = this.writer;
    const path = decisionsPath(dir, folder);
    const text = [...decisions.map((each) => JSON.stringify(each)), ...damaged].map((line) => `${line}\n`)
      .join("");
    this.writer.write(() => {
      if (!text) {
        remove(path);
        syncDir(dirname(path));
      } else if (decisions.length < this.in(folder).decisions.length) {
        withReserve(dir, () => replaceFile(path, text));
      } else replaceFile(path, text);
    });
    this.#known.delete(folder);
    this.version++;
    this.changed();
  }
}
