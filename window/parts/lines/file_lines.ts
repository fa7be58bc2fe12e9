/** One file's lines on screen: their rows, their colours, and which of them the person has marked. */
import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { type CodeLine, isInRange, type LineRange, rangesOf, type Side } from "../../../core/review/lines.ts";
import { languageOf, logColoursOf, syntaxOf } from "../code/colours.ts";
import type { Piece } from "../code/pieces.ts";
import { partnersIn, type Row, rowsOf } from "../code/rows.ts";
import type { Passage } from "../quoting/passages.ts";
import type { FileComments } from "./file_comments.ts";

/** Rows that are coloured together. A string or a comment that crosses their edge can get the wrong colour. */
const COLOURED_ROWS = 1_000;

export interface Options {
  path: string;
  hunks: CodeLine[][];
  /** A diff has two columns of numbers. */
  kind: "text" | "diff";
  isSplit?: ReadonlySignal<boolean>;
  comments?: FileComments;
}

export class FileLines {
  readonly rows: ReadonlySignal<Row[]> = computed(() =>
    rowsOf(this.options.hunks, this.options.isSplit?.value ?? false)
  );
  readonly partners: ReadonlySignal<Map<CodeLine, CodeLine>> = computed(() => partnersIn(this.options.hunks));
  /** The lines from where a press or the cursor started to where it is now. Both are in one hunk. Side by side, a press also says on which side. */
  readonly marked: Signal<{ anchor: CodeLine; head: CodeLine; side?: Side } | null> = signal(null);
  /** The line that has to take the focus. Its number takes this away again. */
  readonly wanted: Signal<CodeLine | null> = signal(null);
  /** The last line that was gone to. It stays drawn. */
  readonly pinned: Signal<CodeLine | undefined> = signal();
  readonly #colours = new WeakMap<Row, Signal<Map<CodeLine, Piece[]>>>();

  readonly markedRange: ReadonlySignal<LineRange | undefined> = computed(() => {
    const { anchor, head, side } = this.marked.value ?? {};
    return anchor && head && rangesOf(this.#between(anchor, head), side).at(-1);
  });

  constructor(readonly options: Options) {}

  hunkOf(line: CodeLine): CodeLine[] | undefined {
    return this.options.hunks.find((hunk) => hunk.includes(line));
  }

  #between(a: CodeLine, b: CodeLine): CodeLine[] {
    const lines = this.options.hunks.flat();
    const ends = [lines.indexOf(a), lines.indexOf(b)];
    return lines.slice(Math.min(...ends), Math.max(...ends) + 1);
  }

  /** A range cannot leave its hunk, since the lines between two are not in the diff. Says whether it could be marked. */
  mark(anchor: CodeLine, head: CodeLine, side?: Side): boolean {
    const isInOneHunk = this.hunkOf(anchor) === this.hunkOf(head);
    if (isInOneHunk) this.marked.value = { anchor, head, side };
    return isInOneHunk;
  }

  /** Marks a comment's lines and those up to another. Says whether that one is in their hunk. */
  extend(range: LineRange, to: CodeLine): boolean {
    const lines = this.options.hunks.flat();
    const own = lines.filter((line) => isInRange(line, range));
    const anchor = lines.indexOf(to) < lines.indexOf(own[0]!) ? own.at(-1) : own[0];
    return anchor !== undefined && this.mark(anchor, to, range.side);
  }

  goTo(line: CodeLine, extend = false): void {
    batch(() => {
      const { anchor = line, side } = extend && this.marked.peek() || {};
      this.mark(anchor, line, side);
      this.wanted.value = this.pinned.value = line;
    });
  }

  step(from: CodeLine, by: number, extend: boolean): void {
    const lines = extend ? this.hunkOf(from)! : this.options.hunks.flat();
    this.goTo(lines[lines.indexOf(from) + by] ?? from, extend);
  }

  /** Draws the end of a range, where its comments are. */
  reveal({ side, to }: LineRange): void {
    this.pinned.value = this.options.hunks.flat().find((line) => isInRange(line, { side, from: to, to }));
  }

  commentOnMarked(isMove = false): void {
    const range = this.markedRange.peek();
    if (range) this.options.comments?.begin(range, isMove);
  }

  /** From one line to another, as far as the side is drawn that `column` names. */
  passages(first: CodeLine, last: CodeLine, column?: Side): Passage[] {
    const { path, hunks, comments } = this.options;
    const selected = new Set(this.#between(first, last));
    return hunks.map((hunk) => hunk.filter((line) => selected.has(line))).flatMap((lines) =>
      rangesOf(lines, column).map((range) => ({
        path,
        range,
        text: lines.filter((line) => isInRange(line, range)).map(({ text }) => text).join("\n"),
        comment: comments && (() => comments.begin(range)),
      }))
    );
  }

  /** The colours of the lines around a row. They come a moment after they are first asked for. */
  coloursAt(index: number): Signal<Map<CodeLine, Piece[]>> {
    const start = index - index % COLOURED_ROWS;
    const rows = this.rows.peek();
    const known = this.#colours.get(rows[start]!);
    if (known) return known;
    const colours = signal(new Map<CodeLine, Piece[]>());
    this.#colours.set(rows[start]!, colours);
    void this.#colour(rows.slice(start, start + COLOURED_ROWS)).then((found) =>
      colours.value = new Map(found)
    );
    return colours;
  }

  async #colour(rows: Row[]): Promise<[CodeLine, Piece[]][]> {
    const { kind, path } = this.options;
    const hunks = [...Map.groupBy(rows, ({ hunk }) => hunk).values()]
      .map((rows) => [...new Set(rows.flatMap(({ cells }) => cells.filter((line) => line !== undefined)))]);
    if (kind === "text" && hunks.flat().some(({ text }) => text.includes("\x1b["))) {
      return logColoursOf(hunks.flat());
    }
    const sides = hunks.flatMap((lines) =>
      rangesOf(lines).map(({ side = "new" }) => lines.filter((line) => line[side]))
    );
    return (await Promise.all(sides.map((lines) => syntaxOf(lines, languageOf(path))))).flat();
  }
}
