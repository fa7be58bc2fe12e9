/** One file's lines on screen: their rows, their colours, and which of them the person has marked. */
import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import {
  type CodeLine,
  isInRange,
  type LineRange,
  rangesOf,
  type Side,
  textsIn,
} from "../../../core/review/lines.ts";
import { languageOf, logColoursOf, syntaxOf } from "../code/colours.ts";
import type { Piece } from "../code/pieces.ts";
import { partnersIn, type Row, rowsOf } from "../code/rows.ts";
import type { Passage } from "../quoting/passages.ts";
import type { FileComments } from "./file_comments.ts";
import { Unfolding, type WholeText, withContext } from "./unfolding.ts";

/** Rows that are coloured together. A string or a comment that crosses their edge can get the wrong colour. */
const COLOURED_ROWS = 1_000;

export interface Options {
  path: string;
  hunks: CodeLine[][];
  /** A diff has two columns of numbers. */
  kind: "text" | "diff";
  isSplit?: ReadonlySignal<boolean>;
  comments?: FileComments;
  whole?: WholeText;
}

/** A range is on the side that has both of its ends. If each side has both, `pressed` decides, and if neither has, it is the new one. */
function sideOf(anchor: CodeLine, head: CodeLine, pressed?: Side): Side | undefined {
  const shared = (["old", "new"] as const).filter((side) => anchor[side] && head[side]);
  return shared.length === 2 ? pressed : shared[0] ?? "new";
}

export class FileLines {
  readonly unfolding: Unfolding;
  /** All that show, in order. */
  readonly lines: ReadonlySignal<CodeLine[]> = computed(() => this.unfolding.hunks.value.flat());
  readonly rows: ReadonlySignal<Row[]> = computed(() =>
    rowsOf(this.unfolding.hunks.value, this.options.isSplit?.value ?? false)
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
    return anchor && head && rangesOf(this.#between(anchor, head), sideOf(anchor, head, side)).at(-1);
  });

  constructor(readonly options: Options) {
    this.unfolding = new Unfolding(options.hunks, options.whole);
  }

  hunkOf(line: CodeLine): CodeLine[] | undefined {
    return this.unfolding.hunks.peek().find((hunk) => hunk.includes(line));
  }

  /** The last of the diff's own hunks that starts at or before a line, however much has been unfolded around it. */
  ownHunkAt(line: CodeLine): CodeLine[] | undefined {
    const before = new Set(this.#between(undefined, line));
    return this.options.hunks.findLast(([first]) => before.has(first!));
  }

  /** The last line of a range, under which its comments stand. It is undefined if that does not show. */
  endOf({ side = "new", to }: LineRange): CodeLine | undefined {
    return this.lines.value.find((line) => line[side] === to);
  }

  /** Unfolds the comments' lines, where the diff leaves some of them out. */
  async unfoldComments(): Promise<void> {
    const hidden = (this.options.comments?.placed.peek() ?? []).map(({ range }) => range)
      .filter((range) => !textsIn(this.lines.peek(), range));
    if (hidden.length) await this.unfolding.show(...hidden.map(withContext));
  }

  /** An end that is not given is the file's own. */
  #between(a?: CodeLine, b?: CodeLine): CodeLine[] {
    const lines = this.lines.peek();
    const ends = [a ? lines.indexOf(a) : 0, b ? lines.indexOf(b) : lines.length];
    return lines.slice(Math.min(...ends), Math.max(...ends) + 1);
  }

  /** A range cannot leave its hunk, since the lines between two do not show. Says whether it could be marked. */
  mark(anchor: CodeLine, head: CodeLine, side?: Side): boolean {
    const isInOneHunk = this.hunkOf(anchor) === this.hunkOf(head);
    if (isInOneHunk) this.marked.value = { anchor, head, side };
    return isInOneHunk;
  }

  /** Marks a comment's lines and those up to another. Says whether that one is in their hunk. */
  extend(range: LineRange, to: CodeLine): boolean {
    const lines = this.lines.peek();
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
    const lines = extend ? this.hunkOf(from)! : this.lines.peek();
    this.goTo(lines[lines.indexOf(from) + by] ?? from, extend);
  }

  /** Draws the end of a range, where its comments are. */
  reveal(range: LineRange): void {
    this.pinned.value = this.endOf(range);
  }

  commentOnMarked(isMove = false): void {
    const range = this.markedRange.peek();
    if (range) this.options.comments?.begin(range, isMove);
  }

  /** From one line to another, as far as the side is drawn that `column` names. Each hunk has a list of its own. */
  passages(first?: CodeLine, last?: CodeLine, column?: Side): Passage[][] {
    const [{ path, comments }, hunks] = [this.options, this.unfolding.hunks.peek()];
    const selected = new Set(this.#between(first, last));
    return hunks.map((hunk) => hunk.filter((line) => selected.has(line))).map((lines) =>
      rangesOf(lines, column).map((range) => ({
        path,
        range,
        text: lines.filter((line) => isInRange(line, range)).map(({ text }) => text).join("\n"),
        comment: comments && (() => comments.begin(range)),
      }))
    ).filter(({ length }) => length);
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
