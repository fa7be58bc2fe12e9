/** Which lines of a diff or a text a selection covers. It can reach over several hunks and files. */
import { placeText } from "../../../core/review/comments.ts";
import type { CodeLine, Side } from "../../../core/review/lines.ts";
import { showToast } from "../../basics/overlays.ts";
import { type Passage, selectedIn } from "../quoting/passages.ts";
import type { FileLines } from "./file_lines.ts";

/** What each drawn line's `code` element shows. */
export const drawnLines: WeakMap<Element, { file: FileLines; line: CodeLine; column?: Side }> = new WeakMap();

/** A comment has one range, so it says so when it takes only its own part of a selection. */
function asPart(passage: Passage): Passage {
  const { path, range, comment } = passage;
  const text = `A comment cannot cross hunks or files, so this one is only on ${placeText(path, range)}.`;
  return {
    ...passage,
    comment: comment && ((...given) => {
      showToast(`${text} Quote takes a whole selection.`);
      comment(...given);
    }),
  };
}

/**
 * `files` are those whose lines show inside `root`, in order. Side by side, a selection is of the column that it starts
 * in. Within one line, it is only the selected words.
 */
export function passagesIn(root: HTMLElement, files: FileLines[], selected: Range): Passage[] {
  const touched = [...root.querySelectorAll(".cell > code")].filter((code) => selectedIn(code, selected))
    .map((code) => ({ code, ...drawnLines.get(code)! }));
  const pressed = touched[0]?.code.closest<HTMLElement>(".code-lines")?.dataset.selecting;
  const cells = touched.filter(({ column }) => !column || column === (pressed ?? touched[0]!.column));
  const [first, last] = [cells[0], cells.at(-1)];
  if (!first || !last) return [];
  const byHunk = files.slice(files.indexOf(first.file), files.indexOf(last.file) + 1).flatMap((file) =>
    file.passages(
      file === first.file ? first.line : undefined,
      file === last.file ? last.line : undefined,
      first.column,
    )
  );
  const passages = byHunk.flat();
  if (first === last) {
    return passages.map((each) => ({ ...each, text: `${selectedIn(first.code, selected)}` }));
  }
  return byHunk.length > 1 ? passages.map(asPart) : passages;
}
