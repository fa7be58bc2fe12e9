import type { Outcome } from "../../core/tools/call.ts";
import { WAIT_FOR_REPLY, waitSeconds } from "../../core/tools/specs.ts";
import type { Agent } from "../../core/wire.ts";
import { confirmCursor } from "../../inbox/delivery/hand_over.ts";
import { waitForReplies } from "../../inbox/delivery/wait.ts";
import { findThread } from "../../inbox/threads/find.ts";
import { arrivesText } from "../arrives_text.ts";
import { type Context, defineTool, namedThread, type Tool, waitCall } from "../tool.ts";
import { replied } from "./replied.ts";

function nothingNew(
  { inbox, shim }: Context,
  agent: Agent,
  threadId: string | undefined,
  cursor: number,
): Outcome {
  const thread = threadId ? findThread(inbox, threadId) : undefined;
  if (thread?.resolvedBy) {
    const by = thread.resolvedBy === "person" ? "the person" : "an agent";
    return {
      data: { status: "resolved", thread_id: thread.id, cursor },
      text: [`Thread ${thread.id} was resolved by ${by}, with no new reply.`],
      next:
        "Stop waiting. This is not approval of anything; if you still need an answer, send a new message.",
    };
  }
  const call = waitCall(threadId, cursor);
  return {
    data: { status: "waiting", cursor },
    text: ["No reply yet."],
    next: shim?.wakes && (!thread || thread.lastMessage.session === agent.session)
      ? arrivesText(shim, call)
      : `Do other work if you have any, then call ${call}. ` +
        "After about five empty waits, say that your question is in the Inbox and end your turn; the reply keeps.",
  };
}

export const waitForReply: Tool = defineTool(WAIT_FOR_REPLY, (input, context) => {
  const { inbox, way, shim, signal } = context;
  const { cursor } = input;
  const thread = namedThread(inbox, input);
  const threadId = thread?.id;
  const agent = context.agentIn(threadId);
  if (way.kind === "direct" && cursor !== undefined) confirmCursor(inbox, agent.session, cursor);

  const start = cursor ?? thread?.lastSeq ?? inbox.index.cursor();
  const timeout = waitSeconds(input.timeout_seconds) * 1000;
  return waitForReplies(
    inbox,
    { agent, threadId, cursor, retried: shim?.retried, timeout, signal },
    (found, passed) => {
      if (found.length) return replied(context, agent, found, cursor);
      // A direct caller confirms replies by passing its cursor back, so the cursor must not cover a reply that another
      // call got.
      return nothingNew(context, agent, threadId, way.kind === "direct" ? start : Math.max(start, passed));
    },
  );
});
