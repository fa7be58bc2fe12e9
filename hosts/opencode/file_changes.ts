/** What an edit does to the files on disk. OpenCode's own diffs leave out moves, links and what a new file replaces. */
import { isAbsolute, relative, resolve, sep } from "node:path";
import { diffOf, type Effect, fileNote, joinEffects } from "../card.ts";
import { fileText } from "../file_text.ts";
import { landingOf, nodeDisk } from "../node_disk.ts";

/** One file of an edit. Its paths are absolute. */
export interface FileChange {
  /** The diff of an `add` starts from nothing, whatever is there. The others start from the file as OpenCode read it. */
  kind: "add" | "write" | "update" | "delete";
  path: string;
  movesTo?: string;
  diff?: string;
}

const UNREADABLE = Symbol("unreadable");

/** Undefined where there is no file. */
type Content = string | undefined | typeof UNREADABLE;

function contentOf(path: string): Content {
  try {
    return fileText(path, nodeDisk);
  } catch {
    return UNREADABLE;
  }
}

/** A note for a link, which also says whether it leads out of the session's folder. */
function linkNotes(path: string, folder: string): string[] {
  const [destination, realFolder] = [landingOf(path), landingOf(folder)];
  // The session's folder may itself lie behind a link, which is no news.
  if (destination === path || destination === resolve(realFolder, relative(folder, path))) return [];
  const fromFolder = relative(realFolder, destination);
  const outside = fromFolder.split(sep)[0] === ".." || isAbsolute(fromFolder);
  return [`${path} leads through a link to ${destination}${outside ? `, outside ${folder}` : ""}.`];
}

function effectOf({ kind, path, movesTo, diff }: FileChange, whenAsked: Content, folder: string): Effect[] {
  const effects: Effect[] = [];
  if (kind === "delete") effects.push({ notes: [fileNote("deletes", path)] });
  if (movesTo) effects.push({ notes: [fileNote("moves", path, movesTo)] });
  effects.push({ notes: linkNotes(path, folder) });
  if (movesTo) effects.push({ notes: linkNotes(movesTo, folder) });

  const replaced = kind === "add" ? path : movesTo;
  const lost = replaced && contentOf(replaced);
  if (replaced && lost !== undefined) {
    effects.push({
      notes: [fileNote("overwrites", replaced)],
      ...lost === UNREADABLE
        ? { onlyShown: "Inbox cannot show what it overwrites." }
        : { detail: diffOf(replaced, lost, "") },
    });
  }
  if (kind === "add") return [...effects, { detail: diff }];

  // OpenCode writes the whole file as it worked that out before it asked.
  const now = contentOf(path);
  if (kind === "write" && now !== undefined) effects.push({ notes: [fileNote("overwrites", path)] });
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
export function watchChanges(changes: FileChange[], folder: string): () => Effect {
  const whenAsked = changes.map(({ path }) => contentOf(path));
  return () => joinEffects(changes.flatMap((each, i) => effectOf(each, whenAsked[i], folder)));
}
