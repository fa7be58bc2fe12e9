/** What a patch will do to the files as they are. Codex says "add" or "move" also where that overwrites a file. */
import { messageOf } from "../../core/errors.ts";
import { fieldsOf, textOf } from "../../core/input.ts";
import { ifExists, realPath } from "../../system/files.ts";
import { diffOf, type Effect, fieldNotes, fileNote, joinEffects, linkNotes } from "../card.ts";
import { fileText } from "../file_text.ts";
import type { Fields } from "./daemon.ts";

/** On Codex's cards no full stop follows a path, as in "Folder: /work". */
const note: typeof fileNote = (...words) => fileNote(...words).slice(0, -1);
const contentOf = (path: string): string | undefined => fileText(path, Deno, { fatal: true });

function linksIn(...paths: string[]): string[] {
  return paths.flatMap((path) => linkNotes(path, realPath(path)));
}

function added(path: string, content: string): Effect {
  const old = contentOf(path);
  return {
    detail: diffOf(path, old ?? "", content),
    notes: [note(old === undefined ? "creates" : "overwrites", path), ...linksIn(path)],
  };
}

function deleted(path: string): Effect {
  if (ifExists(() => Deno.lstatSync(path))?.isSymlink) {
    return { notes: [`It deletes the link ${path}, and not what that leads to.`] };
  }
  return {
    detail: diffOf(path, contentOf(path) ?? "", ""),
    notes: [note("deletes", path), ...linksIn(path)],
  };
}

function updated(path: string, hunks: string, target: string | undefined): Effect {
  // Codex's hunks come without a header, and those of a move end with a line of its own.
  const ending = `\n\nMoved to: ${target}`;
  const changed = target && hunks.endsWith(ending) ? hunks.slice(0, -ending.length) : hunks;
  const diff = `${diffOf(path, "", "")}\n${changed}`.replace(/\n$/, "");
  if (!target) return { detail: diff, notes: linksIn(path) };
  const old = contentOf(target);
  return {
    detail: old ? `${diff}\n${diffOf(target, old, "")}` : diff,
    notes: [
      note("moves", path, target),
      ...old === undefined ? [] : [note("overwrites", target)],
      ...linksIn(path, target),
    ],
  };
}

function effectOf({ path, kind, diff, ...others }: Fields): Effect {
  const { type, move_path, ...more } = fieldsOf(kind);
  const unknown = fieldNotes({ ...others, ...more });
  try {
    const effect = type === "add"
      ? added(`${path}`, `${diff}`)
      : type === "delete"
      ? deleted(`${path}`)
      : type === "update"
      ? updated(`${path}`, `${diff}`, textOf(move_path))
      : undefined;
    if (!effect) throw new Error("this kind of change is unknown");
    return joinEffects([effect, { notes: unknown }]);
  } catch (error) {
    return {
      detail: `${diff}`,
      notes: [...fieldNotes({ path, kind }), ...fieldNotes(others)],
      onlyShown: `Inbox cannot show what it does to ${move_path ?? path}: ${messageOf(error)}.`,
    };
  }
}

/** `changes` are those of a `fileChange` item. */
export function effectOfEdits(changes: Fields[]): Effect {
  return joinEffects(changes.map(effectOf));
}
