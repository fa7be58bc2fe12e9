/**
 * Format 1, as it lies on disk. These schemas share nothing with the wire types, so that a change to a route
 * cannot change what is stored. They are frozen: a line that they would refuse needs a new format.
 */
import * as z from "zod";

const text = z.string();
const count = z.int().min(0);

const agent = z.object({ session: text, name: text, host: text.nullable() });
const questionKind = z.enum(["single", "multi", "text"]);

export const question1 = z.object({
  key: text,
  position: count,
  kind: questionKind,
  prompt: text,
  context: text,
  choices: z.array(
    z.object({ label: text, description: text.nullable(), recommended: z.boolean(), settled: z.boolean() }),
  ),
  recommendation: text.nullable(),
  suggested_text: text.nullable(),
  stopped: text.nullable(),
  holds_up: z.array(text),
  line: count,
  first_line: count,
  last_line: count,
});

export const answer1 = z.object({
  v: z.literal(1),
  key: text,
  kind: questionKind,
  prompt: text,
  selected: z.array(text),
  other: text.optional(),
  text: text.optional(),
  note: text.optional(),
  skipped: z.boolean().optional(),
});

export const attachment1 = z.object({
  id: text,
  name: text,
  sha256: text.regex(/^[0-9a-f]{64}$/),
  size: count,
  media_type: text,
  source: text.optional(),
});
const attachments = z.array(attachment1);

const envelope = z.object({ v: z.literal(1), seq: z.int().min(1), at: z.iso.datetime({ offset: true }) });

function line<Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, record: Shape) {
  return envelope.extend({ kind: z.literal(kind), id: text, record: z.object(record) });
}

/** An agent's message. It names its project and subject, so no other line is needed to read it. */
export const message1 = line("message", {
  thread_id: text,
  project: z.object({ id: text, name: text, root: text }),
  subject: text,
  thread_name: text.nullable(),
  reply_to: text.nullable(),
  author: z.object({ kind: z.literal("agent"), ...agent.shape, worktree: text, branch: text.nullable() }),
  /** A hash of the idempotency key, a dot, and a hash of what was sent with it. */
  idempotency: text.nullable(),
  supersedes: z.array(z.object({ message_id: text, key: text })),
  questions: z.array(question1),
  attachments,
  body: text,
});

/** The person's Send. */
export const reply1 = line("reply", {
  thread_id: text,
  reply_to: text,
  to: z.array(agent),
  idempotency: text,
  /** The revision of the draft that the Send used up. */
  draft_revision: z.int().nullable(),
  answers: z.array(z.object({ message_id: text, revision: count, answer: answer1 })),
  attachments,
  /** Where the person's own words start and end in the body. */
  words_at: z.tuple([count, count]),
  body: text,
});

/** Every pick of one message, by question key. The line's id is the message's. */
export const picks1 = line("picks", {
  thread_id: text,
  picks: z.record(text, z.object({ revision: count, answer: answer1.nullable() })),
});

export const draft1 = line("draft", { thread_id: text, revision: count, text, attachments });

export const seen1 = line("seen", { thread_id: text, seq: count });

/** A resolve, or with null a Reopen. */
export const resolution1 = line("resolution", {
  thread_id: text,
  by: z.enum(["person", "agent"]).nullable(),
});

export const delivery1 = line("delivery", {
  thread_id: text,
  reply_id: text,
  /** The session that the reply named. `to` differs from it once another session has taken the reply over. */
  addressee: text,
  to: agent,
  state: z.enum(["pending", "delivered", "queued", "unconfirmed"]),
  attempt: count,
});

/** What a delete leaves: ids, and the hashes that keep a retried send from bringing text back. */
export const deleted1 = line("deleted", { thread_ids: z.array(text), sends: z.array(text) });

export const format1 = z.discriminatedUnion("kind", [
  message1,
  reply1,
  picks1,
  draft1,
  seen1,
  resolution1,
  delivery1,
  deleted1,
]);
