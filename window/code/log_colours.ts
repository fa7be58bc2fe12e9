/** A terminal's colour codes, as colours. */
import Anser from "anser";
import type { Piece } from "./pieces.ts";

export function logPieces(text: string): Piece[] {
  return Anser.ansiToJson(text, { remove_empty: true }).map(({ content, fg, bg, decorations }) => {
    // Only the hue is kept, so that the text is legible on a light page and on a dark one.
    const colour = bg ?? fg ?? undefined;
    return {
      text: content,
      colour,
      class: [colour && "hue", decorations.includes("bold") && "bold"].filter(Boolean).join(" "),
    };
  });
}

export function colourLogIn(element: HTMLElement): void {
  element.replaceChildren(
    ...logPieces(element.textContent).map((piece) => {
      const span = Object.assign(document.createElement("span"), {
        textContent: piece.text,
        className: piece.class,
      });
      span.style.setProperty("--rgb", piece.colour ?? "");
      return span;
    }),
  );
}
