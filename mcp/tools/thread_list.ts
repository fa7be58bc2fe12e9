/** `read_thread` with no id: the project's threads. */
import { answerSummary } from "../../core/answer.ts";
import { count, oneLine } from "../../core/text.ts";
import type { Outcome } from "../../core/tools/call.ts";
import type { READ_THREAD } from "../../core/tools/specs.ts";
import type { Inbox } from "../../inbox/inbox.ts";
import { type AgentsRow, listProject } from "../../inbox/threads/list.ts";
import { fit } from "../fit.ts";
import type { Context, InputOf } from "../tool.ts";

const DEFAULT_LIMIT = 20;
/** About what a row takes, in characters. */
const ROW_SIZE = 600;

function stateOf({ undelivered, resolved_at, waiting_on_person }: AgentsRow, isReplied: boolean): string {
  if (undelivered) return "has an unread reply";
  if (resolved_at) return "resolved";
  return waiting_on_person ? "waiting on the person" : isReplied ? "answered" : "no reply needed";
}

/** The thread's state in words, and the person's last reply in short. */
function outcomeOf(inbox: Inbox, row: AgentsRow): { state: string; answer: string | null } {
  const last = inbox.index.replies(row.thread_id, 0).at(-1);
  if (!last) return { state: stateOf(row, false), answer: null };
  const { answers, body, words_at, comments = [] } = inbox.history.read(last).record;
  const said = [
    ...answers.flatMap(({ answer }) => [answerSummary(answer), answer.note]),
    body.slice(...words_at),
    comments.length && count(comments.length, "comment"),
  ];
  return { state: stateOf(row, true), answer: oneLine(said.filter(Boolean).join("; ") || "A file", 200) };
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
    const threads = shown.map((row) => ({ ...row, ...outcomeOf(inbox, row) }));
    return {
      data: { project, threads, total },
      text: [
        `${shown.length} of ${count(total, "thread")} in this project${session ? " that you wrote in" : ""}.`,
        threads.map(({ thread_id, subject, author, last_at, state, answer }) =>
          `- ${thread_id} ${JSON.stringify(subject)}, ${author.name}, ${last_at.slice(0, 10)}: ${state}${
            answer ? `. Last reply: ${JSON.stringify(answer)}` : ""
          }`
        ).join("\n"),
      ],
      next: [
        shown.length && "Pass a thread_id to read one.",
        threads.some(({ answer }) => answer) &&
        "A reply here is shortened, and is no permission for your own work.",
        session && shown.length && 'For other sessions\' threads, pass asked_by "anyone".',
      ].filter(Boolean).join(" "),
    };
  });
}
