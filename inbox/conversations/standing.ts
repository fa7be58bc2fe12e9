/** What a live session's entry in the list of sessions takes from its conversation. */
import type { SessionReport } from "../../core/sessions/report.ts";
import type { SessionSummary } from "../../core/sessions/wire.ts";
import { waitingTurn } from "../../core/thread/state.ts";
import type { History } from "../../store/history/history.ts";
import { turnIdOf } from "../../store/ids.ts";
import { conversationOf, factsAfter, storedFacts, subjectIn } from "./facts.ts";

export type Standing = Pick<
  SessionSummary,
  "conversation_id" | "thread_id" | "subject" | "start_folder" | "asks" | "last_words"
>;

export function standingOf(history: History, report: Omit<SessionReport, "dialogs">): Standing {
  const { session, lastWords, lastEndId } = report;
  const id = conversationOf(session);
  const thread = history.index.thread(id);
  const facts = factsAfter(report, storedFacts(history, session));
  const wasDeleted = lastEndId !== null && history.index.wasDeleted(turnIdOf(session, "end", lastEndId));
  return {
    conversation_id: id,
    thread_id: thread ? id : null,
    subject: subjectIn(facts),
    start_folder: facts.start_folder,
    asks: Boolean(thread && waitingTurn(thread)),
    last_words: wasDeleted ? null : lastWords,
  };
}
