/** A file's hunks, with those lines between them that have been unfolded. */
import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import { type CodeLine, isInRange, type LineRange, linesOfText } from "../../../core/review/lines.ts";
import { withGapsFilled } from "../../../core/review/whole_file.ts";

/** How many unchanged lines a hunk has at each end, unless the file ends sooner. */
const CONTEXT = 3;

export const WHOLE_FILE: LineRange = { from: 1, to: Infinity };

/** The file as it was after the change. */
export interface WholeText {
  /** It is undefined until that is known. */
  isKept(): boolean | undefined;
  read(): Promise<string>;
  /** Where that is known without reading it. */
  lineCount?: number;
}

export function keptText(text: string): WholeText {
  return { isKept: () => true, read: () => Promise.resolve(text), lineCount: linesOfText(text).length };
}

export function withContext({ side, from, to }: LineRange): LineRange {
  return { side, from: from - CONTEXT, to: to + CONTEXT };
}

/** The runs of neighbours among the lines that are shown. */
export function runsIn(lines: CodeLine[], isShown: (line: CodeLine) => boolean): CodeLine[][] {
  const runs: CodeLine[][] = [[]];
  for (const line of lines) {
    if (isShown(line)) runs.at(-1)!.push(line);
    else if (runs.at(-1)!.length) runs.push([]);
  }
  return runs.filter(({ length }) => length);
}

export class Unfolding {
  readonly #all = signal<CodeLine[]>();
  readonly #ranges = signal<LineRange[]>([]);
  readonly #hasFailed = signal(false);
  #reading?: Promise<CodeLine[]>;

  readonly hunks: ReadonlySignal<CodeLine[][]> = computed(() => {
    const [all, ranges] = [this.#all.value, this.#ranges.value];
    if (!all) return this.own;
    const own = new Set(this.own.flat());
    return runsIn(all, (line) => own.has(line) || ranges.some((range) => isInRange(line, range)));
  });

  constructor(readonly own: CodeLine[][], readonly whole?: WholeText) {}

  get isPossible(): boolean {
    return this.whole?.isKept() ?? false;
  }

  /** A line that does not show may be about to. */
  get isPending(): boolean {
    return Boolean(this.whole) && this.whole?.isKept() !== false && !this.#all.value &&
      !this.#hasFailed.value;
  }

  /** How many lines follow the last hunk. It is Infinity if there may be some, and the file has not been read. */
  get linesAfter(): number {
    const [all, last] = [this.#all.value, this.hunks.value.at(-1) ?? []];
    if (all) return all.length - 1 - all.lastIndexOf(last.at(-1)!);
    const { lineCount } = this.whole ?? {};
    if (lineCount !== undefined) return lineCount - (last.findLast((line) => line.new)?.new ?? 0);
    const endsFile = last.slice(-CONTEXT).some(({ change }) => change !== "same");
    return this.isPossible && !endsFile ? Infinity : 0;
  }

  get hasMore(): boolean {
    const hunks = this.hunks.value;
    return this.isPossible && (hunks.length > 1 || (hunks[0]?.[0]?.new ?? 1) > 1 || this.linesAfter > 0);
  }

  async show(...ranges: LineRange[]): Promise<void> {
    if (!this.isPossible) return;
    try {
      this.#reading ??= this.whole!.read().then((text) => withGapsFilled(this.own, linesOfText(text), "new"));
      const all = await this.#reading;
      batch(() => [this.#all.value, this.#ranges.value] = [all, [...this.#ranges.peek(), ...ranges]]);
    } catch (error) {
      [this.#reading, this.#hasFailed.value] = [undefined, true];
      throw error;
    }
  }
}
