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

/** The kinds that tell of a session's turns. They are for the person alone, so none of them has the state of a post. */
export const TURN_KINDS = ["typed", "turn_start", "turn_end"] as const;
export type TurnKind = (typeof TURN_KINDS)[number];

export function isTurnKind(kind: Kind): kind is TurnKind {
  return TURN_KINDS.some((each) => each === kind);
}

/** Says which line of a thread to read. */
export interface LineName<K extends Kind = Kind> {
  kind: K;
  id: string;
  seq: number;
}

/** The kinds that the person sees as posts. */
export type ShownKind = "message" | "reply" | "typed" | "turn_end";
