/** The snapshots of a session's working tree that this tab has asked for, and whether the tree has moved since each. */
import { type Signal, signal } from "@preact/signals";
import type { Base } from "../../../core/review/bases.ts";
import type { Attachment } from "../../../core/wire.ts";
import { call } from "../connection/api.ts";

/** The window has a view of its own for what has changed since a review. */
export type TreeBase = Exclude<Base, "reviewed">;

export const TREE_BASES: readonly TreeBase[] = ["branch", "uncommitted"];

interface Known {
  /** It is not known of a snapshot that was taken before the page was loaded, unless the tree still matches that. */
  base?: TreeBase;
  warnings: string[];
  hasMoved: boolean;
  /** When the tree was last read for it, by `performance.now`. */
  at: number;
}

export class Snapshots {
  readonly isTaking: Signal<boolean> = signal(false);
  /** What the person last compared the tree with. */
  base: TreeBase = "branch";
  readonly #known = signal<ReadonlyMap<string, Known>>(new Map());

  about(sha256: string): Known | undefined {
    return this.#known.value.get(sha256);
  }

  #note(sha256: string, known: Omit<Known, "at">): void {
    this.#known.value = new Map(this.#known.peek()).set(sha256, { ...known, at: performance.now() });
  }

  async take(id: string, base: TreeBase): Promise<{ attachment: Attachment | null; warnings: string[] }> {
    this.isTaking.value = true;
    try {
      const { attachment, warnings } = await call("POST /sessions/:id/changes", { id, body: { base } });
      if (attachment) {
        this.base = base;
        this.#note(attachment.sha256, { base, warnings, hasMoved: false });
      }
      return { attachment, warnings };
    } finally {
      this.isTaking.value = false;
    }
  }

  /** Finds out whether the session's tree still gives that snapshot. */
  async check(id: string, sha256: string): Promise<void> {
    const before = this.about(sha256);
    if (before?.hasMoved) return;
    let found: Omit<Known, "at"> = { warnings: [], ...before, hasMoved: true };
    for (const base of before?.base ? [before.base] : TREE_BASES) {
      const { attachment, warnings } = await call("POST /sessions/:id/changes", { id, body: { base } });
      if (attachment?.sha256 !== sha256) continue;
      found = { base, warnings, hasMoved: false };
      break;
    }
    // What the person has taken meanwhile is newer than this answer.
    if (this.about(sha256) === before) this.#note(sha256, found);
  }
}
