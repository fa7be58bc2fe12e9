import * as z from "zod";
import { name } from "../../core/requests.ts";
import { invalid } from "../../core/errors.ts";
import { firstLine } from "../../core/prose.ts";
import { count } from "../../core/text.ts";
import { isReply, type Message } from "../../core/wire.ts";
import type { Inbox } from "../../inbox/inbox.ts";
import { listProject } from "../../inbox/threads/list.ts";
import { type ThreadState, total } from "../../core/thread/state.ts";
import { postView, threadHead } from "../../inbox/threads/views.ts";
import {
  briefQuestion,
  type Context,
  defineTool,
  namedThread,
  type Outcome,
  threadUrl,
  type Tool,
  waitCall,
} from "../tool.ts";

const DEFAULT_LIMIT = { messages: 5, threads: 20 };
/** Whole messages stop at this many characters, since hosts cut long results. One is always whole. */
const WHOLE_BUDGET = 40_000;
const MOST_SUMMARIES = 30;

const INPUT = {
  thread_id: name.optional(),
  message_id: name.optional().describe("Or a message, to read its thread with it whole"),
  after: name.optional().describe('Read on after this message id or cursor; "0" is the start'),
  limit: z.int().min(1).max(100).optional().describe("Whole messages, or threads"),
  asked_by: z.enum(["me", "anyone"]).optional().describe("Default: me, or anyone with a query"),
  include_resolved: z.boolean().optional(),
  query: name.optional().describe("Words to find in subjects and bodies"),
};
type Input = z.infer<z.ZodObject<typeof INPUT>>;

function speaker(message: Message): string {
  return isReply(message) ? "the person" : message.author.name;
}

function seqAfter({ index }: Inbox, thread: ThreadState, after: string): number {
  if (/^\d+$/.test(after)) return Number(after);
  const post = index.post(after);
  if (post?.threadId === thread.id) return post.seq;
  throw invalid("after", "after must be a cursor or the id of a message in this thread.");
}

function readOne({ inbox, url }: Context, thread: ThreadState, input: Input): Outcome {
  const { index } = inbox;
  const { limit = DEFAULT_LIMIT.messages } = input;
  const after = input.after === undefined ? undefined : seqAfter(inbox, thread, input.after);
  const range = index.posts(thread.id, {
    after,
    newestFirst: after === undefined,
    limit: limit + MOST_SUMMARIES,
  });
  const named = index.post(input.message_id ?? "");
  const nearest = named?.threadId === thread.id && named.seq > (after ?? 0)
    ? [named, ...range.filter(({ id }) => id !== named.id)]
    : range;

  const whole: Message[] = [];
  let size = 0;
  for (const post of nearest.slice(0, limit)) {
    const message = postView(inbox, post, thread);
    size += message.body.length;
    if (whole.length && size > WHOLE_BUDGET) break;
    whole.push(message);
  }
  const notWhole = index.countPosts(thread.id, after) - whole.length;
  const summaries = nearest.slice(whole.length).slice(0, MOST_SUMMARIES).sort((a, b) => a.seq - b.seq).map(
    (post) => {
      const message = postView(inbox, post, thread);
      return {
        message_id: post.id,
        from: speaker(message),
        created_at: message.created_at,
        summary: firstLine(message.body, 100),
      };
    },
  );
  whole.sort((a, b) => a.seq - b.seq);

  const [head, posts, open] = [
    threadHead(inbox, thread),
    index.countPosts(thread.id),
    total(thread.answerable),
  ];
  const link = threadUrl(url, thread.id);
  const messages = whole.map(({ message_id, reply_to, author, created_at, body, questions }) => (
    { message_id, reply_to, author, created_at, body, questions: questions.map(briefQuestion) }
  ));
  return {
    data: { thread: { ...head, messages, summaries, total: posts }, url: link },
    text: [
      `Thread ${thread.id}, ${JSON.stringify(head.subject)}: ${count(posts, "message")}, ${
        thread.resolvedBy ? "resolved" : count(open, "open question")
      }. ${link}`,
      summaries.map((each) => `- ${each.message_id}, ${each.from}: ${each.summary}`).join("\n"),
      ...whole.map((message) =>
        [
          `--- ${message.message_id}, from ${speaker(message)}, ${message.created_at}`,
          message.body,
          ...message.questions.map(({ key, position, state }) => `[Q${position} is ${key}: ${state}]`),
        ].join("\n")
      ),
    ],
    next: [
      notWhole
        ? `${count(notWhole, "message")} not shown whole: pass one as message_id, or page with after.`
        : "",
      open
        ? `To wait for an answer, call ${waitCall(thread.id, thread.lastMessage.seq)}.`
        : "To add to it, call send_message with reply_to.",
    ].join(" ").trim(),
    replies: whole.filter(isReply).map((reply) => reply.message_id),
  };
}

async function list({ inbox, agent, root, signal }: Context, input: Input): Promise<Outcome> {
  const mine = (input.asked_by ?? (input.query ? "anyone" : "me")) === "me";
  const { project, rows, total } = await listProject(inbox, {
    root: root(),
    q: input.query,
    session: mine ? agent.session : undefined,
    resolvedToo: input.include_resolved ?? Boolean(input.query),
    limit: input.limit ?? DEFAULT_LIMIT.threads,
  }, signal);
  const threads = rows.map((row) => {
    const { thread_id, subject, author, last_at, resolved_at, waiting_on_person, undelivered, questions } =
      row;
    return { thread_id, subject, author, last_at, resolved_at, waiting_on_person, undelivered, questions };
  });
  const state = (row: (typeof threads)[number]): string =>
    row.undelivered
      ? "has an unread reply"
      : row.resolved_at
      ? "resolved"
      : row.waiting_on_person
      ? "waiting on the person"
      : "open";
  return {
    data: { project, threads, total },
    text: [
      `${threads.length} of ${count(total, "thread")} in this project${mine ? " that you wrote in" : ""}.`,
      threads.map((row) =>
        `- ${row.thread_id} ${JSON.stringify(row.subject)}, ${row.author.name}: ${state(row)}`
      ).join("\n"),
    ],
    next: `Pass a thread_id to read one.${
      mine ? ' For other sessions\' threads, pass asked_by "anyone".' : ""
    }`,
  };
}

export const readThread: Tool = defineTool({
  name: "read_thread",
  description:
    "Read an Inbox thread: recent messages whole, older ones a line each. With no id, list or search this project's threads, such as to see whether the person has already decided something.",
  annotations: { readOnlyHint: true },
  input: INPUT,
  run(input, context) {
    const thread = namedThread(context.inbox, input);
    return thread ? readOne(context, thread, input) : list(context, input);
  },
});
