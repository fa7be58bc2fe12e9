/** A file's lines with their numbers. A press on a number starts a comment, and a drag or Shift makes that a range. */
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type CodeLine, isInRange, type Side } from "../../../core/review/lines.ts";
import { attempt, dialog, showToast } from "../../basics/overlays.ts";
import { scrollTo, Windowed } from "../../basics/windowed.tsx";
import type { Piece } from "../code/pieces.ts";
import type { Row } from "../code/rows.ts";
import { linesText, passageReaders } from "../quoting/passages.ts";
import { CommentBoxes, StrayComments } from "./comment_box.tsx";
import type { FileLines } from "./file_lines.ts";
import { Gap } from "./gap.tsx";
import { LineText } from "./line_text.tsx";
import { drawnLines, passagesIn } from "./selected_lines.ts";

/** In pixels, as the style sheet has it. */
export const LINE_HEIGHT = 20;
const COLUMNS = ["old", "new"] as const;
const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

const ONE_HUNK = "A range cannot cross lines that are not shown";

/** The line whose number the mouse button went down on. */
let pressed: { file: FileLines; line: CodeLine; column?: Side } | undefined;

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
    if (extended && !isMove) showToast(`${ONE_HUNK}, so this is a comment of its own.`);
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
    if (!pressed) return;
    // A drag that leaves its hunk at once has still marked the line that it began on.
    const { file: from, line: anchor, column } = pressed;
    if (!from.mark(anchor, line, column) && from.marked.peek()?.anchor !== anchor) {
      from.mark(anchor, anchor, column);
    }
  }
  function onPointerUp(): void {
    const wasDragged = pressed && pressed.line !== line &&
      pressed.file.marked.peek()?.anchor === pressed.line;
    const from = pressed?.file;
    pressed = undefined;
    if (!from || !wasDragged) return;
    if (from.marked.peek()?.head !== line) showToast(`${ONE_HUNK}, so this one ends before them.`);
    void attempt(() => from.commentOnMarked());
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
        onPointerDown={({ pointerType }) =>
          pressed = pointerType === "mouse" ? { file, line, column } : undefined}
        onClick={onClick}
        onKeyDown={onKeyDown}
      >
        {numbers.map((number, i) => <span key={i} data-number={number} />)}
      </button>
      <code ref={(element) => void (element && drawnLines.set(element, { file, line, column }))}>
        <LineText file={file} line={line} colours={colours} />
      </code>
    </div>
  );
}

function RowView({ file, row: { hunk, cells }, index }: { file: FileLines; row: Row; index: number }): VNode {
  const { comments } = file.options;
  const before = file.rows.value[index - 1]?.hunk;
  const placed = comments?.placed.value ?? [];
  const ranges = [...placed.map(({ range }) => range), file.markedRange.value ?? []].flat();
  const below = placed.filter(({ range: { side = "new", to } }) => cells.some((line) => line?.[side] === to));
  return (
    <>
      {before !== hunk && <Gap unfolding={file.unfolding} above={before} below={hunk} />}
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

/** With `isOneOfMany`, the view around it reads the selection, which can then reach into other files. */
export function LinesView({ file, isOneOfMany }: { file: FileLines; isOneOfMany?: boolean }): VNode {
  const { options: { kind, comments, isSplit }, unfolding } = file;
  const [rows, pinned] = [file.rows.value, file.pinned.value];
  const wanted = comments?.rangeOf(comments.all.wanted.value);
  useLayoutEffect(() => wanted && file.reveal(wanted), [wanted]);
  useLayoutEffect(() => void attempt(() => file.unfoldComments()), [
    file,
    comments?.placed.value,
    unfolding.isPossible,
  ]);
  const root = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    passageReaders.set(root.current!, (selected) => passagesIn(root.current!, [file], selected));
  }, [file]);
  function noteColumn({ target }: PointerEvent): void {
    const column = (target as Element).closest<HTMLElement>(".cell")?.dataset.column;
    if (column) root.current!.dataset.selecting = column;
  }
  const last = file.lines.value.at(-1);
  const draw = (row: Row, i: number): VNode => <RowView key={i} file={file} row={row} index={i} />;
  return (
    <div
      ref={root}
      class={`code-lines ${kind}`}
      style={{ "--digits": `${Math.max(last?.old ?? 10, last?.new ?? 10)}`.length }}
      data-file={isOneOfMany ? undefined : true}
      onPointerDown={noteColumn}
      onFocusOut={() =>
        pressed || dialog.peek() || comments?.all.writingAt.peek() || file.wanted.peek() ||
        (file.marked.value = null)}
    >
      <StrayComments
        comments={comments}
        isShown={(range) => unfolding.isPending || Boolean(file.endOf(range))}
      />
      <Windowed
        key={isSplit?.value}
        items={rows}
        size={50}
        heightOf={() => LINE_HEIGHT}
        pinned={pinned && rows.findIndex(({ cells }) => cells.includes(pinned))}
        draw={draw}
      />
      <Gap unfolding={unfolding} above={unfolding.hunks.value.at(-1)} />
    </div>
  );
}
