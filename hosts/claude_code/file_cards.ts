/** The cards of the tools that change a file. Each shows what the file holds against what it will hold. */
import type { Dialog } from "../../core/sessions/report.ts";
import { diffOf, fieldNotes } from "../card.ts";
import { type Engine, type Fields, text } from "./engine.ts";

const NOT_FOUND =
  "The text to replace does not stand in the file just as it is given, so Inbox cannot tell what the edit does.";

interface Cell {
  id?: string;
  cell_type: string;
  source: string | string[];
}

function card(title: string, detail: string, others: Fields, ...notes: string[]): Dialog {
  return { kind: "permission", title, detail, notes: [...notes, ...fieldNotes(others)] };
}

async function contentOf($: Engine, path: string): Promise<string | undefined> {
  return await $.fs.exists(path) ? await $.fs.read(path) : undefined;
}

export async function writeCard($: Engine, { file_path, content, ...others }: Fields): Promise<Dialog> {
  const before = await contentOf($, text(file_path));
  const title = before === undefined ? "Create this file?" : "Overwrite this file?";
  return card(title, diffOf(text(file_path), before ?? "", text(content)), others);
}

/**
 * The file after an edit, by Claude Code's rules. It is undefined where Claude Code would refuse the edit, or would
 * match straight quotes to curly ones and then restyle the new text.
 */
function edited(before: string, old: string, fresh: string, everywhere: boolean): string | undefined {
  if (!old) return before.trim() ? undefined : fresh;
  const matches = before.split(old).length - 1;
  if (!matches || (matches > 1 && !everywhere)) return undefined;
  // Text that is replaced with nothing takes the line break after it along.
  const takesBreak = !fresh && !old.endsWith("\n") && before.includes(`${old}\n`);
  return before.split(takesBreak ? `${old}\n` : old).join(fresh);
}

export async function editCard($: Engine, input: Fields): Promise<Dialog> {
  const { file_path, old_string, new_string, replace_all, ...others } = input;
  const [path, old, fresh] = [text(file_path), text(old_string), text(new_string)];
  // Claude Code matches every line ending as "\n", and keeps the file's own when it writes.
  const before = (await contentOf($, path) ?? "").replaceAll("\r\n", "\n");
  const after = edited(before, old, fresh, replace_all === true);
  return after === undefined
    ? { ...card("Make this edit?", JSON.stringify(input, null, 2), {}), onlyShown: NOT_FOUND }
    : card("Make this edit?", diffOf(path, before, after), others);
}

/** Claude Code looks for a cell by its id, and then takes "cell-N" as a position. */
function positionOf(cells: Cell[], id: string): number {
  const position = cells.findIndex((cell) => cell.id === id);
  return position >= 0 ? position : Number(/^cell-(\d+)$/.exec(id)?.[1]);
}

export async function notebookCard($: Engine, input: Fields): Promise<Dialog> {
  const { notebook_path, cell_id, new_source, cell_type, edit_mode = "replace", ...others } = input;
  const { cells }: { cells: Cell[] } = JSON.parse(await $.fs.read(text(notebook_path)));
  const position = cell_id ? positionOf(cells, text(cell_id)) : -1;
  const cell = cells[position];
  if (!cell && (cell_id || edit_mode !== "insert")) throw new RangeError("The notebook has no such cell.");
  const source = [cell?.source ?? []].flat().join("");
  const diff = (at: number, before: string, after: string): string =>
    diffOf(`${notebook_path}, cell ${at + 1}`, before && `${before}\n`, after && `${after}\n`);
  const kind = cell_type ? [`It becomes a ${cell_type} cell.`] : [];
  switch (edit_mode) {
    case "replace":
      return card("Replace this cell?", diff(position, source, text(new_source)), others, ...kind);
    case "insert":
      return card("Insert this cell?", diff(position + 1, "", text(new_source)), others, ...kind);
    case "delete":
      return card("Delete this cell?", diff(position, source, ""), others);
    default:
      throw new RangeError("The kind of edit is not known.");
  }
}
