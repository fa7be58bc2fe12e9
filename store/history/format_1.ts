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

export const message1 = line("message", {
  thread_id: text,
  project: z.object({ id: text, name: text, root: text }),
  subject: text,
  thread_name: text.nullable(),
  reply_to: text.nullable(),
  author: z.object({ kind: z.literal("agent"), ...agent.shape, worktree: text, branch: text.nullable() }),
  idempotency: text.nullable(),
  supersedes: z.array(z.object({ message_id: text, key: text })),
  questions: z.array(question1),
  attachments,
  body: text,
});

export const reply1 = line("reply", {
  thread_id: text,
  reply_to: text,
  to: z.array(agent),
  idempotency: text,
  draft_revision: z.int().nullable(),
  answers: z.array(z.object({ message_id: text, revision: count, answer: answer1 })),
  attachments,
  words_at: z.tuple([count, count]),
  body: text,
});

export const picks1 = line("picks", {
  thread_id: text,
  picks: z.record(text, z.object({ revision: count, answer: answer1.nullable() })),
});

export const draft1 = line("draft", { thread_id: text, revision: count, text, attachments });

export const format1 = z.discriminatedUnion("kind", [
  message1,
  reply1,
  picks1,
  draft1,
  line("seen", { thread_id: text, seq: count }),
  line("resolution", { thread_id: text, by: z.enum(["person", "agent"]).nullable() }),
  line("delivery", {
    thread_id: text,
    reply_id: text,
    addressee: text,
    to: agent,
    state: z.enum(["pending", "delivered", "queued", "unconfirmed"]),
    attempt: count,
  }),
  line("deleted", { thread_ids: z.array(text), sends: z.array(text) }),
]);
