import * as z from "zod";
import { name } from "../../core/requests.ts";
import { resolveThread } from "../../inbox/threads/resolve.ts";
import { threadHead } from "../../inbox/threads/views.ts";
import { defineTool, type Tool, waitCall } from "../tool.ts";

export const resolveMessage: Tool = defineTool({
  name: "resolve_message",
  description:
    "Close an Inbox thread once its matter is done or no longer needs the person. Its open questions close unanswered. A new message reopens it, but not them.",
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true },
  input: {
    message_id: name.describe("Any message of the thread"),
    resolved: z.boolean().optional().describe("false reopens"),
  },
  run({ message_id, resolved = true }, { inbox, agent }) {
    const thread = resolveThread(inbox, message_id, resolved ? "agent" : null);
    const unread = inbox.index.owedTo(agent.session).some(({ threadId }) => threadId === thread.id);
    return {
      data: { thread: threadHead(inbox, thread) },
      text: [`Thread ${thread.id} is ${resolved ? "resolved" : "open again"}.`],
      next: unread
        ? `It holds a reply that you have not read: call ${waitCall(thread.id)}.`
        : "Nothing more to do.",
    };
  },
});
