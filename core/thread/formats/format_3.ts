/** Format 3, as it lies on disk. It adds fields to two kinds of line. It is not released yet, so it can still change. */
import * as z from "zod";
import { draft2, reply2, writtenFor2 } from "./format_2.ts";

const text = z.string();
const v = z.literal(3);

/** A post's body stays its last field, as in format 2. */
export const format3 = z.discriminatedUnion("kind", [
  reply2.extend({
    v,
    record: reply2.shape.record.omit({ body: true }).extend({
      /** The sessions of `to` that get the words and the files. Without it, they all do. */
      words_to: z.array(text).optional(),
      /** The session of `to` that gets the comments on each message, by that message's id. Without it, they all do. */
      comments_to: z.record(text, text).optional(),
      body: text,
    }),
  }),
  draft2.extend({
    v,
    record: draft2.shape.record.extend({
      written_for: writtenFor2.extend({ also: z.array(text).optional() }).optional(),
    }),
  }),
]);
