/** The parts of a permission's card that every host needs. */
import { structuredPatch } from "diff";
import type { Dialog, DialogAnswer } from "../core/sessions/report.ts";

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

/** What Allow would do, in the fields of a card. */
export type Effect = Pick<Dialog, "detail" | "notes" | "onlyShown">;

/** The effects of several changes as one. If any of them can only be shown, so can the whole. */
export function joinEffects(effects: Effect[]): Effect {
  return {
    detail: effects.flatMap(({ detail }) => detail?.replace(/\n$/, "") || []).join("\n"),
    notes: effects.flatMap(({ notes = [] }) => notes),
    onlyShown: effects.find(({ onlyShown }) => onlyShown)?.onlyShown,
  };
}

/** A note that says what happens to a file. A move names two paths. */
export function fileNote(verb: "creates" | "overwrites" | "deletes" | "moves", ...paths: string[]): string {
  return `It ${verb} ${paths.join(" to ")}.`;
}

/** A note that says where a path leads, if a link takes it somewhere else. */
export function linkNotes(path: string, landing: string): string[] {
  return landing === path ? [] : [`${path} leads to ${landing}.`];
}

export function isSameCard(shown: Dialog, current?: Dialog): boolean {
  return JSON.stringify(shown) === JSON.stringify(current);
}

/**
 * Whether the person has to be asked again. An Allow is for the card that they saw, and the files on that card can
 * change while it is open. `draw` gives the card as it would be at this moment.
 */
export async function mustAskAgain(
  answer: DialogAnswer,
  shown: Dialog,
  draw: () => Promise<Dialog>,
): Promise<boolean> {
  return "allow" in answer && answer.allow && !isSameCard(shown, await draw());
}
