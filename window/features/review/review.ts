/** One diff on screen: its files in the guide's order, which of them are folded, and where the keys are. */
import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { Place } from "../../../core/review/comments.ts";
import { type FileDiff, isLockFile } from "../../../core/review/diff.ts";
import type { Chapter as Guided } from "../../../core/review/guide.ts";
import type { FileComments } from "../../parts/lines/file_comments.ts";
import { FileLines } from "../../parts/lines/file_lines.ts";
import type { ReviewKeys } from "../../parts/lines/review_keys.ts";
import { WHOLE_FILE, type WholeText } from "../../parts/lines/unfolding.ts";
import type { ViewedFiles } from "./viewed_files.ts";

const SPLIT_SETTING = "inbox.side_by_side";

export const isSplit: Signal<boolean> = signal(localStorage.getItem(SPLIT_SETTING) === "true");

export function toggleSplit(): void {
  localStorage.setItem(SPLIT_SETTING, `${isSplit.value = !isSplit.peek()}`);
}

export interface ShownFile {
  diff: FileDiff;
  /** The file's whole change in this version, of which `diff` may be a part. A tick is for this. */
  own?: FileDiff;
  /** Why it is listed, if not for a change. */
  note?: string;
  comments?: FileComments;
  whole?: WholeText;
}

export type ReviewedFile = ShownFile & { lines: FileLines };
export type Chapter = Omit<Guided, "files"> & { files: ShownFile[] };

export type Entry = Chapter | ReviewedFile;

export function isFile(entry: Entry): entry is ReviewedFile {
  return "diff" in entry;
}

export class Review implements ReviewKeys {
  /** Each chapter, followed by its files. */
  readonly entries: Entry[];
  readonly files: ReviewedFile[];
  /** The entry that was last gone to. It stays drawn. */
  readonly pinned: Signal<Entry | undefined> = signal();
  /** The entry that has to come on screen. Its heading takes this away again. */
  readonly wanted: Signal<Entry | null> = signal(null);
  /** The file that the person is at: the last that they went to, until they scroll it away. */
  readonly current: Signal<ReviewedFile | undefined>;
  /** The folds that the person has opened or closed. */
  readonly #folds: Signal<ReadonlyMap<ReviewedFile, boolean>> = signal(new Map());

  readonly viewed: ReadonlySignal<Set<ReviewedFile>> = computed(() =>
    new Set(this.files.filter(({ diff, own = diff }) => this.ticks?.has(own)))
  );

  constructor(chapters: Chapter[], readonly ticks?: ViewedFiles) {
    this.entries = chapters.flatMap((chapter) => [
      ...chapter.title ? [chapter] : [],
      ...chapter.files.map((file) => {
        const { diff: { path, hunks }, comments, whole } = file;
        return { ...file, lines: new FileLines({ path, hunks, kind: "diff", isSplit, comments, whole }) };
      }),
    ]);
    this.files = this.entries.filter(isFile);
    this.current = signal(this.files[0]);
  }

  /** Only the person's own press folds a file that has a comment which nothing has answered. */
  isFolded(file: ReviewedFile): boolean {
    return this.#folds.value.get(file) ??
      (!file.comments?.unanswered && (isLockFile(file.diff) || this.viewed.value.has(file)));
  }

  fold(file: ReviewedFile, isFolded: boolean): void {
    this.#folds.value = new Map(this.#folds.peek()).set(file, isFolded);
  }

  /** The file that shows a comment on these lines. */
  fileWith(place: Place | null): ReviewedFile | undefined {
    return this.files.find(({ comments }) => comments?.rangeOf(place));
  }

  /** Draws a file wherever it is, so that one of its lines can come on screen. */
  reveal(file: ReviewedFile): void {
    batch(() => {
      this.fold(file, false);
      this.current.value = this.pinned.value = file;
    });
  }

  goTo(entry: Entry): void {
    batch(() => {
      this.wanted.value = this.pinned.value = entry;
      this.current.value = this.entries.slice(this.entries.indexOf(entry)).find(isFile) ??
        this.current.peek();
    });
  }

  /** The first file of a chapter is reached through the chapter's explanation. */
  stepFile(by: 1 | -1): void {
    const next = this.files[this.files.indexOf(this.current.peek()!) + by];
    const before = next && this.entries[this.entries.indexOf(next) - 1];
    if (next) this.goTo(before && !isFile(before) ? before : next);
  }

  /** Goes to the first changed line of a hunk. A folded file has none. */
  stepHunk(by: 1 | -1): void {
    const current = this.current.peek()!;
    const head = current.lines.marked.peek()?.head;
    const stops = this.files.flatMap((file) => [
      { file, hunk: undefined },
      ...this.isFolded(file) ? [] : file.diff.hunks.map((hunk) => ({ file, hunk })),
    ]);
    const from = head && !this.isFolded(current) ? current.lines.ownHunkAt(head) : undefined;
    const at = stops.findIndex(({ file, hunk }) => file === current && hunk === from);
    const next = (by > 0 ? stops.slice(at + 1) : stops.slice(0, at).reverse()).find(({ hunk }) => hunk);
    if (!next?.hunk) return;
    this.reveal(next.file);
    next.file.lines.goTo(next.hunk.find(({ change }) => change !== "same") ?? next.hunk[0]!);
  }

  /** A ticked file folds. Its heading stays on screen, which the fold would otherwise take far away. */
  toggleViewed(file = this.current.peek()): void {
    if (!file || !this.ticks) return;
    batch(() => {
      this.ticks?.toggle(file.own ?? file.diff);
      this.fold(file, this.viewed.peek().has(file) && !file.comments?.unanswered);
      this.goTo(file);
    });
  }

  async showWholeFile(file = this.current.peek()): Promise<void> {
    if (!file) return;
    if (!file.lines.unfolding.isPossible) {
      throw new Error("Inbox has no more of this file than the diff shows.");
    }
    this.fold(file, false);
    await file.lines.unfolding.show(WHOLE_FILE);
  }

  comment(): void {
    this.current.peek()?.lines.commentOnMarked();
  }
}
