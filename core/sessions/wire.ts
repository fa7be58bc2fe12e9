/** Live sessions and their prompts, as the routes send them. Fields are only ever added. */
import * as z from "zod";
import { LIMITS } from "../limits.ts";
import { flag, id, listOf, ours, sentence, short, text, time, whole } from "../values.ts";
import { CONTROLS, usage } from "./report.ts";
import { agent, began, far, project, promptSummary, questions } from "../wire.ts";

export type PromptSummary = z.infer<typeof promptSummary>;

/** The rest of a prompt. It can be large, and never changes. */
export const promptCard = z.object({
  detail: text,
  /** What else its terminal says, or Allow would do: reasons, warnings, the folder and any widening of rights. */
  notes: listOf(text),
  questions,
});
export type PromptCard = z.infer<typeof promptCard>;
export type Prompt = PromptSummary & PromptCard;

/** Its size is bounded, whatever its prompts hold. Its `session` is the host's own id for it. */
const sessionSummary = agent.extend({
  ...far.shape,
  id,
  title: short.nullable(),
  /** The id of its conversation, which works before anything is stored. */
  conversation_id: id,
  /** The same, once the conversation is stored. */
  thread_id: id.nullable(),
  /** The subject of its conversation. */
  subject: short,
  /** Where it works now, and where it was started. */
  folder: short,
  start_folder: short,
  project: project.omit({ id: true }),
  worktree: short,
  branch: short.nullable(),
  state: z.enum(["working", "blocked", "idle", "unknown"]),
  since: time,
  began,
  last_words: text.max(LIMITS.lastWords).nullable(),
  /** Its ended turn waits on the person. */
  asks: flag,
  wakes: flag,
  /** "Send now" reaches its running turn. */
  steers: flag,
  has_pane: flag,
  can: listOf(z.enum(CONTROLS), CONTROLS.length),
  /** Its host is connected with --watch-only. */
  watch_only: flag,
  /** When the turn began that Stop would end. Unlike `since`, a prompt does not change it. */
  turn_since: time.nullable(),
  usage,
  /** What it is doing, and since when. */
  step: sentence.nullable(),
  step_since: time.nullable(),
  /** It changes whenever one of its steps does. */
  steps_cursor: short,
  /** The command that reopens it once it has closed. */
  resume: ours<string | null>(null),
  lacks: listOf(sentence, LIMITS.lacks),
  prompts: listOf(promptSummary, LIMITS.dialogs),
});
export type SessionSummary = z.infer<typeof sessionSummary>;

export const session = sessionSummary.extend({
  /** Its id is null only for a far session whose project is not listed. */
  project: project.extend({ id: id.nullable() }),
  prompts: listOf(promptSummary.extend(promptCard.shape)),
});
export type Session = z.infer<typeof session>;

/** One page of the sessions that have changed since a cursor. */
export const sessionChanges = z.object({
  /** What to pass as `after` next time. */
  cursor: id,
  /** The cursor was missing or has lapsed, so the whole list starts here. A session that none of its pages has is gone. */
  fresh: flag,
  /** Another page follows. */
  more: flag,
  /** How many sessions there are in all. */
  total: whole,
  /** When this was sent, by the clock of `began`. */
  clock: z.number(),
  sessions: listOf(sessionSummary, LIMITS.sessionChanges),
  gone: listOf(far.extend({ id }), LIMITS.sessionChanges),
});
export type SessionChanges = z.infer<typeof sessionChanges>;
