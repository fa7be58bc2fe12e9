/** Which reply a wait returns. */
import type { Store } from "../../store/history/history.ts";
import type { ReplyEntry, ThreadState } from "../../core/thread/state.ts";
import { isOnItsWay } from "./wakes.ts";

export interface WaitScope {
  session: string;
  /** Without a thread, the scope is the replies addressed to the session. */
  thread?: ThreadState;
  cursor?: number;
}

function firstInScope({ catalog }: Store, { session, thread, cursor }: WaitScope): ReplyEntry | undefined {
  const owed = catalog.addressees.owed(session).find(({ reply }) => !thread || reply.thread === thread);
  if (owed) return owed.reply;
  let found: ReplyEntry | undefined;
  if (thread) {
    for (let i = thread.posts.length; i-- > 0;) {
      const post = thread.posts[i]!;
      if (cursor === undefined) {
        if (post.kind === "reply") return post;
        if (post.author.session === session) break;
      } else if (post.seq <= cursor) break;
      else if (post.kind === "reply") found = post;
    }
  } else if (cursor !== undefined) {
    for (const { reply } of catalog.addressees.all(session)) {
      if (reply.seq > cursor && reply.seq < (found?.seq ?? Infinity)) found = reply;
    }
  }
  return found;
}

export function replyFor(store: Store, scope: WaitScope): ReplyEntry | undefined {
  const reply = firstInScope(store, scope);
  return reply && !isOnItsWay(store, reply, scope.session) ? reply : undefined;
}
