/** Quotes selected text into the reply, with the file and the lines that it came from. */
import { type Signal, signal } from "@preact/signals";
import { pathText } from "../../../core/review/comments.ts";
import { blockQuote, trimNewlines } from "../../../core/text.ts";
import { dialog } from "../../basics/overlays.ts";
import type { Editor } from "../../state/threads/editor.ts";
import { focusReply } from "../focus/focus.ts";
import { linesText, type Passage, passageReaders } from "./passages.ts";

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

/** A dialog takes the browser's selection away. It is kept here, for a command of the palette. */
export function noteSelection(): void {
  if (dialog.peek()) return;
  const current = getSelection();
  const range = current?.toString().trim() ? current.getRangeAt(0).cloneRange() : null;
  const source = range && around(range.startContainer, ".message, [data-file]");
  // A triple click ends at the start of whatever follows.
  if (source && !source.contains(range.endContainer)) range.setEnd(source, source.childNodes.length);
  selection.value = source ? range : null;
}

/** The lines that are selected, if they are a file's. */
export function selectedPassages(): Passage[] {
  const range = selection.value;
  const file = range && around(range.startContainer, "[data-file]");
  return file && passageReaders.get(file)?.(range) || [];
}

export function quoteSelection(editor: Editor): void {
  if (!selection.peek()) return;
  const quotes = selectedPassages().map(({ path, range, text }) =>
    `In ${pathText(path)}, ${linesText(range)}:\n${
      blockQuote(trimNewlines(text.trimEnd()).replaceAll("\r", "␍"))
    }`
  );
  const quote = quotes.join("\n\n") || blockQuote(`${getSelection()}`.trimEnd());
  getSelection()?.removeAllRanges();
  editor.unsent.append(`${quote}\n\n`);
  focusReply();
}

/** A selection of both removed and added lines is commented on as the added ones. Says whether it began a comment. */
export function commentOnSelection(): boolean {
  const comment = selectedPassages().at(-1)?.comment;
  if (!comment) return false;
  getSelection()?.removeAllRanges();
  comment();
  return true;
}
