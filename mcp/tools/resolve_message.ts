import { isOwed } from "../../core/delivery/machine.ts";
import { RESOLVE_MESSAGE } from "../../core/tools/specs.ts";
import { deliveriesTo } from "../../inbox/delivery/delivery.ts";
import { confirmNamed } from "../../inbox/delivery/steps.ts";
import { findPost, threadOf } from "../../inbox/threads/find.ts";
import { resolveThread } from "../../inbox/threads/resolve.ts";
import { headForAgents } from "../../inbox/threads/views.ts";
import { defineTool, type Tool, waitCall } from "../tool.ts";

export const resolveMessage: Tool = defineTool(
  RESOLVE_MESSAGE,
  ({ message_id, resolved = true }, { inbox, agentIn }) => {
    const thread = resolveThread(
      inbox,
      threadOf(inbox, findPost(inbox, message_id)),
      resolved ? "agent" : null,
    );
    const { session } = agentIn(thread.id);
    confirmNamed(inbox, session, message_id);
    const unread = deliveriesTo(inbox, session, inbox.index.owedIn(thread.id)).some(({ state }) =>
      isOwed(state)
    );
    return {
      data: { thread: headForAgents(inbox, thread) },
      text: [`Thread ${thread.id} is ${resolved ? "resolved" : "open again"}.`],
      next: unread
        ? `It holds a reply that you have not read: call ${waitCall(thread.id)}.`
        : "Nothing more to do.",
    };
  },
);
