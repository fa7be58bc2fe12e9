/** The wire types as another machine has to send them. Unknown fields are dropped, and so is any command to paste. */
import * as z from "zod";
import { ERROR_CODES } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { answer as answerInput, comment, path, writtenFor } from "../../core/requests.ts";
import { PROMPT_KINDS } from "../../core/sessions/report.ts";
import type { Session } from "../../core/sessions/wire.ts";
import { SECTION_IDS, SECTION_LABELS } from "../../core/states.ts";
import { oneLine } from "../../core/text.ts";
import type * as wire from "../../core/wire.ts";

/** `z.array` would gather every fault of every item, and a few megabytes of those exhaust the heap. This stops at the first. */
export function listOf<T>(shape: z.ZodType<T>, most = Infinity): z.ZodType<T[]> {
  return z.custom<unknown[]>((given) => Array.isArray(given) && given.length <= most).transform(
    (items, { issues }) => {
      const checked: T[] = [];
      for (const [i, input] of items.entries()) {
        const { success, data, error } = shape.safeParse(input);
        if (!success) {
          issues.push({ code: "custom", input, path: [i, ...error.issues[0]?.path ?? []] });
          break;
        }
        checked.push(data);
      }
      return checked;
    },
  );
}

/** It goes into paths, addresses and lines to paste. */
export const id = z.string().regex(/^[\w-]{1,64}$/);
export const whole = z.int().min(0);
const text = z.string();
const short = z.string().max(LIMITS.path);
const flag = z.boolean();
const time = short.refine((given) => Number.isFinite(Date.parse(given)));
const sentence = text.transform((given) => oneLine(given, LIMITS.name));
const dropped = z.unknown().transform(() => null);
const agentStatus = z.enum(["waiting", "present", "gone"]);
const sectionId = z.enum(SECTION_IDS);

const project = z.object({ id, name: short, root: path });
const agent = z.object({ session: short, name: short, host: short.nullable() });
const author = agent.extend({ kind: z.literal("agent"), worktree: path, branch: short.nullable() });

const questionKind = z.enum(["single", "multi", "text"]);
const answer = answerInput.extend({
  v: z.literal(1),
  key: short,
  kind: questionKind,
  prompt: text,
  selected: listOf(text),
});

export const questions: z.ZodType<wire.Question[]> = listOf(z.object({
  key: short,
  position: whole,
  kind: questionKind,
  prompt: text,
  context: text,
  choices: listOf(z.object({ label: text, description: text.nullable(), recommended: flag, settled: flag })),
  recommendation: text.nullable(),
  suggested_text: text.nullable(),
  stopped: text.nullable(),
  holds_up: listOf(text),
  line: whole,
  first_line: whole,
  last_line: whole,
  suggests_decision: flag.optional(),
  literal: flag.optional(),
  message_id: id,
  state: z.enum(["open", "picked", "sent", "superseded", "closed"]),
  answer: answer.nullable(),
  revision: whole,
  sent_revision: whole.nullable(),
}));

/** The window gives an image this type, so it can be none that runs a script. */
const mediaType = z.string().regex(/^(image\/(png|jpeg|gif|webp)|text\/plain|application\/octet-stream)$/);
export const blob = z.object({ sha256: z.hash("sha256"), size: whole, media_type: mediaType });
const attachment = blob.extend({ id, name: short, source: path.optional(), path: path.optional() });
const attachments = listOf(attachment, LIMITS.attachments);

const sentComments = listOf(comment.extend({
  attachment_id: id,
  message_id: id,
  file: path,
  lines: listOf(text),
  is_outdated: flag.optional(),
}));

export const fileHistory: z.ZodType<wire.FileHistory> = z.object({
  earlier: attachment.extend({ message_id: id }).nullable(),
  comments: sentComments,
});

const post = z.object({
  message_id: id,
  thread_id: id,
  seq: whole,
  reply_to: id.nullable(),
  created_at: time,
  body: text,
  questions,
  attachments,
});

export const reply: z.ZodType<wire.Reply> = post.extend({
  author: z.object({ kind: z.literal("person") }),
  words: text,
  answers: listOf(answer),
  comments: sentComments.optional(),
  deliveries: listOf(z.object({
    to: agent,
    status: z.enum(["delivered", "turn", "queued", "no_wake", "gone", "unconfirmed"]),
    at: time,
    fault: sentence.optional(),
    blocked: flag.optional(),
    resume: dropped.optional(),
  })),
});

export const draft: z.ZodType<wire.Draft> = z.object({
  text,
  attachments,
  comments: listOf(comment).optional(),
  written_for: writtenFor.extend({ asking: listOf(id) }).optional(),
  revision: whole,
});

export const decision: z.ZodType<wire.Decision> = z.object({
  id,
  project,
  text: short,
  at: time,
  thread_id: id.nullable(),
  question_key: short.optional(),
});

export const decisionList: z.ZodType<wire.DecisionList> = z.object({
  decisions: listOf(decision),
  total: whole,
  damaged: whole,
});

const head = z.object({
  thread_id: id,
  project,
  subject: short,
  resolved_at: time.nullable(),
  resolved_by: z.enum(["person", "agent"]).nullable(),
  agent_status: agentStatus,
});

export const thread = head.extend({
  typed_at: time.optional(),
  seen_seq: whole,
  draft,
  messages: listOf(z.union([post.extend({ author }), reply])),
}) satisfies z.ZodType<wire.Thread>;

export const foldedThread: z.ZodType<wire.FoldedThread> = thread.extend({
  folds: listOf(
    z.object({
      after: id.nullable(),
      before: id,
      posts: whole,
      unseen: whole,
      asking: whole,
      last_seq: whole,
    }),
  ),
  answerable: whole,
  heirs: z.record(z.string(), z.unknown()).transform((given): unknown => Object.entries(given))
    .pipe(listOf(z.tuple([short, agent]))).transform((entries) => Object.fromEntries(entries)),
  decided: listOf(decision),
}).refine(({ messages }) => messages.some(({ author }) => author.kind === "agent"));

const row: z.ZodType<wire.Row> = head.extend({
  short_id: id.optional(),
  section: sectionId,
  author,
  session_title: short.optional(),
  last_at: time,
  last_seq: whole,
  waiting_on_person: flag,
  waiting_since: time.nullable(),
  match: z.object({ message_id: id, excerpt: short }).optional(),
  unseen: flag,
  has_draft: flag,
  undelivered: flag,
  questions: z.object({
    open: whole,
    picked: whole,
    stopped: flag,
    holds_up: listOf(short),
    prompt: short.nullable(),
  }),
});

export const threadList: z.ZodType<wire.ThreadList> = z.object({
  serverSession: id,
  cursor: whole,
  notice: z.object({ code: z.enum(["port_changed", "devices_revoked", "code_reused"]), message: sentence })
    .nullable().catch(
      null,
    ),
  update: z.object({ available: flag, version: sentence }).nullable(),
  damaged: listOf(z.object({ file: path, line: whole })),
  faults: listOf(sentence),
  sections: listOf(
    z.object({ id: sectionId, total: whole, threads: listOf(row), next: z.int().nullable() })
      .transform((section) => ({ ...section, label: SECTION_LABELS[section.id] })),
    SECTION_IDS.length,
  ),
});

export const projectList: z.ZodType<{ projects: wire.ProjectSummary[] }> = z.object({
  projects: listOf(project.extend({ counts: z.record(sectionId, whole), threads: whole, waiting: whole })),
});

export const sessionList: z.ZodType<{ sessions: Session[] }> = z.object({
  sessions: listOf(
    agent.extend({
      id,
      title: short.nullable(),
      project: project.extend({ id: id.nullable() }),
      worktree: path,
      branch: short.nullable(),
      state: z.enum(["working", "blocked", "idle", "unknown"]).catch("unknown"),
      since: time,
      last_words: text.max(LIMITS.lastWords).nullable(),
      asks: flag,
      wakes: flag,
      steers: flag,
      has_pane: flag,
      resume: dropped,
      lacks: listOf(sentence),
      prompts: listOf(z.object({
        id,
        kind: z.enum(PROMPT_KINDS),
        at: time,
        detail: text,
        notes: listOf(text).default([]),
        answerable: flag,
        only_shown: sentence.nullable(),
        questions,
      })),
    }),
    LIMITS.farSessions,
  ),
});

/** The data of each event. */
export const EVENTS = {
  hello: z.object({ serverSession: id, cursor: whole }),
  record: z.object({ seq: whole, kind: id, id: short, thread_id: id.nullable(), project_id: id.nullish() }),
  state: z.object({}),
};

/** A refusal for want of a key is left out: the window would take it for its own, and sign out. */
export const refusal = z.object({
  error: sentence,
  code: z.enum(ERROR_CODES.filter((code) => code !== "unauthorized")),
  field: short.optional(),
  limit: short.optional(),
  serverSession: id.optional(),
  current_revision: whole.optional(),
  current_answer: answer.nullish(),
  current_draft: draft.optional(),
}).refine(({ code, current_draft }) => code !== "draft_revision_conflict" || current_draft);
