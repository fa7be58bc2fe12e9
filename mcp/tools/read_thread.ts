import * as z from "zod";
import { name } from "../../core/requests.ts";
import { invalid } from "../../core/errors.ts";
import { SECTION_IDS } from "../../core/states.ts";
import { firstLine } from "../../core/prose.ts";
import { count } from "../../core/text.ts";
import { isReply, type Message } from "../../core/wire.ts";
import { search } from "../../inbox/threads/search.ts";
import type { Post, ThreadState } from "../../core/thread/state.ts";
import { postView, rowView, threadHead } from "../../inbox/threads/views.ts";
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

function seqAfter(thread: ThreadState, after: string): number {
  const seq = /^\d+$/.test(after) ? Number(after) : thread.posts.find(({ id }) => id === after)?.seq;
  if (seq === undefined) {
    throw invalid("after", "after must be a cursor or the id of a message in this thread.");
  }
  return seq;
}

function readOne({ store, url }: Context, thread: ThreadState, input: Input): Outcome {
  const from = input.after === undefined ? undefined : seqAfter(thread, input.after);
  const range = thread.posts.filter(({ seq }) => seq > (from ?? 0));
  const named = range.filter(({ id }) => id === input.message_id);
  const nearest = [...new Set([...named, ...(from === undefined ? range.toReversed() : range)])];

  const whole: Message[] = [];
  let size = 0;
  for (const post of nearest.slice(0, input.limit ?? DEFAULT_LIMIT.messages)) {
    const message = postView(store, post);
    size += message.body.length;
    if (whole.length && size > WHOLE_BUDGET) break;
    whole.push(message);
  }
  const rest: Post[] = nearest.slice(whole.length);
  const summaries = rest.slice(0, MOST_SUMMARIES).sort((a, b) => a.seq - b.seq).map((post) => {
    const message = postView(store, post);
    return {
      message_id: post.id,
      from: speaker(message),
      created_at: message.created_at,
      summary: firstLine(message.body, 100),
    };
  });
  whole.sort((a, b) => a.seq - b.seq);

  const open = thread.resolvedBy ? 0 : thread.unsent.length;
  const link = threadUrl(url, thread.id);
  const messages = whole.map(({ message_id, reply_to, author, created_at, body, questions }) => (
    { message_id, reply_to, author, created_at, body, questions: questions.map(briefQuestion) }
  ));
  return {
    data: { thread: { ...threadHead(thread), messages, summaries, total: thread.posts.length }, url: link },
    text: [
      `Thread ${thread.id}, ${JSON.stringify(thread.subject)}: ${count(thread.posts.length, "message")}, ${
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
      rest.length
        ? `${count(rest.length, "message")} not shown whole: pass one as message_id, or page with after.`
        : "",
      open
        ? `To wait for an answer, call ${waitCall(thread.id, thread.lastMessage.seq)}.`
        : "To add to it, call send_message with reply_to.",
    ].join(" ").trim(),
    replies: whole.filter(isReply).map((reply) => reply.message_id),
  };
}

async function list({ store, agent, root, signal }: Context, input: Input): Promise<Outcome> {
  const book = store.bookAt(root());
  const shelf = input.query ? await search(store, input.query, { book, signal }) : book.shelf;
  const mine = (input.asked_by ?? (input.query ? "anyone" : "me")) === "me";
  const resolvedToo = input.include_resolved ?? Boolean(input.query);
  const found = SECTION_IDS.flatMap((section) => [...shelf.newest(section)]).filter((thread) =>
    (resolvedToo || !thread.resolvedBy) &&
    (!mine || thread.posts.some((post) => post.kind === "message" && post.author.session === agent.session))
  );
  const threads = found.slice(0, input.limit ?? DEFAULT_LIMIT.threads).map((thread) => {
    const { thread_id, subject, author, last_at, resolved_at, waiting_on_person, undelivered, questions } =
      rowView(store, thread);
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
    data: { project: book.project, threads, total: found.length },
    text: [
      `${threads.length} of ${count(found.length, "thread")} in this project${
        mine ? " that you wrote in" : ""
      }.`,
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
    const thread = namedThread(context.store, input);
    return thread ? readOne(context, thread, input) : list(context, input);
  },
});
