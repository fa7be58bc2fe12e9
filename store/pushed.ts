/** pushed.json: hashes of what the person has been told of, so that a restart repeats none of it. */
import { readFields, replaceFile } from "../system/files.ts";
import { pathIn } from "./data_dir.ts";
import { shortHash } from "./ids.ts";

/** How many hashes each list keeps beyond those of what still waits. A prompt or a machine may be away only for a while. */
const SPARE = 5_000;

/** `told` was shown, and `pushed` went to the notify command. `waived` was switched off, or left to an Inbox that joined this one. */
type List = "told" | "waived" | "pushed";

export class Ledger {
  readonly #lists: Record<List, Set<unknown>>;

  constructor(readonly dir: string) {
    const stored = readFields(pathIn(dir, "pushed"));
    const read = (list: List): Set<unknown> => new Set(Array.isArray(stored[list]) ? stored[list] : []);
    this.#lists = { told: read("told"), waived: read("waived"), pushed: read("pushed") };
  }

  has(list: List, name: string): boolean {
    return this.#lists[list].size > 0 && this.#lists[list].has(shortHash(name));
  }

  /** `waiting` has the names of all that still waits. */
  add(list: List, names: string[], waiting: ReadonlyMap<string, unknown>): void {
    const hashes = this.#lists[list];
    for (const name of names) hashes.add(shortHash(name));
    if (hashes.size > waiting.size + 2 * SPARE) {
      const needed = new Set<unknown>(waiting.keys().map((name) => shortHash(name)));
      for (const hash of [...hashes].slice(0, -SPARE)) if (!needed.has(hash)) hashes.delete(hash);
    }
    const json = JSON.stringify(this.#lists, (_, value) => value instanceof Set ? [...value] : value);
    replaceFile(pathIn(this.dir, "pushed"), json, { sync: "none" });
  }
}
