import type { SentInThread } from "../../core/connection.ts";
import { deliveriesTo } from "../delivery/delivery.ts";
import { shareOf } from "../delivery/part.ts";
import type { Inbox } from "../inbox.ts";
import { messageView } from "./views.ts";

/** What was sent in a thread, for a script. A script has only the agents' token, so this holds no pick and no draft. */
export function sentIn(inbox: Inbox, threadId: string, session: string): SentInThread {
  const posts = inbox.index.posts(threadId);
  return {
    messages: posts.filter((post) => post.kind === "message").map((post) => ({
      message_id: post.id,
      session: post.session,
      answers: messageView(inbox, post).questions.flatMap(({ state, answer }) =>
        state === "sent" && answer || []
      ),
    })),
    replies: deliveriesTo(inbox, session, posts.filter((post) => post.kind === "reply")).map((
      { reply, facts },
    ) => ({
      message_id: reply.id,
      ...shareOf(inbox.history.read(reply).record, facts),
    })),
  };
}
