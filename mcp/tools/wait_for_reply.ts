import * as z from "zod";
import { name } from "../../core/requests.ts";
import { isImage } from "../../core/attachments.ts";
import { LIMITS } from "../../core/limits.ts";
import { count } from "../../core/text.ts";
import type { Attachment } from "../../core/wire.ts";
import { deliveriesOf, setDelivery, takeOver } from "../../inbox/delivery/steps.ts";
import { nextReply } from "../../inbox/delivery/wait.ts";
import type { Inbox } from "../../inbox/inbox.ts";
import { attachedBytes } from "../../inbox/threads/attachments.ts";
import { threadOf } from "../../inbox/threads/find.ts";
import { type ReplyState, total } from "../../core/thread/state.ts";
import { answeredQuestions, replyView } from "../../inbox/threads/views.ts";
import {
  briefQuestion,
  type Context,
  defineTool,
  namedThread,
  type Outcome,
  type Tool,
  waitCall,
} from "../tool.ts";

/** Larger images are left to their path in the text, since a host refuses or cuts a large result. */
const IMAGE_BUDGET = 1024 * 1024;

function imagesOf(inbox: Inbox, attachments: Attachment[]): Outcome["images"] {
  let left = IMAGE_BUDGET;
  return attachments.filter(isImage).flatMap((image) => {
    const { size, media_type } = image;
    const bytes = size <= left && attachedBytes(inbox, image);
    if (!bytes) return [];
    left -= size;
    return { type: "image", data: bytes.toBase64(), mimeType: media_type } as const;
  });
}

function replied({ inbox, agent, shim }: Context, entry: ReplyState, given: number | undefined): Outcome {
  const { message_id, thread_id, reply_to, body, created_at, attachments } = replyView(inbox, entry);
  // A direct caller confirms with the reply's own cursor. For the shim, a cursor never goes back.
  const cursor = shim ? Math.max(entry.seq, given ?? 0) : entry.seq;
  const queued = deliveriesOf(inbox, message_id, agent.session).some(({ state }) => state === "queued");
  const open = total(threadOf(inbox, entry).answerable);
  return {
    data: {
      status: "replied",
      thread_id,
      reply: { message_id, reply_to, body, created_at },
      questions: answeredQuestions(inbox, entry).map(briefQuestion),
      cursor,
    },
    text: [`The person replied in thread ${thread_id} (${message_id}, cursor ${cursor}).`, body],
    next: [
      "Act on this reply. A skip is not approval.",
      queued ? "A copy of it is queued as a user message; do not act on it twice." : "",
      open ? `Still open: ${count(open, "question")}; to wait on, call ${waitCall(thread_id, cursor)}.` : "",
      shim ? "" : `Pass cursor ${cursor} to your next wait, which confirms that you have this reply.`,
      `To answer, call send_message with reply_to "${message_id}". When the matter is done, call resolve_message.`,
    ].filter(Boolean).join(" "),
    replies: [message_id],
    images: imagesOf(inbox, attachments),
  };
}

export const waitForReply: Tool = defineTool({
  name: "wait_for_reply",
  description:
    `Wait for the person's reply in the Inbox. It returns as soon as there is one, also one sent earlier, or with status "waiting" after up to ${LIMITS.waitSeconds} s. No reply is lost between calls. ` +
    "Call it when you have nothing else to do, unless send_message said that the reply arrives by itself. " +
    "After about five empty waits, say that your question is in the Inbox and end your turn. A skip is not approval, and an unanswered question is still open.",
  // A wait records deliveries and can take replies over, so it is not read-only.
  annotations: { readOnlyHint: false, destructiveHint: false },
  input: {
    thread_id: name.optional().describe("Default: any reply to you"),
    message_id: name.optional().describe("Or any message of the thread"),
    cursor: z.int().min(0).optional().describe("From the last result"),
    timeout_seconds: z.number().optional().describe(`1 to ${LIMITS.waitSeconds}, the default`),
  },
  async run(input, context) {
    const { inbox, agent, shim, signal } = context;
    const { session } = agent;
    const { cursor } = input;
    const named = namedThread(inbox, input);
    const threadId = named?.id;
    if (named) takeOver(inbox, named, agent);
    const seen = inbox.index.owedTo(session).find(({ seq }) => seq === cursor);
    if (seen && !shim) setDelivery(inbox, seen.id, session, "delivered");

    const seconds = Math.max(1, Math.min(input.timeout_seconds ?? LIMITS.waitSeconds, LIMITS.waitSeconds));
    const look = (): ReplyState | undefined => nextReply(inbox, { session, threadId, cursor });
    const isOver = (): boolean => threadId !== undefined && inbox.index.thread(threadId)?.resolvedBy !== null;
    using _waiting = inbox.presence.wait(session, threadId ?? null);
    await inbox.watch.until(() => look() ?? isOver(), {
      signal,
      timeout: seconds * 1000,
      topics: [session, threadId ?? session],
    });
    signal.throwIfAborted();
    // This refuses when the person deleted the thread meanwhile.
    const thread = namedThread(inbox, input);

    const reply = look();
    if (reply) {
      // The session that it was for may have gone during the wait.
      takeOver(inbox, threadOf(inbox, reply), agent);
      return replied(context, reply, cursor);
    }
    // Never the seq of a reply that the caller has not seen, since passing that back confirms it.
    const resume = cursor ?? thread?.lastSeq ?? inbox.index.cursor();
    if (thread?.resolvedBy) {
      return {
        data: { status: "resolved", thread_id: thread.id, cursor: resume },
        text: [
          `Thread ${thread.id} was resolved by ${
            thread.resolvedBy === "person" ? "the person" : "an agent"
          }, with no new reply.`,
        ],
        next:
          "Stop waiting. This is not approval of anything; if you still need an answer, send a new message.",
      };
    }
    return {
      data: { status: "waiting", cursor: resume },
      text: ["No reply yet."],
      next: shim?.wakes && (!thread || thread.lastMessage.session === session)
        ? "Stop waiting and end your turn: the reply will arrive by itself, as a user message."
        : `Do other work if you have any, then call ${
          waitCall(thread?.id, resume)
        }. After about five empty waits, say that your question is in the Inbox and end your turn; the reply keeps.`,
    };
  },
});
