import * as z from "zod";
import { name } from "../../core/requests.ts";
import { isImage } from "../../core/attachments.ts";
import { LIMITS } from "../../core/limits.ts";
import { count } from "../../core/text.ts";
import type { Attachment } from "../../core/wire.ts";
import { pathIn } from "../../store/data_dir.ts";
import { deliveriesOf, setDelivery, takeOver } from "../../inbox/delivery/deliveries.ts";
import { ifExists } from "../../system/files.ts";
import { replyFor } from "../../inbox/delivery/next_reply.ts";
import type { Store } from "../../store/history/history.ts";
import type { ReplyEntry } from "../../core/thread/state.ts";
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

function imagesOf({ dir }: Store, attachments: Attachment[]): Outcome["images"] {
  let left = IMAGE_BUDGET;
  return attachments.filter(isImage).flatMap(({ sha256, size, media_type }) => {
    const bytes = size <= left && ifExists(() => Deno.readFileSync(pathIn(dir, "blobs", sha256)));
    if (!bytes) return [];
    left -= size;
    return { type: "image", data: bytes.toBase64(), mimeType: media_type } as const;
  });
}

function replied({ store, agent, shim }: Context, entry: ReplyEntry, given: number | undefined): Outcome {
  const { message_id, thread_id, reply_to, body, created_at, attachments } = replyView(store, entry);
  // A direct caller confirms with the reply's own cursor. For the shim, a cursor never goes back.
  const cursor = shim ? Math.max(entry.seq, given ?? 0) : entry.seq;
  const queued = deliveriesOf(store, message_id, agent.session).some(({ state }) => state === "queued");
  const open = entry.thread.unsent.length;
  return {
    data: {
      status: "replied",
      thread_id,
      reply: { message_id, reply_to, body, created_at },
      questions: answeredQuestions(store, entry).map(briefQuestion),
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
    images: imagesOf(store, attachments),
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
    const { store, agent, shim, signal } = context;
    const { session } = agent;
    const { cursor } = input;
    const thread = namedThread(store, input);
    if (thread) takeOver(store, thread, agent);
    const seen = store.catalog.addressees.owed(session).find(({ reply }) => reply.seq === cursor);
    if (seen && !shim) setDelivery(store, seen.reply.id, session, "delivered");

    const seconds = Math.max(1, Math.min(input.timeout_seconds ?? LIMITS.waitSeconds, LIMITS.waitSeconds));
    const look = (): ReplyEntry | undefined => replyFor(store, { session, thread, cursor });
    const isOver = (): boolean => thread !== undefined && (thread.resolvedBy !== null || thread.deleted);
    using _waiting = store.presence.wait(session, thread?.id ?? null);
    await store.watch.until(() => look() ?? isOver(), { signal, timeout: seconds * 1000 });
    signal.throwIfAborted();
    // This refuses when the person deleted the thread meanwhile.
    namedThread(store, input);

    const reply = look();
    if (reply) {
      // The session that it was for may have gone during the wait.
      takeOver(store, reply.thread, agent);
      return replied(context, reply, cursor);
    }
    // Never the seq of a reply that the caller has not seen, since passing that back confirms it.
    const resume = cursor ?? thread?.lastSeq ?? store.cursor;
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
      next: shim?.wakes && (!thread || thread.lastMessage.author.session === session)
        ? "Stop waiting and end your turn: the reply will arrive by itself, as a user message."
        : `Do other work if you have any, then call ${
          waitCall(thread?.id, resume)
        }. After about five empty waits, say that your question is in the Inbox and end your turn; the reply keeps.`,
    };
  },
});
