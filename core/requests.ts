/** What the routes take. Each type is inferred from the schema that checks it. */
import * as z from "zod";
import { LIMITS } from "./limits.ts";
import { BASES } from "./review/bases.ts";

/** A subject, a name, an id, a key or a search. */
export const name = z.string().max(LIMITS.name);
export const path = z.string().max(LIMITS.path);

/** An uploaded blob as a message, a draft or a reply names it. */
const upload = z.object({ sha256: name, name, source: path.optional(), path: path.optional() });
export const uploads = z.array(upload).optional();
export type Upload = z.infer<typeof upload>;

/** On lines of an attached text, or of one file in an attached diff. */
export const comment = z.object({
  sha256: name,
  /** Which attachment, where several have that content. By default the newest. */
  attachment_id: name.optional(),
  path: path.optional(),
  side: z.enum(["old", "new"]).optional(),
  from: z.int().min(1),
  to: z.int().min(1),
  text: z.string(),
});
export type Comment = z.infer<typeof comment>;
const comments = z.array(comment.refine(({ text }) => text.trim(), "A comment needs a text."))
  .max(LIMITS.comments).optional();

/** What the person chose or wrote for one question. */
export const answer = z.object({
  selected: z.array(z.string()).max(LIMITS.choices).optional(),
  other: z.string().optional(),
  text: z.string().optional(),
  note: z.string().optional(),
  skipped: z.boolean().optional(),
  /** Keeps the answer as a decision, and with `replaces` erases that earlier one on the same question. */
  remember: z.boolean().optional(),
  replaces: name.optional(),
});
export type AnswerInput = z.infer<typeof answer>;

export const scriptQuestion = z.object({
  prompt: z.string(),
  context: z.string(),
  choices: z.array(z.string()),
});
export type ScriptQuestion = z.infer<typeof scriptQuestion>;

const question = z.object({ key: name, revision: z.int() });

const pick = question.extend({ answer: answer.nullable() });
export type PickRequest = z.infer<typeof pick>;
export const picksRequest = z.object({ questions: z.array(pick).min(1).max(LIMITS.questions) });

const sendEntry = question.extend({ answer: answer.optional(), message_id: name.optional() });
export type SendEntry = z.infer<typeof sendEntry>;

export const sendRequest = z.object({
  idempotency_key: name.min(1),
  words: z.string().optional(),
  questions: z.array(sendEntry).optional(),
  attachments: uploads,
  comments,
  /** The saved draft that this Send uses up. */
  draft_revision: z.int().optional(),
  /** Further messages whose authors get the words. */
  also_to: z.array(name).optional(),
  /**
   * The posts whose readers alone get the words and the files, in place of the post replied to and `also_to`. With it, a
   * comment goes only to the author of the message that it is on.
   */
  words_to: z.array(name).optional(),
  /** Decisions of the thread's project, which are deleted if the reply is stored. */
  forgets: z.array(name).optional(),
  /** The newest post that the sender knew of. The Send is refused if the thread has a newer one. */
  known_seq: z.int().optional(),
  /** Into the running turn, where the host can. */
  now: z.boolean().optional(),
});
export type SendRequest = z.infer<typeof sendRequest>;

/** `known_since` is the `since` of the session in the turn that is meant. The request is refused if the session has gone on. */
export const turnRequest = z.object({ known_since: name.optional() });

export const writeFirstRequest = sendRequest.pick({
  idempotency_key: true,
  words: true,
  attachments: true,
  now: true,
}).extend(turnRequest.shape);
export type WriteFirstRequest = z.infer<typeof writeFirstRequest>;

/** `folder` is one that Inbox knows. `worktree` names the branch of a new git worktree of it. */
export const startRequest = sendRequest.pick({ idempotency_key: true, attachments: true }).extend({
  host: name,
  folder: path,
  words: z.string(),
  worktree: name.optional(),
});
export type StartRequest = z.infer<typeof startRequest>;

/** `name` is one of the session's commands, without its slash. */
export const commandRequest = z.object({ name, arguments: z.string().max(LIMITS.textBytes).optional() });

export const changesRequest = z.object({ base: z.enum(BASES).default("branch") });

export const resendRequest = z.object({ now: z.boolean().optional(), to: name.optional() });
export type ResendRequest = z.infer<typeof resendRequest>;

export const promptAnswerRequest = z.object({
  questions: z.array(z.object({ key: name, answer })).max(LIMITS.questions),
  /** The prompt's deadline, as its route gave it. An answer that arrives later is not used. */
  expires: z.int().optional(),
});
export type PromptAnswerRequest = z.infer<typeof promptAnswerRequest>;

/** What a draft was begun for: the post that it replies to, and the messages that had a question to answer. */
export const writtenFor = z.object({
  post: name,
  asking: z.array(name).max(LIMITS.questions),
  /** Further posts whose readers the draft is addressed to. */
  also: z.array(name).max(LIMITS.questions).optional(),
});
export type WrittenFor = z.infer<typeof writtenFor>;

export const draftRequest = z.object({
  revision: z.int(),
  text: z.string(),
  attachments: uploads,
  comments,
  written_for: writtenFor.optional(),
});
export type DraftRequest = z.infer<typeof draftRequest>;

export const settings = z.object({
  desktop_notifications: z.boolean(),
  finished_turn_notifications: z.boolean(),
});
export type Settings = z.infer<typeof settings>;
export const settingsRequest = settings.partial().refine(
  (given) => Object.keys(given).length,
  "Name a setting.",
);

export const resolveRequest = z.object({
  resolved: z.boolean().default(true),
  /** The newest message that the person knew of. The resolve is refused if the thread has a newer one. */
  known_seq: z.int().optional(),
});
