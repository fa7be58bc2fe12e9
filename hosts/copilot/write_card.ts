/**
 * The card of a change to files. Copilot writes the whole content that it has planned, over whatever is there by then,
 * so the card compares that content with the disk. Copilot's own diff leaves out the file that a move overwrites.
 */
import { readFile, readlink, realpath, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import type { Dialog } from "../../core/sessions/report.ts";
import { diffOf, landingOf, linkNotes } from "../card.ts";
import type { Fields, FileEdit } from "./api.ts";

const UNTOLD = "Copilot does not tell Inbox all that this replaces, as with a file that is not text.";

/** A link to a file that is yet to be made has no real path, but a write to it makes that file. */
export function landingOnDisk(path: string): Promise<string> {
  return landingOf(
    path,
    (each) =>
      realpath(each).catch(() =>
        readlink(each).then((target) => resolve(dirname(each), target), () => undefined)
      ),
  );
}

async function contentOf(path: string): Promise<string | undefined> {
  const found = await stat(path).catch((error) =>
    error.code === "ENOENT" ? undefined : Promise.reject(error)
  );
  // Reading a pipe or a device might never end.
  if (found && !found.isFile()) throw new Error(`${path} is not a file.`);
  return found && await readFile(path, "utf8");
}

/** A move comes as two edits: one deletes the old path, and one writes the new. */
async function changeOf(
  { before, after }: FileEdit,
  isMove: boolean,
): Promise<{ diff: string; notes: string[] }> {
  const { path } = (after ?? before)!;
  const current = await contentOf(path);
  const diff = diffOf(path, current ?? "", after?.content ?? "");
  if (!after) return { diff, notes: [`It deletes ${path}.`] };
  const notes = linkNotes(path, await landingOnDisk(path));
  if (current === undefined) notes.push(`It creates ${path}.`);
  else if (isMove) notes.push(`It overwrites ${path}.`);
  else if (current !== before?.content) {
    notes.push(`${path} has changed since Copilot read it. Allow undoes that.`);
  }
  return { diff, notes };
}

export async function writeCard(asked: Fields): Promise<Omit<Dialog, "kind"> & { others: Fields }> {
  const { fileEdits, fileName, diff, intention, newFileContents: _inEdits, ...others } = asked;
  const title = `${intention ?? "Make this edit"}?`;
  const edits = (fileEdits ?? []) as FileEdit[];
  const changes = await Promise.all(edits.map((edit) => changeOf(edit, edits.length > 1))).catch(() => []);
  if (!changes.length) return { title, detail: `${fileName}\n${diff}`, others, onlyShown: UNTOLD };
  const detail = changes.map((change) => change.diff).join("\n");
  return { title, detail, notes: changes.flatMap(({ notes }) => notes), others };
}
