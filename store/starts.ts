/** starts.json: the sessions that Inbox was asked to start or resume, so that a task outlasts a failure and a restart. */
import * as z from "zod";
import { uploads } from "../core/requests.ts";
import { TERMINAL_ID } from "../core/sessions/terminals.ts";
import { readFields, replaceFile } from "../system/files.ts";
import { pathIn } from "./data_dir.ts";

const storedStart = z.object({
  id: z.string().regex(TERMINAL_ID),
  /** Of the request for a new session. A resume has none. */
  idempotency: z.string().optional(),
  host: z.string(),
  folder: z.string(),
  branch: z.string().optional(),
  /** Where the host runs, once its terminal has opened. */
  cwd: z.string().optional(),
  /** The host's id of the session, once that is known. */
  session: z.string().optional(),
  at: z.string(),
  /** One that is `live` has lost its task and its screen. It is kept to answer a repeat, and to find its terminal. */
  state: z.enum(["starting", "stuck", "failed", "live"]),
  words: z.string(),
  attachments: uploads,
  screen: z.string(),
});
export type StoredStart = z.infer<typeof storedStart>;

export function readStarts(dir: string): StoredStart[] {
  return [readFields(pathIn(dir, "starts")).starts].flat().flatMap((each) =>
    storedStart.safeParse(each).data ?? []
  );
}

export function writeStarts(dir: string, starts: StoredStart[]): void {
  replaceFile(pathIn(dir, "starts"), `${JSON.stringify({ starts })}\n`);
}
