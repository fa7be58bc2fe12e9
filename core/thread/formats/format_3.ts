/** Format 3, as it lies on disk. It adds conversations, and fields to three kinds of line. It is not released yet, so it can still change. */
import * as z from "zod";
import { delivery1, message1, seen1 } from "./format_1.ts";
import { draft2, reply2, writtenFor2 } from "./format_2.ts";

const text = z.string();
const v = z.literal(3);

const { project, author } = message1.shape.record.shape;

function line<Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, record: Shape) {
  return seen1.extend({ v, kind: z.literal(kind), record: z.object({ thread_id: text, ...record }) });
}

/** A post's body stays its last field, as in format 2. */
export const format3 = z.discriminatedUnion("kind", [
  reply2.extend({
    v,
    record: reply2.shape.record.omit({ body: true }).extend({
      /** The sessions of `to` that get the words and the files. Without it, they all do. */
      words_to: z.array(text).optional(),
      /** The session of `to` that gets the comments on each message, by that message's id. Without it, they all do. */
      comments_to: z.record(text, text).optional(),
      /** It is to go into the running turn. */
      now: z.boolean().optional(),
      body: text,
    }),
  }),
  draft2.extend({
    v,
    record: draft2.shape.record.extend({
      written_for: writtenFor2.extend({ also: z.array(text).optional() }).optional(),
    }),
  }),
  delivery1.extend({
    v,
    record: delivery1.shape.record.extend({
      /** The person chose to send the reply to `to`, since its addressee had gone. */
      chosen: z.boolean().optional(),
      now: z.boolean().optional(),
    }),
  }),

  /** Opens a session's conversation, and is written again whenever one of these facts changes. */
  line("conversation", {
    project,
    author,
    start_folder: text,
    title: text.nullable(),
    /** The first line of the person's first words to the session. */
    first_line: text.nullable(),
  }),
  // The id of each of the next three lines follows from the host's own id for it, so that none is stored twice.
  /** A turn began with what the person typed in the terminal. */
  line("typed", { body: text }),
  /** A turn began with nothing typed. */
  line("turn_start", {}),
  line("turn_end", {
    author,
    outcome: z.enum(["finished", "failed", "interrupted", "cut_off"]),
    error: text.nullable(),
    resets_at: text.optional(),
    /** The host went on with background work. */
    continues: z.boolean(),
    /** Whether it waits on the person. */
    waits: z.boolean(),
    /** The other threads that the turn took a reply from or posted in. */
    threads: z.array(text),
    body: text,
  }),
  /** The person left the session themselves, so its ended turn no longer waits. */
  line("quit", {}),
]);
