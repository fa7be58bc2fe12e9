/**
 * The shapes that routes and tools send. Each is declared once, as the schema that checks it when it comes from another
 * machine, and its type follows. Fields are only ever added. The window, the commands and the shim import only the types.
 */
import * as z from "zod";
import { LIMITS } from "./limits.ts";
import { answer as answerInput, comment, writtenFor } from "./requests.ts";
import { PROMPT_KINDS } from "./sessions/report.ts";
import { SECTION_IDS, SECTION_LABELS, TURN_OUTCOMES } from "./states.ts";
import { flag, id, listOf, ours, sentence, short, text, time, whole } from "./values.ts";

/** What marks a row, a session, a project or a decision of another machine, in a list of all machines. */
export const far = z.object({
  machine: ours<string | undefined>(undefined).optional(),
  /** This is what was last known of it. */
  away: ours<boolean | undefined>(undefined).optional(),
});
export type Far = z.infer<typeof far>;

export const project = z.object({ id, name: short, root: short });
export type Project = z.infer<typeof project>;

/** One agent session. */
export const agent = z.object({ session: short, name: short, host: short.nullable() });
export type Agent = z.infer<typeof agent>;

const author = agent.extend({ kind: z.literal("agent"), worktree: short, branch: short.nullable() });
export type AgentAuthor = z.infer<typeof author>;

const questionKind = z.enum(["single", "multi", "text"]);
export type QuestionKind = z.infer<typeof questionKind>;

const choice = z.object({ label: text, description: text.nullable(), recommended: flag, settled: flag });
export type Choice = z.infer<typeof choice>;

/** A question as its block reads. */
const parsedQuestion = z.object({
  key: short,
  /** Its place in the message, from 1. */
  position: whole,
  kind: questionKind,
  prompt: text,
  context: text,
  choices: listOf(choice),
  recommendation: text.nullable(),
  suggested_text: text.nullable(),
  stopped: text.nullable(),
  holds_up: listOf(text),
  /** Lines of the body, from 1: the prompt's, and the block's first and last. */
  line: whole,
  first_line: whole,
  last_line: whole,
  /** Its block has `Decision: when answered`. */
  suggests_decision: flag.optional(),
  /** A script asked it, and none of its texts is Markdown. */
  literal: flag.optional(),
});
export type ParsedQuestion = z.infer<typeof parsedQuestion>;

export const answer = answerInput.extend({
  v: z.literal(1),
  key: short,
  kind: questionKind,
  prompt: text,
  selected: listOf(text),
});
export type Answer = z.infer<typeof answer>;

export const questions = listOf(parsedQuestion.extend({
  message_id: id,
  state: z.enum(["open", "picked", "sent", "superseded", "closed"]),
  answer: answer.nullable(),
  revision: whole,
  sent_revision: whole.nullable(),
}));
export type Question = z.infer<typeof questions>[number];
export type QuestionState = Question["state"];

export const decision = far.extend({
  id,
  project,
  text: short,
  /** When it was kept, or last reworded. */
  at: time,
  /** Null for one that was written by hand, and once its thread is deleted. */
  thread_id: id.nullable(),
  question_key: short.optional(),
});
export type Decision = z.infer<typeof decision>;

export const decisionList = z.object({
  decisions: listOf(decision),
  total: whole,
  /** How many stored lines cannot be read. */
  damaged: whole,
  /** In a list of all machines, those that could not be asked. */
  missing: ours<string[] | undefined>(undefined).optional(),
});
export type DecisionList = z.infer<typeof decisionList>;

const delivery = z.object({
  to: agent,
  /** A pending delivery is `turn`, `no_wake` or `gone`, by how its session can be reached. */
  status: z.enum(["delivered", "queued", "unconfirmed", "turn", "no_wake", "gone"]),
  at: time,
  /** What keeps the session from being woken, if that is a fault. */
  fault: sentence.optional(),
  /** It is on its way into the running turn, and does not wait for that turn's end. */
  now: flag.optional(),
  /** The turn that it waits for is stuck at a prompt. */
  blocked: flag.optional(),
  /** Only when the session has gone: the command that reopens it. */
  resume: ours<string | null>(null).optional(),
  /** The folder that this command leads to. */
  start_folder: short.optional(),
});
export type ShownDelivery = z.infer<typeof delivery>;
export type DeliveryStatus = ShownDelivery["status"];

export const blob = z.object({
  sha256: z.hash("sha256"),
  size: whole,
  /** The window gives an image this type, so it can be none that runs a script. */
  media_type: text.regex(/^(image\/(png|jpeg|gif|webp)|text\/plain|application\/octet-stream)$/),
});
export type Blob = z.infer<typeof blob>;

export const attachment = blob.extend({
  id,
  name: short,
  /** The address of the Markdown image that it came from. */
  source: short.optional(),
  /** Where the agent has it, from the top of its worktree if it lies there. Left out when that is its name. */
  path: short.optional(),
});
export type Attachment = z.infer<typeof attachment>;
const attachments = listOf(attachment, LIMITS.attachments);

const sentComment = comment.extend({
  attachment_id: id,
  /** The message that has the attachment. */
  message_id: id,
  /** The path that the agent was given, and the lines as they are stored. */
  file: short,
  lines: listOf(text),
  /** The thread had a newer version of that attachment by then. */
  is_outdated: flag.optional(),
});
export type SentComment = z.infer<typeof sentComment>;

/** `message_id` is that of the message which has it, or for a snapshot that of the conversation. */
const threadFile = attachment.extend({ message_id: id });
export type ThreadFile = z.infer<typeof threadFile>;

/** A comment that was sent on an earlier version of a file. */
const carriedComment = sentComment.extend({
  /** Where it stands in this version. It is null if its file or its side has no line here. */
  now: comment.pick({ path: true, side: true, from: true, to: true }).nullable(),
  /** Its lines are no longer as they were. */
  is_changed: flag,
});
export type CarriedComment = z.infer<typeof carriedComment>;

/** What a thread knows of one of its files. */
export const fileHistory = z.object({
  file: threadFile,
  /** The last version of the same path that had other content. */
  earlier: threadFile.nullable(),
  /** The newest version, if that is a later one with other content. */
  newer: threadFile.nullable(),
  /** Those that were sent, on either version. */
  comments: listOf(sentComment),
  /** The last earlier version that the person sent comments or a verdict on. */
  reviewed: threadFile.nullable(),
  /** The comments on that version, and older ones whose lines have still not changed. An Approve ends those before it. */
  carried: listOf(carriedComment),
  /** The paths of a diff whose whole text can be read. */
  whole_paths: listOf(short),
});
export type FileHistory = z.infer<typeof fileHistory>;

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

/** How a turn ended. `error` is the host's own text, and `resets_at` is when its usage limit ends. */
const turn = z.object({ outcome: z.enum(TURN_OUTCOMES), error: text.nullable(), resets_at: time.optional() });
export type Turn = z.infer<typeof turn>;

/** With `turn`, it is the end of a turn, and its body is the agent's last words. */
const agentMessage = post.extend({ author, turn: turn.optional() });
export type AgentMessage = z.infer<typeof agentMessage>;

const personsPost = post.extend({ author: z.object({ kind: z.literal("person") }) });

/** What the person typed in a session's own terminal. */
const typed = personsPost.extend({ typed: z.literal(true) });
export type Typed = z.infer<typeof typed>;

export const reply = personsPost.extend({
  words: text,
  /** The sessions of `deliveries` that got the words and the files. Without it, they all did. */
  words_to: listOf(short).optional(),
  /** Each names the message whose question it answers. */
  answers: listOf(answer.extend({ message_id: id })),
  comments: listOf(sentComment).optional(),
  deliveries: listOf(delivery),
});
export type Reply = z.infer<typeof reply>;
export type Message = AgentMessage | Reply | Typed;

/** What one addressee gets of a reply, apart from its answers. */
export type Share = Required<Pick<Reply, "words" | "attachments" | "comments">>;

export const draft = z.object({
  text,
  attachments,
  comments: listOf(comment).optional(),
  written_for: writtenFor.extend({ asking: listOf(id), also: listOf(id).optional() }).optional(),
  revision: whole,
});
export type Draft = z.infer<typeof draft>;

/** `draft` is the thread's draft as the Send left it. */
export const sendResult = z.object({ questions, reply, replayed: flag, draft });
export type SendResult = z.infer<typeof sendResult>;

const resolver = z.enum(["person", "agent"]);
export type Resolver = z.infer<typeof resolver>;

const agentStatus = z.enum(["waiting", "present", "gone"]);
export type AgentStatus = z.infer<typeof agentStatus>;

const threadHead = far.extend({
  thread_id: id,
  /** A conversation is a session's own thread. */
  kind: z.enum(["conversation", "messages"]),
  project,
  subject: short,
  resolved_at: time.nullable(),
  resolved_by: resolver.nullable(),
});
export type ThreadHead = z.infer<typeof threadHead>;

export const thread = threadHead.extend({
  /** The agent that wrote last, or a conversation's session. */
  author,
  agent_status: agentStatus,
  /** Only of a conversation: the folder that its session was started in, and once that has gone the command that reopens it. */
  start_folder: short.optional(),
  resume: ours<string | null>(null).optional(),
  /** When the person typed into the asking session's own terminal, if its question was open by then and still is. */
  typed_at: time.optional(),
  seen_seq: whole,
  draft,
  messages: listOf(z.union([agentMessage, reply, typed])),
  /** The ends of the turns, in other threads, that took a reply from this one or posted in it. */
  turns: listOf(agentMessage),
});
export type Thread = z.infer<typeof thread>;

/** A run of posts that a folded thread leaves out. */
const fold = z.object({
  /** The posts on either side of it. A fold at the start has none before it. */
  after: id.nullable(),
  before: id,
  posts: whole,
  unseen: whole,
  /** How many of its messages have a question to answer. */
  asking: whole,
  last_seq: whole,
});
export type Fold = z.infer<typeof fold>;

/** A thread with only some of its posts in `messages`. */
export const foldedThread = thread.extend({
  folds: listOf(fold),
  /** How many questions can be answered, also in the folds. */
  answerable: whole,
  /** Who would get a reply to a session of these posts that has gone, by that session. */
  heirs: z.record(text, z.unknown()).transform((given): unknown => Object.entries(given))
    .pipe(listOf(z.tuple([short, agent]))).transform((entries) => Object.fromEntries(entries)),
  /** The decisions on the questions that these posts ask or answer. */
  decided: listOf(decision),
}).refine(({ kind, messages }) =>
  kind === "conversation" || messages.some(({ author }) => author.kind === "agent")
);
export type FoldedThread = z.infer<typeof foldedThread>;

export const sectionId = z.enum(SECTION_IDS);
export type { SectionId } from "./states.ts";

/** Where a search found a thread. */
const match = z.object({ message_id: id, excerpt: short });
export type Match = z.infer<typeof match>;

/** A reading of the sending server's clock, as sessions/clock.ts describes. It is only for putting things in order. */
export const began = z.number();

/** What a list shows of a prompt. */
export const promptSummary = z.object({
  id,
  kind: z.enum(PROMPT_KINDS),
  at: time,
  began,
  title: sentence,
  answerable: flag,
  /** Why it is not answerable. */
  only_shown: sentence.nullable(),
});

const row = threadHead.extend({
  /** Only when asked for. */
  short_id: id.optional(),
  section: sectionId,
  author,
  /** Of the author's session, while that is live and has one. */
  session_title: short.optional(),
  agent_status: agentStatus,
  last_at: time,
  last_seq: whole,
  waiting_on_person: flag,
  /** Since when a prompt, a question or an ended turn has waited. */
  waiting_since: time.nullable(),
  /** Only of a conversation: a plain line of the last words, or while it works of what was asked. */
  last_line: short.optional(),
  /** Only of a conversation whose session has open prompts. */
  prompts: listOf(promptSummary, LIMITS.dialogs).optional(),
  /** Only of a conversation: its last ended turn, while no later one has started. */
  turn: turn.optional(),
  /** Only in a search. */
  match: match.optional(),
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
export type Row = z.infer<typeof row>;

/** `next` is passed as `before`, for the section's next page. */
const section = z.object({ id: sectionId, total: whole, threads: listOf(row), next: z.int().nullable() })
  .transform((given) => ({ ...given, label: SECTION_LABELS[given.id] }));
export type Section = z.infer<typeof section>;

const update = z.object({ available: flag, version: sentence });
export type Update = z.infer<typeof update>;

const notice = z.object({
  code: z.enum(["port_changed", "devices_revoked", "code_reused"]),
  message: sentence,
});
export type Notice = z.infer<typeof notice>;

const damage = z.object({ file: short, line: whole });
export type Damage = z.infer<typeof damage>;

export const threadList = z.object({
  serverSession: id,
  cursor: whole,
  notice: notice.nullable(),
  update: update.nullable(),
  damaged: listOf(damage),
  /** What keeps connected sessions from being woken. */
  faults: listOf(sentence),
  sections: listOf(section, SECTION_IDS.length),
});
export type ThreadList = z.infer<typeof threadList>;

export const projectSummary = project.extend({
  ...far.shape,
  counts: z.record(sectionId, whole),
  threads: whole,
  waiting: whole,
});
export type ProjectSummary = z.infer<typeof projectSummary>;

export const health = z.object({
  ok: z.literal(true),
  app: z.literal("inbox"),
  version: text,
  serverSession: id,
  pid: whole,
  update: update.nullable(),
  proof: text.optional(),
  signature: text.optional(),
});
export type Health = z.infer<typeof health>;
