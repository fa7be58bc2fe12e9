/** How much of a thread a request asks for in its query. */
import type { Context } from "hono";
import * as z from "zod";
import { parseInput } from "../core/input.ts";
import { name } from "../core/requests.ts";
import type { ThreadState } from "../core/thread/state.ts";
import type { Thread } from "../core/wire.ts";
import type { Inbox } from "../inbox/inbox.ts";
import { foldedView } from "../inbox/threads/folded.ts";
import { threadView } from "../inbox/threads/views.ts";

const threadQuery = z.object({
  fold: z.stringbool().optional(),
  keep: z.string().default(""),
  after: name.optional(),
  before: name.optional(),
});

/** Checks the query, and gives the view that it asks for. */
export function askedView(inbox: Inbox, c: Context): (thread: ThreadState) => Thread {
  const { fold, keep, ...pages } = parseInput(threadQuery, c.req.query());
  const runs = keep.split(",").map((run): [string, string?] => {
    const [first = "", last = first] = run.split("..");
    return [first, last || undefined];
  });
  return (thread) => fold ? foldedView(inbox, thread, { keep: runs, ...pages }) : threadView(inbox, thread);
}
