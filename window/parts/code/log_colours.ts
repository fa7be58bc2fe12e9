/** A terminal's colour codes, as colours. */
import Anser from "anser";
import type { Piece } from "./pieces.ts";

/** An escape that starts no whole code. The library would take the text after it for the rest of one. */
// deno-lint-ignore no-control-regex
const NO_CODE = /\x1b(?!\[[\d;?]{0,60}[A-Za-z])/g;

export function logPieces(text: string): Piece[] {
  return Anser.ansiToJson(text.replace(NO_CODE, "␛"), { remove_empty: true }).map(
    ({ content, fg, bg, decorations }) => {
      // Only the hue is kept, so that the text is legible on a light page and on a dark one.
      const colour = bg ?? fg ?? undefined;
      return {
        text: content,
        colour,
        class: [colour && "hue", decorations.includes("bold") && "bold"].filter(Boolean).join(" "),
      };
    },
  );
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
