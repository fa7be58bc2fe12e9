/** What a patch will do to the files as they are. Codex says "add" or "move" also where that overwrites a file. */
import { basename, dirname, join, resolve } from "node:path";
import { messageOf } from "../../core/errors.ts";
import { fieldsOf, textOf } from "../../core/input.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Dialog } from "../../core/sessions/report.ts";
import { ifExists } from "../../system/files.ts";
import { diffOf, fieldNotes, linkNotes } from "../card.ts";
import type { Fields } from "./daemon.ts";

type Effect = Pick<Dialog, "detail" | "onlyShown"> & { notes: string[] };

/** Where a write to this path lands. Codex follows links, also one to a file that is not there yet. */
function destinationOf(path: string): string {
  const real = ifExists(() => Deno.realPathSync(path));
  if (real || path === dirname(path)) return real ?? path;
  const folder = destinationOf(dirname(path));
  const isLink = ifExists(() => Deno.lstatSync(path))?.isSymlink;
  return isLink ? destinationOf(resolve(folder, Deno.readLinkSync(path))) : join(folder, basename(path));
}

/** Undefined when there is no such file. Throws for one that cannot be shown, such as a pipe, whose read would never end. */
function contentOf(path: string): string | undefined {
  const info = ifExists(() => Deno.statSync(path));
  if (!info) return undefined;
  if (!info.isFile) throw new Error("it is not a plain file");
  if (info.size > LIMITS.textBytes) throw new Error("it is too large");
  return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(Deno.readFileSync(path));
}

function linksIn(...paths: string[]): string[] {
  return paths.flatMap((path) => linkNotes(path, destinationOf(path)));
}

function added(path: string, content: string): Effect {
  const old = contentOf(path);
  return {
    detail: diffOf(path, old ?? "", content),
    notes: [`It ${old === undefined ? "creates" : "overwrites"} ${path}`, ...linksIn(path)],
  };
}

function deleted(path: string): Effect {
  if (ifExists(() => Deno.lstatSync(path))?.isSymlink) {
    return { notes: [`It deletes the link ${path}, and not what that leads to.`] };
  }
  return {
    detail: diffOf(path, contentOf(path) ?? "", ""),
    notes: [`It deletes ${path}`, ...linksIn(path)],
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
      `It moves ${path} to ${target}`,
      ...old === undefined ? [] : [`It overwrites ${target}`],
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
    return { ...effect, notes: [...effect.notes, ...unknown] };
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
  const effects = changes.map(effectOf);
  return {
    detail: effects.flatMap(({ detail }) => detail ?? []).join("\n"),
    notes: effects.flatMap(({ notes }) => notes),
    onlyShown: effects.find(({ onlyShown }) => onlyShown)?.onlyShown,
  };
}
