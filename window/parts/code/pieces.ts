/** A line as runs of text that look alike. */

export interface Piece {
  text: string;
  class?: string;
  /** As `r, g, b`. */
  colour?: string;
}

/** Pieces of a text as the pieces of each of its lines. */
export function byLine(pieces: Piece[]): Piece[][] {
  const lines: Piece[][] = [[]];
  for (const piece of pieces) {
    for (const [i, text] of piece.text.split("\n").entries()) {
      if (i) lines.push([]);
      if (text) lines.at(-1)!.push({ ...piece, text });
    }
  }
  return lines;
}

/** Two ways to cut one text, as pieces that have the classes of both. */
export function overlay(under: Piece[], over: Piece[]): Piece[] {
  const rest = over.toReversed();
  return under.flatMap((piece) => {
    const cuts: Piece[] = [];
    for (let left = piece.text; left;) {
      const top = rest.pop() ?? { text: left };
      const text = left.slice(0, top.text.length);
      if (text.length < top.text.length) rest.push({ ...top, text: top.text.slice(text.length) });
      cuts.push({ ...piece, text, class: [piece.class, top.class].filter(Boolean).join(" ") });
      left = left.slice(text.length);
    }
    return cuts;
  });
}
