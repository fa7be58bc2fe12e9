/** Writes the line that opens a conversation, and again when its facts change. */
import { firstLine } from "../../core/prose.ts";
import type { SessionFacts } from "../../core/sessions/report.ts";
import type { ThreadState } from "../../core/thread/state.ts";
import type { Inbox } from "../inbox.ts";
import { projectAt } from "../projects.ts";
import { conversationOf, type Facts, factsAfter } from "./facts.ts";
import { factsOf, isUnstored } from "./unstored.ts";

const FIRST_LINE_LENGTH = 120;

/** Writes the facts if they have changed. `words` are the person's, of which the first give the subject. */
function write({ history }: Inbox, facts: Facts, before: Facts | undefined, words = ""): void {
  const record = { ...facts, first_line: facts.first_line ?? (firstLine(words, FIRST_LINE_LENGTH) || null) };
  const comparable = ({ author: { name, host, worktree, branch }, title, first_line }: Facts): string =>
    JSON.stringify([name, host, worktree, branch, title, first_line]);
  if (before && comparable(before) === comparable(record)) return;
  history.append({ kind: "conversation", id: record.thread_id, record });
}

/** Stores a session's conversation if it is not yet, and brings its facts up to date. It stays in its first project. */
export function storeFacts(inbox: Inbox, said: SessionFacts, words?: string): void {
  const id = conversationOf(said.session);
  const conversation = inbox.history.thread(id)?.conversation;
  const before = conversation && inbox.history.facts(id, conversation);
  const project = before?.project ?? projectAt(inbox, said.root);
  write(inbox, { ...factsAfter(said, before), project }, before, words);
}

/** Comes before the person's write to a thread, and does nothing unless that is a conversation. */
export function storeConversation(inbox: Inbox, thread: ThreadState, words?: string): void {
  const facts = factsOf(inbox, thread);
  if (facts) write(inbox, facts, isUnstored(thread) ? undefined : facts, words);
}
