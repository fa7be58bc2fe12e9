/**
 * The lines of a history, as the program holds them. One operation is one line, so a crash cannot leave
 * half of it. store/history/format.ts turns every stored version into these.
 */
import type * as z from "zod";
import type { current } from "./formats/current.ts";

/** The record of each kind of line. */
export type Records = { [Stored in z.infer<typeof current> as Stored["kind"]]: Stored["record"] };

export type SentAnswer = Records["reply"]["answers"][number];

export type Kind = keyof Records;

/** A line before it has its seq. Its `id` names what it is about: the post itself, else its message, reply or thread. */
export type NewLine<K extends Kind = Kind> = {
  [Each in K]: { kind: Each; id: string; record: Records[Each] };
}[K];

export type Line<K extends Kind = Kind> = NewLine<K> & { seq: number; at: string };

/** The kinds that belong to one thread. */
export type ThreadKind = Exclude<Kind, "deleted">;

/** The kinds that hold what the person has not sent. They are kept beside the log, not in it. */
export type UnsentKind = "picks" | "draft";
