/** What an edit does to the files on disk. OpenCode's own diffs leave out moves, links and what a new file replaces. */
import { readFile, readlink, realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Dialog } from "../../core/sessions/report.ts";
import { diffOf } from "../card.ts";

/** One file of an edit. Its paths are absolute. */
export interface FileChange {
  /** The diff of an `add` starts from nothing, whatever is there. The others start from the file as OpenCode read it. */
  kind: "add" | "write" | "update" | "delete";
  path: string;
  movesTo?: string;
  diff?: string;
}

export type Effect = Pick<Dialog, "detail" | "notes" | "onlyShown">;

/** A larger file is not read, so that the host is never stalled. */
const MOST_BYTES = 8 * 1024 * 1024;
const UNREADABLE = Symbol("unreadable");

/** Undefined where there is no file. */
type Content = string | undefined | typeof UNREADABLE;

async function contentOf(path: string): Promise<Content> {
  try {
    const info = await stat(path);
    return info.isFile() && info.size <= MOST_BYTES ? await readFile(path, "utf8") : UNREADABLE;
  } catch (error) {
    return (error as { code?: string }).code === "ENOENT" ? undefined : UNREADABLE;
  }
}

/** Where a write to the path lands, also if no file is there yet. */
async function destinationOf(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if ((error as { code?: string }).code !== "ENOENT" || dirname(path) === path) return path;
    const folder = await destinationOf(dirname(path));
    const link = await readlink(path).catch(() => undefined);
    return link === undefined ? join(folder, basename(path)) : destinationOf(resolve(folder, link));
  }
}

async function linkNotes(path: string, folder: string): Promise<string[]> {
  const [destination, realFolder] = await Promise.all([destinationOf(path), destinationOf(folder)]);
  // The session's folder may itself lie behind a link, which is no news.
  if (destination === path || destination === resolve(realFolder, relative(folder, path))) return [];
  const fromFolder = relative(realFolder, destination);
  const outside = fromFolder.split(sep)[0] === ".." || isAbsolute(fromFolder);
  return [`${path} leads through a link to ${destination}${outside ? `, outside ${folder}` : ""}.`];
}

async function effectOf(change: FileChange, whenAsked: Content, folder: string): Promise<Effect[]> {
  const { kind, path, movesTo, diff } = change;
  const effects: Effect[] = [];
  if (kind === "delete") effects.push({ notes: [`It deletes ${path}.`] });
  if (movesTo) effects.push({ notes: [`It moves ${path} to ${movesTo}.`] });
  effects.push({ notes: await linkNotes(path, folder) });
  if (movesTo) effects.push({ notes: await linkNotes(movesTo, folder) });

  const replaced = kind === "add" ? path : movesTo;
  const lost = replaced && await contentOf(replaced);
  if (replaced && lost !== undefined) {
    effects.push({
      notes: [`It overwrites ${replaced}.`],
      ...lost === UNREADABLE
        ? { onlyShown: "Inbox cannot show what it overwrites." }
        : { detail: diffOf(replaced, lost, "") },
    });
  }
  if (kind === "add") return [...effects, { detail: diff }];

  // OpenCode writes the whole file as it worked that out before it asked.
  const now = await contentOf(path);
  if (kind === "write" && now !== undefined) effects.push({ notes: [`It overwrites ${path}.`] });
  if (now !== whenAsked) {
    effects.push({
      notes: [`${path} has changed since OpenCode asked, and Allow discards that change.`],
      ...now === UNREADABLE || whenAsked === UNREADABLE
        ? { onlyShown: "Inbox cannot show what it discards." }
        : { detail: diffOf(path, now ?? "", whenAsked ?? "") },
    });
  }
  return [...effects, { detail: diff }];
}

/** Remembers the files as they are, and returns a function that tells what the changes would do at that later moment. */
export async function watchChanges(changes: FileChange[], folder: string): Promise<() => Promise<Effect>> {
  const whenAsked = await Promise.all(changes.map(({ path }) => contentOf(path)));
  return async () => {
    const effects = (await Promise.all(changes.map((each, i) => effectOf(each, whenAsked[i], folder))))
      .flat();
    return {
      detail: effects.flatMap(({ detail }) => detail?.replace(/\n$/, "") || []).join("\n"),
      notes: effects.flatMap(({ notes = [] }) => notes),
      onlyShown: effects.find(({ onlyShown }) => onlyShown)?.onlyShown,
    };
  };
}
