/** Quotes selected text into the reply, with the file and the lines that it came from. */
import { type Signal, signal } from "@preact/signals";
import { blockQuote } from "../../core/text.ts";
import { focusReply } from "../input/focus.ts";
import type { Editor } from "../thread/editor.ts";

/** The selection, while it lies inside one message or one file. */
export const selection: Signal<Range | null> = signal(null);

/** A selection may be being dragged. A Quote button that came under the pointer would pull its end away. */
export const isDragging: Signal<boolean> = signal(false);

export function noteDragging({ type, button, target }: PointerEvent): void {
  isDragging.value = type === "pointerdown" && button === 0 && !around(target as Node, ".quoting");
}

function around(node: Node, selector: string): HTMLElement | null {
  return (node instanceof Element ? node : node.parentElement)?.closest(selector) ?? null;
}

export function noteSelection(): void {
  const current = getSelection();
  const range = current?.toString().trim() ? current.getRangeAt(0).cloneRange() : null;
  const source = range && around(range.startContainer, ".message, [data-file]");
  // A triple click ends at the start of whatever follows.
  if (source && !source.contains(range.endContainer)) range.setEnd(source, source.childNodes.length);
  selection.value = source ? range : null;
}

function newlines(text: string): number {
  return text.split("\n").length - 1;
}

/** Code is counted exactly. Rendered Markdown goes by its blocks, which know their lines. */
function linesOf(range: Range, file: HTMLElement): number[] {
  const code = file.querySelector(".source code");
  if (code) {
    const before = new Range();
    before.setStart(code, 0);
    before.setEnd(range.startContainer, range.startOffset);
    const first = newlines(before.toString()) + 1;
    return [first, first + newlines(range.toString().trimEnd())];
  }
  const blocks = [...file.querySelectorAll<HTMLElement>("[data-lines]")].filter((block) => {
    if (block.querySelector("[data-lines]") || !range.intersectsNode(block)) return false;
    const overlap = range.cloneRange();
    if (!block.contains(range.startContainer)) overlap.setStart(block, 0);
    if (!block.contains(range.endContainer)) overlap.setEnd(block, block.childNodes.length);
    return overlap.toString().trim() !== "";
  });
  return blocks.flatMap((block) => block.dataset.lines?.split(" ").map(Number) ?? []);
}

export function quoteSelection(editor: Editor): void {
  const range = selection.peek();
  if (!range) return;
  const file = around(range.startContainer, "[data-file]");
  const lines = file ? linesOf(range, file) : [];
  const [first, last] = [lines[0], lines.at(-1)];
  const place = first === undefined ? "" : first === last ? `, line ${first}` : `, lines ${first}–${last}`;
  const quote = (file ? `In ${file.dataset.file}${place}:\n` : "") +
    blockQuote(getSelection()?.toString().trimEnd() ?? "");
  getSelection()?.removeAllRanges();
  startParagraph(editor, quote);
}

/** Adds a paragraph to the draft, and puts the cursor after it. */
export function startParagraph({ unsent }: Editor, paragraph: string): void {
  unsent.append(paragraph);
  focusReply(unsent.draft.value.peek().text);
}
