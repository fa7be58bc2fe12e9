/**
 * What the process beside an agent says of a live session, and is asked about it. None of it is stored but a conversation's facts and turns. These schemas
 * use zod/mini, since a shim checks its adapter's dialogs too. Adapters import only the types.
 */
import * as z from "zod/mini";
import type { Schema } from "../input.ts";
import { LIMITS } from "../limits.ts";
import type { Base } from "../review/bases.ts";

/** Adapters pass on their hosts' values, and many a host has `null` for what it leaves out. */
export function optional<T>(schema: Schema<T>): z.ZodMiniOptional<z.ZodMiniType<T | undefined>> {
  return z.optional(z.pipe(z.nullable(schema), z.transform((given) => given ?? undefined)));
}

const text = z.string();
export const name = text.check(z.maxLength(LIMITS.name));
export const path = text.check(z.maxLength(LIMITS.path));

export const PROMPT_KINDS = ["question", "permission", "plan"] as const;
export type PromptKind = (typeof PROMPT_KINDS)[number];

/** The ways of running a session from Inbox. They are the names in a session's `can`. */
export const CONTROLS = ["interrupt", "steps", "commands", "allow_session"] as const;
export type Control = (typeof CONTROLS)[number];

/** How a host can say that a turn ended. */
export const HOST_OUTCOMES = ["finished", "failed", "interrupted"] as const;

const choice = z.object({ label: text, description: optional(text) });

const question = z.object({
  prompt: text,
  /** With none, it is answered in text. */
  choices: z.array(choice),
  multi: optional(z.boolean()),
});
export type DialogQuestion = z.infer<typeof question>;

/** One of a host's own dialogs. All its text is shown as it is, also a plan's Markdown. within_limits.ts bounds its size. */
export const dialog = z.object({
  kind: z.enum(PROMPT_KINDS),
  /** One line that says what a permission or a plan asks, such as "Run this command?". */
  title: optional(text),
  /** The whole command, edit or plan. */
  detail: optional(text),
  /**
   * What else the person has to know before they allow it, a sentence or a field each: reasons, warnings, the folder and any
   * widening of rights. They are drawn apart from `detail`, so that no command can imitate or bury one.
   */
  notes: optional(z.array(text)),
  /** The ways to allow it that follow Allow and Deny. Each one's `description` is all that it does beyond an Allow. */
  otherAllows: optional(z.array(choice)),
  /** Only of the kind `question`. */
  questions: optional(z.array(question)),
  /** Why it can only be answered in the terminal, as a sentence. */
  onlyShown: optional(text),
});
export type Dialog = z.infer<typeof dialog>;

/** How a report names a dialog. The server fetches the rest once, by the id. */
const openDialog = z.object({
  /** It is random, so that an answer fits this one opening of the dialog and no other. */
  id: name,
  at: z.iso.datetime(),
  began: z.number(),
  kind: z.enum(PROMPT_KINDS),
  onlyShown: z.optional(name),
});
export type OpenDialog = z.infer<typeof openDialog>;

/** What a conversation keeps of its session. */
export const sessionFacts = z.object({
  session: name,
  host: z.nullable(name),
  name,
  title: z.nullable(name),
  root: path,
  worktree: path,
  branch: z.nullable(path),
  startFolder: path,
});
export type SessionFacts = z.infer<typeof sessionFacts>;

/** What its host tells of what a session has used. */
export const usage = z.object({
  model: z.nullable(name),
  context_tokens: z.nullable(z.number()),
  context_limit: z.nullable(z.number()),
  cost_usd: z.nullable(z.number()),
  limits: z.array(z.object({ name, used_percent: z.number(), resets_at: z.nullable(z.iso.datetime()) }))
    .check(z.maxLength(LIMITS.usageLimits)),
});
export type Usage = z.infer<typeof usage>;

/** One thing that an agent did in a turn: it called a tool, or said something. */
export const step = z.object({
  id: name,
  at: z.iso.datetime(),
  kind: z.enum(["text", "tool"]),
  title: name,
  /** The start of its input and the end of its output. */
  detail: text.check(z.maxLength(3 * LIMITS.stepText)),
  state: z.enum(["running", "done", "failed"]),
});
export type Step = z.infer<typeof step>;

/** The steps that have come or changed since a cursor. With `fresh` they are all that the turn has. */
export const stepChanges = z.object({
  steps: z.array(step).check(z.maxLength(LIMITS.steps)),
  cursor: name,
  fresh: z.boolean(),
  /** How many of the turn's first steps are no longer kept. */
  left_out: z.int(),
});
export type StepChanges = z.infer<typeof stepChanges>;

/** One of a host's own commands, named without its slash. */
const command = z.object({ name, description: name });
export type SessionCommand = z.infer<typeof command>;
export const commandList = z.object({ commands: z.array(command).check(z.maxLength(LIMITS.commands)) });

export const sessionReport = z.extend(sessionFacts, {
  /** Where it works now. */
  folder: path,
  /** Its turns are stored. */
  attended: z.boolean(),
  /** A turn has started in this process, and has not ended. */
  inTurn: z.boolean(),
  /** A session with a dialog is blocked, whatever this says. */
  state: z.enum(["working", "idle", "unknown"]),
  since: z.iso.datetime(),
  /** The same moment by the clock that clock.ts describes. */
  began: z.number(),
  /** The end of the text of its last turn. */
  lastWords: z.nullable(text.check(z.maxLength(LIMITS.lastWords))),
  /** The host's id for the end of that turn. */
  lastEndId: z.nullable(name),
  /** When the person last typed into it. */
  typedAt: z.nullable(z.iso.datetime()),
  /** A reply can go into its running turn. */
  steers: z.boolean(),
  /** When the turn began that Stop would end. Background work after a turn's end is no such turn. */
  turnSince: z.nullable(z.iso.datetime()),
  can: z.array(z.enum(CONTROLS)),
  isWatchOnly: z.boolean(),
  usage,
  /** What it is doing, and since when. */
  step: z.nullable(z.object({ title: name, at: z.iso.datetime() })),
  /** It changes whenever a step does. */
  stepsCursor: name,
  /** It is in a known tmux pane. */
  hasPane: z.boolean(),
  /** The id of the terminal in which Inbox started its host. */
  terminal: z.optional(name),
  /** What this version of the host cannot do, a sentence for each. */
  lacks: z.array(name).check(z.maxLength(LIMITS.lacks)),
  dialogs: z.array(openDialog).check(z.maxLength(LIMITS.dialogs)),
});
export type SessionReport = z.infer<typeof sessionReport>;

export interface QuestionAnswer {
  selected: string[];
  typed?: string;
  note?: string;
}

/**
 * For a permission or a plan, or for a question with one entry for each of its questions. `otherAllow` is the label of the one
 * of the dialog's `otherAllows` that the person chose.
 */
export type DialogAnswer =
  | { allow: boolean; reason: string; otherAllow?: string }
  | { answers: QuestionAnswer[] };

/** What became of an answer: the host said that it took it, the host did not say, or the dialog had closed. */
export type AnswerOutcome = "taken" | "unconfirmed" | "gone";

/** `sha256` is that of the diff, which the shim has had stored. It is null if nothing differs. */
export const treeChanges = z.object({ sha256: z.nullable(name), warnings: z.array(text) });
export type TreeChanges = z.infer<typeof treeChanges>;

/** The methods that the server calls on a shim. After `expires`, in milliseconds since 1970, the person has been told that it failed. */
export interface ShimMethods {
  /** Null once it has closed. */
  dialog: [{ id: string }, Dialog | null];
  answer: [{ id: string; answer: DialogAnswer; expires: number }, AnswerOutcome | "not_answerable"];
  steps: [{ session: string; after?: string }, StepChanges];
  /** False if that turn is over. */
  interrupt: [{ session: string; knownSince?: string; expires: number }, boolean];
  commands: [{ session: string }, { commands: SessionCommand[] }];
  command: [{ session: string; name: string; arguments: string; expires: number }, void];
  /** Compares its working tree with that base. `reviewed` is the commit that a reviewed diff started from. */
  changes: [{ session: string; base: Base; reviewed?: string }, TreeChanges];
  /** Brings the session's tmux pane to the front. */
  jump: [{ session: string }, void];
}
