import { LIMITS } from "../limits.ts";
import type { Dialog } from "./report.ts";
import { cut, oneLine } from "../text.ts";

/** How many notes are kept of a dialog that is too large. */
const MOST_NOTES = 20;

export function fitsLimits(dialog: Dialog): boolean {
  const { questions = [], otherAllows = [] } = dialog;
  return JSON.stringify(dialog).length <= LIMITS.textBytes && questions.length <= LIMITS.questions &&
    [otherAllows, ...questions.map(({ choices }) => choices)].every(({ length }) => length <= LIMITS.choices);
}

/** Nothing is cut from what the person can allow, so a dialog that is too large to pass whole is only shown. */
export function withinLimits(dialog: Dialog): Dialog {
  const { kind, title, detail = "", notes, questions = [] } = dialog;
  // The reason may quote a path or an error, of any length.
  const onlyShown = dialog.onlyShown && cut(dialog.onlyShown, LIMITS.name);
  return fitsLimits(dialog) ? { ...dialog, onlyShown } : {
    kind,
    title: oneLine(title ?? questions[0]?.prompt ?? "", LIMITS.name),
    detail: cut(detail, LIMITS.lastWords),
    notes: notes?.slice(0, MOST_NOTES).map((note) => oneLine(note, LIMITS.name)),
    onlyShown: "It is too large to show whole, so this is only its start.",
  };
}
