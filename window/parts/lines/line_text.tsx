/** The text of one line, with its colours. Nothing in it is hidden: what would not show is spelled out. */
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { CodeLine } from "../../../core/review/lines.ts";
import { controlsSpelledOut, count, cut } from "../../../core/text.ts";
import { changedWords } from "../code/colours.ts";
import { overlay, type Piece } from "../code/pieces.ts";
import type { FileLines } from "./file_lines.ts";

/** Characters. A longer line, such as minified code, is slow to lay out and shows on request. */
const SHOWN_AT_FIRST = 5_000;

/** How a changed line ends, where that may be all that changed. */
function endingText(line: CodeLine, partner?: CodeLine): string {
  if (line.ending === "none") return "no newline at the end";
  return partner && partner.ending !== "none" && partner.ending !== line.ending
    ? line.ending.toUpperCase()
    : "";
}

export function LineText(
  { file, line, colours }: { file: FileLines; line: CodeLine; colours?: Piece[] },
): VNode {
  const isWhole = useSignal(false);
  const shown = isWhole.value ? line.text : cut(line.text, SHOWN_AT_FIRST);
  const rest = line.text.length - shown.length;
  const partner = file.partners.value.get(line);
  const pieces = overlay(!rest && colours || [{ text: shown }], changedWords(line, partner));
  const ending = endingText(line, partner);
  return (
    <>
      {pieces.map((piece, i) => {
        // A bare carriage return is common in logs, where a progress bar goes back to its start.
        const text = controlsSpelledOut(piece.text.replaceAll("\r", "␍"));
        const style = piece.colour && { "--rgb": piece.colour };
        return piece.class ? <span key={i} class={piece.class} style={style}>{text}</span> : text;
      })}
      {rest > 0 && (
        <button type="button" class="link" onClick={() => isWhole.value = true}>
          Show {count(rest, "more character")}
        </button>
      )}
      {ending && <span class="ending" role="img" aria-label={ending} />}
    </>
  );
}
