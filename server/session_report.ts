import * as z from "zod";
import { LIMITS } from "../core/limits.ts";
import { name, path } from "../core/requests.ts";
import { type Dialog, PROMPT_KINDS, type SessionReport } from "../core/sessions/report.ts";

const text = z.string().max(LIMITS.textBytes);
const time = z.iso.datetime();

const question = z.object({
  prompt: text,
  choices: z.array(
    z.object({ label: text, description: text.nullish().transform((given) => given ?? undefined) }),
  ).max(LIMITS.choices),
  multi: z.boolean().optional(),
});

export const dialog: z.ZodType<Dialog> = z.object({
  kind: z.enum(PROMPT_KINDS),
  title: text.optional(),
  detail: text.optional(),
  notes: z.array(text).optional(),
  questions: z.array(question).max(LIMITS.questions).optional(),
});

const openDialog = z.object({
  id: name,
  at: time,
  began: z.number(),
  kind: z.enum(PROMPT_KINDS),
  onlyShown: name.optional(),
});

export const sessionReport: z.ZodType<SessionReport> = z.object({
  session: name,
  host: name.nullable(),
  name,
  title: name.nullable(),
  root: path,
  worktree: path,
  branch: path.nullable(),
  state: z.enum(["working", "idle", "unknown"]),
  since: time,
  began: z.number(),
  lastWords: z.string().max(LIMITS.lastWords).nullable(),
  typedAt: time.nullable(),
  typedSince: z.boolean(),
  steers: z.boolean(),
  hasPane: z.boolean(),
  lacks: z.array(name).max(LIMITS.lacks),
  dialogs: z.array(openDialog).max(LIMITS.dialogs),
});
