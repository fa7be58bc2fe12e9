/** The parts of a permission's card that every host needs. */
import { structuredPatch } from "diff";
import type { Dialog } from "../core/sessions/report.ts";

/** How many unchanged lines stand around each change. */
const CONTEXT = 3;
/** Finding the shortest diff takes the square of this many steps at most, and a host must never be stalled. */
const MOST_EDITS = 2_000;

/** A change of a file as a diff with line numbers. It leaves out no changed line, since the person allows what they see. */
export function diffOf(path: string, before: string, after: string): string {
  const options = { context: CONTEXT, maxEditLength: MOST_EDITS };
  const hunksOf = (old: string, fresh: string) => structuredPatch("", "", old, fresh, "", "").hunks;
  const hunks = structuredPatch("", "", before, after, "", "", options)?.hunks ??
    [...hunksOf(before, ""), ...hunksOf("", after)];
  // A path with a line break in it could imitate lines of the diff.
  const name = path.includes("\n") ? JSON.stringify(path) : path;
  return [
    `--- ${name}`,
    `+++ ${name}`,
    ...hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldLines && oldStart},${oldLines} +${newLines && newStart},${newLines} @@`,
      ...lines,
    ]),
  ].join("\n");
}

/** A note for each field that the card has no place for, since a field that Inbox does not know is shown and not dropped. */
export function fieldNotes(fields: Record<string, unknown>): string[] {
  return Object.entries(fields).filter(([, value]) => value !== undefined && value !== null)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
}

/** Where a path leads once every link in it is followed, or undefined if nothing is there. */
export type RealPath = (path: string) => Promise<string | undefined>;

/** Where an absolute path leads. A file that is yet to be made lands in the folder that its parent leads to. */
export async function landingOf(path: string, realPath: RealPath): Promise<string> {
  const [, parent, name] = /^(.+)([\\/][^\\/]+)$/s.exec(path) ?? [];
  return await realPath(path) ?? (parent ? await landingOf(parent, realPath) + name : path);
}

/** A note for a path that is not the file which it seems to be. */
export function linkNotes(path: string, landing: string): string[] {
  return landing === path ? [] : [`${path} leads to ${landing}.`];
}

/** What a card shows can change on disk while it is open. Allow goes ahead only if the card would still be the same. */
export function isSameCard(shown: Dialog, current: Dialog): boolean {
  return JSON.stringify(shown) === JSON.stringify(current);
}
