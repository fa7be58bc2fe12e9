/** A file's lines with their numbers. A press on a number starts a comment, and a drag or Shift makes that a range. */
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type CodeLine, isInRange, type Side } from "../../../core/review/lines.ts";
import { count } from "../../../core/text.ts";
import { attempt, dialog } from "../../basics/overlays.ts";
import { scrollTo, Windowed } from "../../basics/windowed.tsx";
import type { Piece } from "../code/pieces.ts";
import type { Row } from "../code/rows.ts";
import { linesText, type Passage, passageReaders, selectedIn } from "../quoting/passages.ts";
import { CommentBoxes } from "./comment_box.tsx";
import type { FileLines } from "./file_lines.ts";
import { LineText } from "./line_text.tsx";

/** In pixels, as the style sheet has it. */
export const LINE_HEIGHT = 20;
const COLUMNS = ["old", "new"] as const;
const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

const lineOf = new WeakMap<Element, CodeLine>();
/** The line whose number the mouse button went down on. */
let pressed: { line: CodeLine; column?: Side } | undefined;

interface CellProps {
  file: FileLines;
  line: CodeLine;
  /** Only side by side. */
  column?: Side;
  colours?: Piece[];
  isMarked: boolean;
  isWanted: boolean;
}

function Cell({ file, line, column, colours, isMarked, isWanted }: CellProps): VNode {
  const { kind, comments } = file.options;
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (!isWanted) return;
    button.current?.focus({ preventScroll: true });
    scrollTo(button.current!, "nearest");
    file.wanted.value = null;
  }, [isWanted]);
  function onClick(event: MouseEvent): void {
    const extended = comments?.extendedBy(event);
    const isMove = extended !== undefined && file.extend(extended, line);
    // Enter has no `detail`, and takes the range that the arrows have marked.
    if (!isMove && (event.detail || file.marked.peek()?.head !== line)) file.mark(line, line, column);
    void attempt(() => file.commentOnMarked(isMove));
  }
  function onKeyDown(event: KeyboardEvent): void {
    const by = STEPS[event.key];
    if (!by) return;
    event.preventDefault();
    file.step(line, by, event.shiftKey);
  }
  function onPointerEnter({ buttons }: PointerEvent): void {
    if (!buttons) pressed = undefined;
    if (pressed) file.mark(pressed.line, line, pressed.column);
  }
  function onPointerUp(): void {
    const wasDragged = pressed && pressed.line !== line && file.marked.peek()?.anchor === pressed.line;
    pressed = undefined;
    if (wasDragged) void attempt(() => file.commentOnMarked());
  }
  const side = column ?? (line.new ? "new" : "old");
  const numbers = (column ? [column] : kind === "diff" ? COLUMNS : [side] as const).map((side) => line[side]);
  return (
    <div
      class={`cell ${line.change} ${isMarked ? "marked" : ""}`}
      data-column={column}
      onPointerEnter={onPointerEnter}
      onPointerUp={onPointerUp}
    >
      <button
        ref={button}
        type="button"
        class="numbers"
        tabIndex={-1}
        aria-label={`${comments ? "Comment on" : "Mark"} ${
          linesText({ side, from: line[side]!, to: line[side]! })
        }`}
        onPointerDown={({ pointerType }) => pressed = pointerType === "mouse" ? { line, column } : undefined}
        onClick={onClick}
        onKeyDown={onKeyDown}
      >
        {numbers.map((number, i) => <span key={i} data-number={number} />)}
      </button>
      <code ref={(element) => void (element && lineOf.set(element, line))}>
        <LineText file={file} line={line} colours={colours} />
      </code>
    </div>
  );
}

/** Says how many lines lie between a hunk and the one before it. */
function Gap({ hunk, before }: { hunk: CodeLine[]; before?: CodeLine[] }): VNode | null {
  const side = hunk.some((line) => line.new) ? "new" : "old";
  const skipped = (hunk.find((line) => line[side])?.[side] ?? 0) -
    (before?.findLast((line) => line[side])?.[side] ?? 0) - 1;
  return skipped > 0 ? <p class="gap">{count(skipped, "unchanged line")}</p> : null;
}

function RowView({ file, row: { hunk, cells }, index }: { file: FileLines; row: Row; index: number }): VNode {
  const { comments } = file.options;
  const before = file.rows.value[index - 1]?.hunk;
  const placed = comments?.placed.value ?? [];
  const ranges = [...placed.map(({ range }) => range), file.markedRange.value ?? []].flat();
  const below = placed.filter(({ range: { side = "new", to } }) => cells.some((line) => line?.[side] === to));
  return (
    <>
      {before !== hunk && <Gap hunk={hunk} before={before} />}
      <div class="cells">
        {cells.map((line, i) =>
          !line ? <div key={i} class="cell" /> : (
            <Cell
              key={i}
              file={file}
              line={line}
              column={cells.length > 1 ? COLUMNS[i] : undefined}
              colours={file.coloursAt(index).value.get(line)}
              isMarked={ranges.some((range) => isInRange(line, range))}
              isWanted={file.wanted.value === line && cells.lastIndexOf(line) === i}
            />
          )
        )}
      </div>
      {comments && <CommentBoxes all={comments.all} placed={below} />}
    </>
  );
}

/** Side by side, a selection is of the column that it starts in. Within one line, it is only the selected words. */
function passagesIn(root: HTMLElement, file: FileLines, selected: Range): Passage[] {
  const columnOf = (code?: Element): Side | undefined =>
    code?.parentElement?.dataset.column as Side | undefined;
  const touched = [...root.querySelectorAll(".cell > code")].filter((code) => selectedIn(code, selected));
  const column = root.dataset.selecting as Side | undefined ?? columnOf(touched[0]);
  const codes = touched.filter((code) => !columnOf(code) || columnOf(code) === column);
  const [first, last] = [codes[0], codes.at(-1)];
  if (!first || !last) return [];
  const passages = file.passages(lineOf.get(first)!, lineOf.get(last)!, columnOf(first));
  return first === last
    ? passages.map((each) => ({ ...each, text: `${selectedIn(first, selected)}` }))
    : passages;
}

export function LinesView({ file }: { file: FileLines }): VNode {
  const { kind, hunks, comments, isSplit } = file.options;
  const [rows, pinned] = [file.rows.value, file.pinned.value];
  const wanted = comments?.rangeOf(comments.all.wanted.value);
  useLayoutEffect(() => wanted && file.reveal(wanted), [wanted]);
  const root = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    passageReaders.set(root.current!, (selected) => passagesIn(root.current!, file, selected));
  }, [file]);
  function noteColumn({ target }: PointerEvent): void {
    const column = (target as Element).closest<HTMLElement>(".cell")?.dataset.column;
    if (column) root.current!.dataset.selecting = column;
  }
  const last = hunks.at(-1)?.at(-1);
  const draw = (row: Row, i: number): VNode => <RowView key={i} file={file} row={row} index={i} />;
  return (
    <div
      ref={root}
      class={`code-lines ${kind}`}
      style={{ "--digits": `${Math.max(last?.old ?? 10, last?.new ?? 10)}`.length }}
      data-file
      onPointerDown={noteColumn}
      onFocusOut={() =>
        pressed || dialog.peek() || comments?.all.writingAt.peek() || file.wanted.peek() ||
        (file.marked.value = null)}
    >
      <Windowed
        key={isSplit?.value}
        items={rows}
        size={50}
        heightOf={() => LINE_HEIGHT}
        pinned={pinned && rows.findIndex(({ cells }) => cells.includes(pinned))}
        draw={draw}
      />
    </div>
  );
}
