/** Format 2, as it lies on disk. It adds fields to four kinds of line, and is frozen as format 1 is. */
import * as z from "zod";
import { answer1, attachment1, draft1, message1, picks1, question1, reply1 } from "./format_1.ts";

const text = z.string();
const v = z.literal(2);

const attachments = z.array(attachment1.extend({ path: text.optional() }));
const questions = z.array(
  question1.extend({ suggests_decision: z.boolean().optional(), literal: z.boolean().optional() }),
);
const answer = answer1.extend({ remember: z.boolean().optional(), replaces: text.optional() });
const revision = z.int().min(0);
export const writtenFor2 = z.object({ post: text, asking: z.array(text) });

const comment = z.object({
  sha256: text,
  attachment_id: text.optional(),
  path: text.optional(),
  side: z.enum(["old", "new"]).optional(),
  from: z.int().min(1),
  to: z.int().min(1),
  text,
});
const sentComment = comment.extend({
  attachment_id: text,
  message_id: text,
  file: text,
  lines: z.array(text),
  is_outdated: z.boolean().optional(),
});

export const message2 = message1.extend({
  v,
  record: message1.shape.record.extend({ questions, attachments }),
});

/** A post's body stays its last field, because the reader tells a torn line from a damaged one by how that ends. */
export const reply2 = reply1.extend({
  v,
  record: reply1.shape.record.omit({ body: true }).extend({
    answers: z.array(z.object({ message_id: text, revision, answer })),
    comments: z.array(sentComment).optional(),
    body: text,
  }),
});

export const picks2 = picks1.extend({
  v,
  record: picks1.shape.record.extend({
    picks: z.record(text, z.object({ revision, answer: answer.nullable() })),
  }),
});

export const draft2 = draft1.extend({
  v,
  record: draft1.shape.record.extend({
    comments: z.array(comment).optional(),
    written_for: writtenFor2.optional(),
  }),
});

export const format2 = z.discriminatedUnion("kind", [message2, reply2, picks2, draft2]);
