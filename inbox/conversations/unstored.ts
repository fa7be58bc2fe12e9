/** A conversation before anything is stored of it. All that is known of it comes from its live session. */
import { newThread } from "../../core/thread/apply_line.ts";
import { newConversation } from "../../core/thread/conversation.ts";
import type { ThreadState } from "../../core/thread/state.ts";
import { sessionIdOf, shortHash } from "../../store/ids.ts";
import type { Inbox } from "../inbox.ts";
import { projectAt } from "../projects.ts";
import { findSession } from "../sessions/find_session.ts";
import { type Facts, factsAfter } from "./facts.ts";

/** The empty conversation of a live session, for a caller that has found none stored under that id. */
export function unstoredConversation({ live }: Inbox, id: string): ThreadState | undefined {
  const { session, since } = live.list.get(sessionIdOf(id) ?? "") ?? {};
  if (!session || !since) return undefined;
  return { ...newThread(id, session, { seq: 0, at: since }), conversation: newConversation(session, 0) };
}

export function isUnstored({ conversation }: ThreadState): boolean {
  return conversation?.factsSeq === 0;
}

/** The facts of a conversation, stored or not. Any other thread has none. */
export function factsOf(inbox: Inbox, thread: ThreadState): Facts | undefined {
  const { id, conversation } = thread;
  if (!conversation) return undefined;
  if (!isUnstored(thread)) return inbox.history.facts(id, conversation);
  const said = findSession(inbox, shortHash(conversation.session));
  return { ...factsAfter(said), project: projectAt(inbox, said.root) };
}
