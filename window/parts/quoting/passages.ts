/** Which lines of a file a selection covers. Quotes and comments both go by this. */
import { sideText } from "../../../core/review/comments.ts";
import type { LineRange } from "../../../core/review/lines.ts";

export interface Passage {
  path: string;
  range: LineRange;
  text: string;
  /** Starts a comment there, if the file takes one. */
  comment?(): void;
}

/** Each element that shows a file has a `data-file` attribute, and its way to read a selection here. */
export const passageReaders: WeakMap<Element, (selected: Range) => Passage[]> = new WeakMap();

export function linesText(range: LineRange): string {
  const { from, to } = range;
  return (from === to ? `line ${from}` : `lines ${from}–${to}`) + sideText(range);
}

/** The part of a node that is selected, unless that is only white space. */
export function selectedIn(node: Node, selected: Range): Range | null {
  if (!selected.intersectsNode(node)) return null;
  const overlap = new Range();
  overlap.selectNodeContents(node);
  if (node.contains(selected.startContainer)) overlap.setStart(selected.startContainer, selected.startOffset);
  if (node.contains(selected.endContainer)) overlap.setEnd(selected.endContainer, selected.endOffset);
  return overlap.toString().trim() ? overlap : null;
}
