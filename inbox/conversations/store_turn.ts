/** Writes the starts and ends of a session's turns into its conversation, each once. */
import type { TurnNews } from "../../core/connection.ts";
import { isFailure, type TurnOutcome } from "../../core/states.ts";
import type { Records } from "../../core/thread/records.ts";
import { isRunning, isUnseen, type ThreadState, total } from "../../core/thread/state.ts";
import { turnIdOf } from "../../store/ids.ts";
import type { Inbox } from "../inbox.ts";
import type { Reporter } from "../sessions/reported_sessions.ts";
import { findThread } from "../threads/find.ts";
import { conversationOf } from "./facts.ts";
import { storeFacts } from "./store_facts.ts";

/** How many other threads one turn is shown in. */
const MOST_THREADS = 100;

type Ending = Pick<Records["turn_end"], "outcome"> & Partial<Records["turn_end"]>;

function needsPerson(thread: ThreadState): boolean {
  return total(thread.answerable) > 0 || (!thread.resolvedBy && isUnseen(thread));
}

/** One matter is one row, so a finished turn does not wait beside what it left in another thread. A failure is a matter of its own. */
function waits(outcome: TurnOutcome, others: ThreadState[]): boolean {
  return isFailure(outcome) || (outcome === "finished" && !others.some(needsPerson));
}

function writeEnd({ history, index, live }: Inbox, thread: ThreadState, id: string, ending: Ending): void {
  const { outcome, error = null, resets_at, continues = false, body = "" } = ending;
  const conversation = thread.conversation!;
  const others = index.threadsTouchedBy(conversation.session, conversation.overThrough)
    .filter((other) => other !== thread.id).slice(-MOST_THREADS).flatMap((other) =>
      index.thread(other) ?? []
    );
  const threads = body || isFailure(outcome) ? others.map((other) => other.id) : [];
  const { author } = history.facts(thread.id, conversation);
  const record = { thread_id: thread.id, author, outcome, error, resets_at, continues, threads, body };
  history.append({
    kind: "turn_end",
    id,
    record: { ...record, waits: !continues && waits(outcome, others) },
  });
  // No record names those threads.
  if (threads.length) live.threadsChanged();
}

/** Ends the running turn of a session that will not end it. */
function endRunning(inbox: Inbox, thread: ThreadState, outcome: TurnOutcome): void {
  const { session, runningSince } = thread.conversation!;
  writeEnd(inbox, thread, turnIdOf(session, "cut_off", `${runningSince}`), { outcome });
}

function storeQuit(inbox: Inbox, session: string, from: Reporter): void {
  const thread = inbox.index.thread(conversationOf(session));
  // The person has not left a session that they still have open in another terminal.
  if (!thread?.conversation || inbox.live.reportsOf(session).some(({ reporter }) => reporter !== from)) {
    return;
  }
  if (isRunning(thread)) endRunning(inbox, thread, "interrupted");
  else if (thread.conversation.lastEnd?.waits) {
    inbox.history.append({ kind: "quit", id: thread.id, record: { thread_id: thread.id } });
  }
}

export function storeTurn(inbox: Inbox, { facts, event }: TurnNews, from: Reporter): void {
  if (event.kind === "quit") return storeQuit(inbox, facts.session, from);
  const { history, index } = inbox;
  const [thread_id, id] = [conversationOf(facts.session), turnIdOf(facts.session, event.kind, event.id)];
  // This reads the log again if another program has changed it.
  history.thread(thread_id);
  if (index.turnLine(id) || index.wasDeleted(id)) return;
  if (event.kind === "end") {
    const { outcome, error, resetsAt, continues, words } = event;
    storeFacts(inbox, facts);
    const ending = { outcome, error: error || null, resets_at: resetsAt, continues, body: words };
    return writeEnd(inbox, findThread(inbox, thread_id), id, ending);
  }
  const body = event.typed?.trim() && event.typed;
  storeFacts(inbox, facts, body);
  history.append(
    body
      ? { kind: "typed", id, record: { thread_id, body } }
      : { kind: "turn_start", id, record: { thread_id } },
  );
}

/** Cuts off the session's running turn, unless some process is still at work on it. */
export function cutOffTurn(inbox: Inbox, session: string): void {
  const thread = inbox.index.thread(conversationOf(session));
  const isAtWork = inbox.live.reportsOf(session).some(({ inTurn, state }) => inTurn || state === "working");
  if (thread && isRunning(thread) && !isAtWork) endRunning(inbox, thread, "cut_off");
}
