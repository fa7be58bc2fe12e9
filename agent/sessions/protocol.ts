/** What a host's side tells its shim of a session. Only a shim that has an adapter loads these schemas. */
import * as z from "zod/mini";
import type { MethodsOf } from "../../core/rpc/checked.ts";
import { dialog, name, optional, path } from "../../core/sessions/report.ts";

/** Texts have no limits here, because the shim shortens them to what the server takes. */
const text = z.string();
const session = name.check(z.minLength(1));

/**
 * `start`: this process opened the session. `input`: the person typed into it. `busy` and `idle`: a turn began or ended.
 * `end`: this process left it.
 */
const event = z.enum(["start", "input", "busy", "idle", "end"]);
export type SessionEvent = z.infer<typeof event>;

/** What is left out stays as it was. */
const about = z.object({
  /** The folder that it works in. A new one moves the session to that folder's project, worktree and branch. */
  cwd: optional(path),
  title: optional(text),
  /** The text of the turn that is about to go idle. */
  lastWords: optional(text),
  /** A put with `now` goes into its running turn. */
  steers: optional(z.boolean()),
  /** The values of TMUX and TMUX_PANE in its terminal. */
  tmux: optional(z.object({ server: text, pane: text })),
  /** A sentence on an ability that this version of the host lacks. Each adds to those before. */
  lacks: optional(text),
});
export type About = z.infer<typeof about>;

/** The notifications that an adapter sends its shim. */
export const ADAPTER_NEWS = {
  "session/event": z.object({ session, event }),
  "session/about": z.extend(about, { session }),
  /** `key` names this one opening of the dialog, and is never used again. */
  "dialog/open": z.extend(dialog, { session, key: text }),
  "dialog/close": z.object({ key: text }),
};
export type AdapterNews = MethodsOf<typeof ADAPTER_NEWS>;
export type DialogOpened = AdapterNews["dialog/open"][0];
