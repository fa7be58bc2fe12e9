/** Finds what a caller names by its id, or refuses. */
import { InboxError, invalid } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import type { MessageState, PostState, ReplyState, ThreadState } from "../../core/thread/state.ts";
import type { Agent, Project } from "../../core/wire.ts";
import { sessionIdOf } from "../../store/ids.ts";
import { factsOf, unstoredConversation } from "../conversations/unstored.ts";
import type { Inbox } from "../inbox.ts";

function notFound({ history }: Inbox, code: "thread_not_found" | "message_not_found", id: string): never {
  if (!history.indexer.isComplete) {
    throw new InboxError(
      "inbox_unavailable",
      'That may be in a log that cannot be read. "inbox status" says which.',
    );
  }
  throw new InboxError(code, `Nothing has the id "${oneLine(id, 60)}". It is mistyped, or was deleted.`);
}

export function findPost(inbox: Inbox, id: string): PostState {
  return inbox.history.post(id) ?? notFound(inbox, "message_not_found", id);
}

export function findMessage(inbox: Inbox, id: string): MessageState {
  const post = findPost(inbox, id);
  if (post.kind === "message") return post;
  throw new InboxError("question_not_found", `${id} is a reply, which has no questions.`);
}

export function findReply(inbox: Inbox, id: string): ReplyState {
  const post = findPost(inbox, id);
  if (post.kind === "reply") return post;
  throw invalid("id", `${id} is an agent's message, not a reply.`);
}

/** The thread with that id, or the one that holds the post with it. */
export function findThread(inbox: Inbox, id: string): ThreadState {
  const { history, index } = inbox;
  const thread = history.thread(index.post(id)?.threadId ?? id);
  // The first look may have read a log again, and found the post only then.
  return thread ?? index.thread(index.post(id)?.threadId ?? id) ?? unstoredConversation(inbox, id) ??
    notFound(inbox, "thread_not_found", id);
}

/** What the person writes to. It has no `post` if it is a conversation itself, or a typed prompt or a turn in one. */
export interface Target {
  id: string;
  thread: ThreadState;
  post?: PostState;
}

export function findTarget(inbox: Inbox, id: string): Target {
  const conversationId = sessionIdOf(id) ? id : inbox.index.turnLine(id)?.threadId;
  if (conversationId) return { id, thread: findThread(inbox, conversationId) };
  const post = findPost(inbox, id);
  return { id, thread: threadOf(inbox, post), post };
}

/** The state of a post that this call has just written or changed, so that its files need no second look. */
export function justWritten<Post extends PostState>(inbox: Inbox, id: string): Post {
  return inbox.index.post(id) as Post | undefined ?? notFound(inbox, "message_not_found", id);
}

/** The thread of a post that was just found. */
export function threadOf(inbox: Inbox, { threadId }: PostState): ThreadState {
  return inbox.index.thread(threadId) ?? notFound(inbox, "thread_not_found", threadId);
}

export function projectOf(inbox: Inbox, threadId: string): Project {
  const folder = inbox.index.folderOf(threadId);
  return (folder && inbox.history.project(folder)) || notFound(inbox, "thread_not_found", threadId);
}

/** Who wrote a message. A conversation's own id stands for its session. */
export function authorOf(inbox: Inbox, messageId: string): Agent {
  const facts = sessionIdOf(messageId) && factsOf(inbox, findThread(inbox, messageId));
  const { session, name, host } = (facts || inbox.history.message(messageId).record).author;
  return { session, name, host };
}
