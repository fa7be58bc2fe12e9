/** `read_thread` with no id: the project's threads. */
import { count } from "../../core/text.ts";
import type { Outcome } from "../../core/tools/call.ts";
import type { READ_THREAD } from "../../core/tools/specs.ts";
import type { Row } from "../../core/wire.ts";
import { listProject } from "../../inbox/threads/list.ts";
import { fit } from "../fit.ts";
import type { Context, InputOf } from "../tool.ts";

const DEFAULT_LIMIT = 20;
/** About what a row takes, in characters. */
const ROW_SIZE = 400;

function stateOf({ undelivered, resolved_at, waiting_on_person }: Row): string {
  if (undelivered) return "has an unread reply";
  if (resolved_at) return "resolved";
  return waiting_on_person ? "waiting on the person" : "open";
}

export async function listThreads(
  { inbox, caller, root, shim, signal }: Context,
  { query, asked_by, include_resolved, limit = DEFAULT_LIMIT }: InputOf<typeof READ_THREAD>,
): Promise<Outcome> {
  const session = (asked_by ?? (query ? "anyone" : "me")) === "me" ? caller.session : undefined;
  const resolvedToo = include_resolved ?? Boolean(query);
  const { project, rows, total } = await listProject(inbox, {
    root: root(),
    q: query,
    session,
    resolvedToo,
    limit,
  }, signal);
  return fit(shim?.limit, (room) => {
    const shown = rows.slice(0, Math.ceil(room / ROW_SIZE));
    const threads = shown.map((
      { thread_id, subject, author, last_at, resolved_at, waiting_on_person, undelivered, questions },
    ) => (
      { thread_id, subject, author, last_at, resolved_at, waiting_on_person, undelivered, questions }
    ));
    return {
      data: { project, threads, total },
      text: [
        `${shown.length} of ${count(total, "thread")} in this project${session ? " that you wrote in" : ""}.`,
        shown.map((row) =>
          `- ${row.thread_id} ${JSON.stringify(row.subject)}, ${row.author.name}: ${stateOf(row)}`
        ).join("\n"),
      ],
      next: `Pass a thread_id to read one.${
        session ? ' For other sessions\' threads, pass asked_by "anyone".' : ""
      }`,
    };
  });
}
