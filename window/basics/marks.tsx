/** Marks the words that a search found. */
import { type ComponentChild, type Context, createContext, type VNode } from "preact";
import { useContext } from "preact/hooks";
import { matchesIn } from "../../core/search.ts";

/** In one text. A search for a single letter could otherwise make a million elements. */
const MOST_MARKS = 200;

/** What to mark in the text below. */
export const Found: Context<RegExp | null> = createContext<RegExp | null>(null);

/** The text in pieces, of which every second one is a match. */
function piecesOf(text: string, pattern: RegExp, most: number): string[] {
  const cuts = [0, ...matchesIn(text, pattern)].slice(0, most + 1).flat();
  return cuts.map((at, i) => text.slice(at, cuts[i + 1]));
}

export function Marked({ text }: { text: string }): VNode {
  const pattern = useContext(Found);
  const pieces = pattern ? piecesOf(text, pattern, MOST_MARKS) : [text];
  return <>{pieces.map((piece, i): ComponentChild => i % 2 ? <mark key={i}>{piece}</mark> : piece)}</>;
}

/** The same for HTML that Preact did not make. */
export function markInside(root: HTMLElement, pattern: RegExp): void {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes: Text[] = [];
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  let left = MOST_MARKS;
  for (const node of nodes.filter(({ parentElement }) => !parentElement?.closest("button, mark"))) {
    const pieces = piecesOf(node.data, pattern, left);
    if (pieces.length === 1) continue;
    left -= (pieces.length - 1) / 2;
    node.replaceWith(
      ...pieces.map((textContent, i) =>
        i % 2 ? Object.assign(document.createElement("mark"), { textContent }) : textContent
      ),
    );
  }
}
