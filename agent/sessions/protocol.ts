/** What a host's side tells its shim of a session. Only a shim that has an adapter loads these schemas. */
import * as z from "zod/mini";
import type { MethodsOf } from "../../core/rpc/checked.ts";
import { CONTROLS, dialog, HOST_OUTCOMES, name, optional, path } from "../../core/sessions/report.ts";

/** Texts have no limits here, because the shim shortens them to what the server takes. */
const text = z.string();
const session = name.check(z.minLength(1));

/**
 * `start`: this process opened the session. `busy` and `idle`: whether a wake has to wait. `end`: this process left it, which
 * cuts off a running turn. `quit`: the person left it themselves, so its ended turn stops waiting.
 */
const event = z.enum(["start", "busy", "idle", "end", "quit"]);
export type SessionEvent = z.infer<typeof event>;

const amount = optional(z.number());

/** What is left out stays as it was. */
const usage = z.object({
  model: optional(text),
  /** Null when the host no longer knows, as after a compaction. */
  contextTokens: z.optional(z.nullable(z.number())),
  contextLimit: amount,
  costUsd: amount,
  /** `name` reads well before the word "limit", and `resetsAt` is an ISO time. */
  limits: optional(z.array(z.object({ name: text, usedPercent: z.number(), resetsAt: optional(text) }))),
});
export type UsageNews = z.infer<typeof usage>;

/** What is left out stays as it was. */
const about = z.object({
  /** The folder that it works in. A new one moves the session to that folder's project, worktree and branch. The first is where it was started. */
  cwd: optional(path),
  title: optional(text),
  /** A person's terminal is on it, and its host keeps a record of it. Without this, none of its turns is stored. */
  attended: optional(z.boolean()),
  /** A put with `now` goes into its running turn. */
  steers: optional(z.boolean()),
  /** The controls of its host's descriptor that this session does not have. */
  without: optional(z.array(z.enum(CONTROLS))),
  /** The values of TMUX and TMUX_PANE in its terminal. */
  tmux: optional(z.object({ server: text, pane: text })),
  /** A sentence on an ability that this version of the host lacks. Each adds to those before. */
  lacks: optional(text),
});
export type About = z.infer<typeof about>;

/** The host's own id of a turn or a message, which is the same in every process. Starts and ends count apart. */
const turnId = name.check(z.minLength(1));

const turnStart = z.object({
  id: turnId,
  /** What the person typed in the terminal, whole. What they type into a running turn is another start. */
  typed: optional(text),
  /** An earlier shim was told of it, so the person is not typing just now. */
  isRepeat: optional(z.boolean()),
});
export type TurnStart = z.infer<typeof turnStart>;

const turnEnd = z.object({
  id: turnId,
  outcome: z.enum(HOST_OUTCOMES),
  /** The agent's last words, whole. */
  words: text,
  /** The host's own text. */
  error: optional(text),
  /** When its usage limit ends, as an ISO time. */
  resetsAt: optional(text),
  /** The host still has background work, and another end will follow. */
  continues: optional(z.boolean()),
});
export type TurnEnd = z.infer<typeof turnEnd>;

/** A step begins or changes. What is left out stays as it was, so the end of a tool call needs only `output` and `state`. */
const step = z.object({
  id: turnId,
  /** Without a title, it is what the agent said between two tool calls, and `output` has the words. */
  title: optional(text),
  input: optional(text),
  output: optional(text),
  state: z.enum(["running", "done", "failed"]),
});
export type StepNews = z.infer<typeof step>;

/** The notifications that an adapter sends its shim. */
export const ADAPTER_NEWS = {
  "session/event": z.object({ session, event }),
  "session/about": z.extend(about, { session }),
  "session/usage": z.extend(usage, { session }),
  "turn/start": z.extend(turnStart, { session }),
  "turn/end": z.extend(turnEnd, { session }),
  "turn/step": z.extend(step, { session }),
  /** `key` names this one opening of the dialog, and is never used again. */
  "dialog/open": z.extend(dialog, { session, key: text }),
  "dialog/close": z.object({ key: text }),
};
export type AdapterNews = MethodsOf<typeof ADAPTER_NEWS>;
export type DialogOpened = AdapterNews["dialog/open"][0];
