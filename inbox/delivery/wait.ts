/** Which reply a wait returns. */
import type { ReplyState } from "../../core/thread/state.ts";
import type { Inbox } from "../inbox.ts";
import { isOnItsWay } from "./wakes.ts";

export interface WaitScope {
  session: string;
  /** Without a thread, the scope is the replies addressed to the session. */
  threadId?: string;
  cursor?: number;
}

function firstInScope({ index }: Inbox, { session, threadId, cursor }: WaitScope): ReplyState | undefined {
  const owed = index.owedTo(session).find((reply) => !threadId || reply.threadId === threadId);
  if (owed) return owed;
  if (!threadId) return cursor === undefined ? undefined : index.replyTo(session, cursor);
  return cursor === undefined
    ? index.replies(threadId, index.lastMessageSeq(threadId, session)).at(-1)
    : index.replies(threadId, cursor)[0];
}

export function nextReply(inbox: Inbox, scope: WaitScope): ReplyState | undefined {
  const reply = firstInScope(inbox, scope);
  return reply && !isOnItsWay(inbox, reply, scope.session) ? reply : undefined;
}
