/** The server's reads and writes of decisions. */
import { dirname } from "node:path";
import { messageOf } from "../core/errors.ts";
import { makeDir, remove, replaceFile, stampOf, syncDir } from "../system/files.ts";
import { ownedIn } from "./data_dir.ts";
import { decisionLines, decisionsPath, isDecision, type StoredDecision } from "./decisions_file.ts";
import { withReserve } from "./reserve.ts";
import { stagedIn, stagedPath } from "./staged_decisions.ts";
import type { Writer } from "./writer.ts";

interface Content {
  decisions: StoredDecision[];
  /** The lines that cannot be read. They are kept, so that they can be mended. */
  damaged: string[];
}

function textOf({ decisions, damaged }: Content): string {
  return [...decisions.map((each) => JSON.stringify(each)), ...damaged].map((line) => `${line}\n`).join("");
}

export class Decisions {
  /** Grows with each write. */
  version = 0;
  readonly #known = new Map<string, Content & { stamp?: string }>();

  constructor(readonly writer: Writer, readonly changed: () => void, readonly log: (text: string) => void) {
    for (const folder of ownedIn(writer.dir, "projects")) this.#tidy(() => this.settle(folder));
  }

  /** The decisions of the project in that folder. They are cached until the file changes. */
  in(folder: string): Content {
    const { dir } = this.writer;
    const [stamp, known] = [stampOf(decisionsPath(dir, folder)), this.#known.get(folder)];
    if (known && known.stamp === stamp) return known;
    const lines = decisionLines(dir, folder).toArray();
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
    const text = textOf({ decisions, damaged });
    this.settle(folder);
    this.writer.write(() => {
      if (!text) {
        remove(path);
        syncDir(dirname(path));
      } else if (decisions.length < this.in(folder).decisions.length) {
        withReserve(dir, () => replaceFile(path, text));
      } else {
        // A project in which a session works has no folder until something is stored.
        makeDir(dirname(path));
        replaceFile(path, text);
      }
    });
    this.#announce(folder);
  }

  /** Replaces the decisions if, and only if, `writeReply` puts the reply with that id in the project's log. */
  replaceWithReply(
    folder: string,
    decisions: StoredDecision[],
    replyId: string,
    writeReply: () => void,
  ): void {
    const staged = stagedPath(this.writer.dir, folder, replyId);
    this.settle(folder);
    try {
      this.writer.write(() => replaceFile(staged, textOf({ ...this.in(folder), decisions })));
      writeReply();
    } catch (error) {
      this.#tidy(() => remove(staged));
      throw error;
    }
    this.#tidy(() => this.#moveIntoPlace(folder, staged));
    this.#announce(folder);
  }

  /** Finishes or undoes what a Send left staged. Call this before that Send's reply can be erased. */
  settle(folder: string): void {
    this.writer.write(() => {
      for (const { path, isSent } of stagedIn(this.writer.dir, folder)) {
        if (isSent) this.#moveIntoPlace(folder, path);
        else remove(path);
      }
    });
  }

  #moveIntoPlace(folder: string, staged: string): void {
    Deno.renameSync(staged, decisionsPath(this.writer.dir, folder));
    syncDir(dirname(staged));
  }

  /** The decisions read the same whether a staged file is cleared away or not, so a failure is only logged. */
  #tidy(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.log(`failed to clear away staged decisions: ${messageOf(error)}`);
    }
  }

  #announce(folder: string): void {
    this.#known.delete(folder);
    this.version++;
    this.changed();
  }
}
