/** Live sessions and their prompts, as the routes send them. Fields are only ever added. */
import * as z from "zod";
import { LIMITS } from "../limits.ts";
import { flag, id, listOf, ours, sentence, short, text, time } from "../values.ts";
import { agent, far, project, questions } from "../wire.ts";
import { PROMPT_KINDS } from "./report.ts";

const prompt = z.object({
  id,
  kind: z.enum(PROMPT_KINDS),
  at: time,
  detail: text,
  /** What else its terminal says, or Allow would do: reasons, warnings, the folder and any widening of rights. */
  notes: listOf(text),
  answerable: flag,
  /** Why it is not answerable. */
  only_shown: sentence.nullable(),
  questions,
});
export type Prompt = z.infer<typeof prompt>;

/** Its `session` is the host's own id for it. */
export const session = agent.extend({
  ...far.shape,
  id,
  title: short.nullable(),
  /** It has an id once it has a thread. */
  project: project.extend({ id: id.nullable() }),
  worktree: short,
  branch: short.nullable(),
  state: z.enum(["working", "blocked", "idle", "unknown"]),
  since: time,
  last_words: text.max(LIMITS.lastWords).nullable(),
  /** Its last words end in a question, and the person has not replied, typed there or dismissed it. */
  asks: flag,
  wakes: flag,
  /** "Send now" reaches its running turn. */
  steers: flag,
  has_pane: flag,
  /** The command that reopens it once it has closed. */
  resume: ours<string | null>(null),
  lacks: listOf(sentence),
  prompts: listOf(prompt),
});
export type Session = z.infer<typeof session>;
