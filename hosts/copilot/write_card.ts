/**
 * The card of a change to files. Copilot writes the whole content that it has planned, over whatever is there by then,
 * so the card compares that content with the disk. Copilot's own diff leaves out the file that a move overwrites.
 */
import type { Dialog } from "../../core/sessions/report.ts";
import { diffOf, type Effect, fileNote, joinEffects, linkNotes } from "../card.ts";
import { fileText } from "../file_text.ts";
import { landingOf, nodeDisk } from "../node_disk.ts";
import type { Fields, FileEdit } from "./api.ts";

const UNTOLD = "Copilot does not tell Inbox all that this replaces, as with a file that is not text.";

/** A move comes as two edits: one deletes the old path, and one writes the new. */
function effectOf({ before, after }: FileEdit, isMove: boolean): Effect {
  const { path } = (after ?? before)!;
  const current = fileText(path, nodeDisk);
  const detail = diffOf(path, current ?? "", after?.content ?? "");
  if (!after) return { detail, notes: [fileNote("deletes", path)] };
  const notes = linkNotes(path, landingOf(path));
  if (current === undefined) notes.push(fileNote("creates", path));
  else if (isMove) notes.push(fileNote("overwrites", path));
  else if (current !== before?.content) {
    notes.push(`${path} has changed since Copilot read it. Allow undoes that.`);
  }
  return { detail, notes };
}

export function writeCard(asked: Fields): Omit<Dialog, "kind"> & { others: Fields } {
  const { fileEdits, fileName, diff, intention, newFileContents: _inEdits, ...others } = asked;
  const title = `${intention ?? "Make this edit"}?`;
  const edits = (fileEdits ?? []) as FileEdit[];
  const untold = { title, detail: `${fileName}\n${diff}`, others, onlyShown: UNTOLD };
  if (!edits.length) return untold;
  try {
    return { title, others, ...joinEffects(edits.map((edit) => effectOf(edit, edits.length > 1))) };
  } catch {
    return untold;
  }
}
