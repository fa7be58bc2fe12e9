/** Starting and resuming sessions, as the routes send it. Fields are only ever added. */
import * as z from "zod";
import { flag, id, listOf, sentence, short, text, time } from "../values.ts";
import { far } from "../wire.ts";

/** The most characters of a terminal's screen that a start shows. */
export const SCREEN_LENGTH = 20_000;

/** A session that Inbox was asked to start or resume, and that is not live yet. */
export const start = far.extend({
  id,
  host: id,
  folder: short,
  /** The branch of its new worktree. */
  worktree: short.nullable(),
  /** The task, which is delivered if the session becomes live. It is empty for a resume. */
  words: text,
  /** The conversation that is being resumed. It is null for a new session. */
  thread_id: id.nullable(),
  at: time,
  /** A `stuck` host runs, and probably asks something in its terminal. A `failed` one has exited. */
  state: z.enum(["starting", "stuck", "failed"]),
  /** Its terminal, as plain text. */
  screen: text.max(SCREEN_LENGTH),
  /** What the person can do about it. */
  advice: sentence,
});
export type Start = z.infer<typeof start>;

export const startList = z.object({
  /** The hosts that are connected, are not only watched, and can be started on this machine. */
  hosts: listOf(z.object({ id, title: sentence })),
  /** The folders that Inbox knows. `project` is the name of a folder's project. */
  folders: listOf(z.object({ path: short, project: short, is_repository: flag })),
  /** Why no session can be started on this machine. */
  unavailable: sentence.nullable(),
  starts: listOf(start),
});
export type StartList = z.infer<typeof startList>;
