/** A Markdown file as it reads, with the number of each source line beside it and the comments under their blocks. */
import { useSignal } from "@preact/signals";
import { createPortal, Fragment, type VNode } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { imagesOfDocument } from "../../../core/attachments.ts";
import { oneLine } from "../../../core/text.ts";
import { attempt } from "../../basics/overlays.ts";
import { Markdown, MessageAround } from "../markdown/markdown.tsx";
import { quoteInComment } from "../quoting/comment_on_words.ts";
import { type Passage, passageReaders, selectedIn } from "../quoting/passages.ts";
import { CommentBoxes } from "./comment_box.tsx";
import type { FileComments } from "./file_comments.ts";
import { undrawnLines } from "./undrawn_lines.ts";

/** Characters. A longer Markdown file shows as its lines, of which only those on screen are drawn. */
export const LONGEST_DOCUMENT = 200_000;

interface Props {
  path: string;
  text: string;
  comments?: FileComments;
}

function lineOf(marker: HTMLElement): number {
  return Number(marker.dataset.line);
}

function markersIn(root: HTMLElement): HTMLElement[] {
  return [...root.querySelectorAll<HTMLElement>("[data-line]")];
}

/** The source line of a character: that of the marker before it, or in code the one that its newlines lead to. */
function lineAt(root: HTMLElement, node: Text, offset: number): number {
  const code = node.parentElement?.closest<HTMLElement>("[data-first-line]");
  if (!code) {
    const marker = markersIn(root).findLast((each) =>
      each.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING
    );
    return marker ? lineOf(marker) : 1;
  }
  const before = new Range();
  before.setStart(code, 0);
  before.setEnd(node, offset);
  return Number(code.dataset.firstLine) + `${before}`.split("\n").length - 1;
}

function passagesIn(root: HTMLElement, { path, text, comments }: Props, selected: Range): Passage[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const parts: Range[] = [];
  while (walker.nextNode()) {
    const part = selectedIn(walker.currentNode, selected);
    if (part && !walker.currentNode.parentElement?.closest(".comment")) parts.push(part);
  }
  const [first, last] = [parts[0], parts.at(-1)];
  if (!first || !last) return [];
  const ends = [
    lineAt(root, first.startContainer as Text, first.endOffset - `${first}`.trimStart().length),
    lineAt(root, last.startContainer as Text, last.startOffset + `${last}`.trimEnd().length),
  ];
  // A footnote shows at the end, wherever it was written.
  const range = { from: Math.min(...ends), to: Math.max(...ends) };
  // A dialog, such as the palette, takes the browser's selection away.
  const words = `${getSelection()}`.trim() ? `${getSelection()}` : parts.join("");
  const comment = comments && ((): void => {
    comments.begin(range);
    quoteInComment(comments.all, words, text.split("\n").slice(range.from - 1, range.to).join("\n"));
  });
  return [{ path, range, text: words, comment }];
}

/** The element after a line's block that holds its comments. It is made when first needed. */
function slotFor(root: HTMLElement, line: number): Element {
  const marker = markersIn(root).filter((each) => lineOf(each) <= line).sort((a, b) => lineOf(a) - lineOf(b))
    .at(-1);
  // A tight list item and a fold hold their text with no block around it. It ends where their next block starts.
  let last: Node = marker?.closest(".table, .code, p, h3, summary, :is(li, details) > *") ??
    root.firstElementChild!;
  const isBlock = (node: Node | null): boolean =>
    node instanceof Element && node.matches("p, h3, div, ul, ol, blockquote, details, summary");
  if (!isBlock(last)) { while (last.nextSibling && !isBlock(last.nextSibling)) last = last.nextSibling; }
  const next = last.nextSibling;
  if (next instanceof Element && next.matches(".comments")) return next;
  return last.parentNode!.insertBefore(
    Object.assign(document.createElement("div"), { className: "comments" }),
    next,
  );
}

export function DocumentView(props: Props): VNode {
  const { path, text, comments } = props;
  const { attachments } = useContext(MessageAround);
  const around = useMemo(() => ({ body: "", attachments: imagesOfDocument(attachments, path) }), [
    attachments,
  ]);
  const root = useSignal<HTMLElement | null>(null);
  const element = useRef<HTMLDivElement>(null);
  const placed = comments?.placed.value ?? [];
  useLayoutEffect(() => {
    const shown = root.value = element.current!;
    passageReaders.set(shown, (selected) => passagesIn(shown, props, selected));
  }, []);
  useLayoutEffect(() => {
    for (const marker of markersIn(element.current!)) {
      const line = lineOf(marker);
      marker.classList.toggle("marked", placed.some(({ range }) => line >= range.from && line <= range.to));
    }
  }, [placed]);
  const undrawn = useMemo(() => undrawnLines(text), [text]);
  const pressed = useRef<number>(undefined);
  function lineUnder({ target }: Event): number | undefined {
    const marker = (target as Element).closest<HTMLElement>("[data-line]");
    return marker ? lineOf(marker) : undefined;
  }
  function begin(lines: number[], isMove = false): void {
    void attempt(() => comments?.begin({ from: Math.min(...lines), to: Math.max(...lines) }, isMove));
  }
  function onClick(event: MouseEvent): void {
    const line = lineUnder(event);
    if (!line) return;
    event.preventDefault();
    const extended = comments?.extendedBy(event);
    begin(
      extended ? [line, line < extended.from ? extended.to : extended.from] : [line],
      extended !== undefined,
    );
  }
  function onPointerUp(event: PointerEvent): void {
    const [from, to] = [pressed.current, lineUnder(event)];
    if (from && to && from !== to) begin([from, to]);
  }
  const slots = root.value ? Map.groupBy(placed, ({ range }) => slotFor(root.value!, range.to)) : [];
  return (
    <div
      ref={element}
      class="document"
      data-file
      onClick={onClick}
      onPointerDown={(event) => pressed.current = lineUnder(event)}
      onPointerUp={onPointerUp}
    >
      {undrawn.length > 0 && (
        <p class="warning">
          Some words show only under Source: {oneLine(`line ${undrawn.join(", ")}`, 100)}.
        </p>
      )}
      <MessageAround.Provider value={around}>
        <Markdown text={text} numbered />
      </MessageAround.Provider>
      {[...slots].map(([slot, some]) => (
        <Fragment key={slot}>
          {createPortal(<CommentBoxes all={comments!.all} placed={some} />, slot)}
        </Fragment>
      ))}
    </div>
  );
}
