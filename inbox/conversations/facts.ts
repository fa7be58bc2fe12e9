/** What a conversation keeps of its session. */
import { hasCode } from "../../core/errors.ts";
import type { SessionFacts } from "../../core/sessions/report.ts";
import type { Records } from "../../core/thread/records.ts";
import type { History } from "../../store/history/history.ts";
import { conversationIdOf, shortHash } from "../../store/ids.ts";

export type Facts = Records["conversation"];

/** A conversation's subject may be what the person typed, so an agent is given this one. */
export const SUBJECT_FOR_AGENTS = "Conversation";

export function conversationOf(session: string): string {
  return conversationIdOf(shortHash(session));
}

export function subjectIn({ title, first_line, author }: Omit<Facts, "project">): string {
  return title ?? first_line ?? author.name;
}

/** The facts after what a session now says. It keeps its first folder, and a title that a resume has yet to tell. */
export function factsAfter(said: SessionFacts, before: Partial<Facts> = {}): Omit<Facts, "project"> {
  const { session, name, host, worktree, branch } = said;
  return {
    thread_id: conversationOf(session),
    author: { kind: "agent", session, name, host, worktree, branch },
    start_folder: before.start_folder ?? said.startFolder,
    title: said.title ?? before.title ?? null,
    first_line: before.first_line ?? null,
  };
}

/** The session's stored facts, for a caller that can do without them. */
export function storedFacts(history: History, session: string): Facts | undefined {
  const id = conversationOf(session);
  const conversation = history.index.thread(id)?.conversation;
  try {
    return conversation && history.facts(id, conversation);
  } catch (error) {
    if (!hasCode(error, "inbox_unavailable")) throw error;
  }
}
