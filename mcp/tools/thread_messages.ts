/** `read_thread` with an id: a thread's nearest messages whole, and a line for each of the next. */
import { invalid } from "../../core/errors.ts";
import { firstLine } from "../../core/prose.ts";
import { questionName } from "../../core/reply_text.ts";
import { count } from "../../core/text.ts";
import { type PostState, type ThreadState, total } from "../../core/thread/state.ts";
import type { Outcome } from "../../core/tools/call.ts";
import type { READ_THREAD } from "../../core/tools/specs.ts";
import { isOpening, isReply } from "../../core/posts.ts";
import type { AgentMessage, Reply } from "../../core/wire.ts";
import { findDeliveries } from "../../inbox/delivery/delivery.ts";
import { handOver, handOverPage } from "../../inbox/delivery/hand_over.ts";
import type { Inbox } from "../../inbox/inbox.ts";
import { headForAgents, postView } from "../../inbox/threads/views.ts";
import { fit, pageOf, readOnText } from "../fit.ts";
import { threadUrl } from "../../core/thread_url.ts";
import { briefQuestion, type Context, type InputOf, type Served, waitCall } from "../tool.ts";

type Message = AgentMessage | Reply;
type Input = InputOf<typeof READ_THREAD>;

const DEFAULT_LIMIT = 5;
/** Whole messages stop at this many characters, to spare the agent's context. The first is not held to it. */
const WHOLE_BUDGET = 40_000;
const SUMMARIES = { most: 30, size: 250 };

function speaker(message: Message): string {
  return isReply(message) ? "the person" : message.author.name;
}

function seqAfter({ index }: Inbox, thread: ThreadState, after: string): number {
  if (/^\d+$/.test(after)) return Number(after);
  const post = index.post(after);
  if (post?.threadId === thread.id) return post.seq;
  throw invalid("after", "after must be a cursor or the id of a message in this thread.");
}

/** The posts to show, the most wanted first, and how many there are in that range. */
function nearestPosts(
  inbox: Inbox,
  thread: ThreadState,
  input: Input,
): { posts: PostState[]; inRange: number } {
  const { index } = inbox;
  const after = input.after === undefined ? undefined : seqAfter(inbox, thread, input.after);
  const post = index.post(input.message_id ?? "");
  const named = post?.threadId === thread.id && post.seq > (after ?? 0) ? [post] : [];
  if (input.offset !== undefined && named.length) return { posts: named, inRange: 1 };
  if (input.offset) {
    throw invalid("offset", "offset needs the message_id of the message to read on in.");
  }
  const limit = (input.limit ?? DEFAULT_LIMIT) + SUMMARIES.most;
  const range = index.posts(thread.id, { after, newestFirst: after === undefined, limit });
  return {
    posts: [...named, ...range.filter(({ id }) => id !== named[0]?.id)],
    inRange: index.countPosts(thread.id, after),
  };
}

function summaryOf(
  message: Message,
): { message_id: string; from: string; created_at: string; summary: string } {
  const { message_id, created_at, body } = message;
  return { message_id, from: speaker(message), created_at, summary: firstLine(body, 100) };
}

/** The thread shows each reply whole, so an addressee is told when the words in one were written to somebody else. */
function othersWordsText(messages: Message[], session: string): string {
  const ids = messages.filter(isReply).filter(({ words_to, deliveries }) =>
    words_to && !words_to.includes(session) && deliveries.some(({ to }) => to.session === session)
  ).map(({ message_id }) => message_id);
  return ids.length
    ? `The person's words and files in ${ids.join(", ")} are for another session: do not act on them. `
    : "";
}

export function readMessages(context: Context, thread: ThreadState, input: Input): Served {
  const { inbox, url, way, shim } = context;
  const { limit = DEFAULT_LIMIT, offset = 0 } = input;
  const { posts, inRange } = nearestPosts(inbox, thread, input);
  const nearest = posts.map((post) => postView(inbox, post, thread)).filter((each) => !isOpening(each));
  const [head, all, open] = [
    headForAgents(inbox, thread),
    inbox.index.countPosts(thread.id),
    total(thread.answerable),
  ];
  const { session } = context.agentIn(thread.id);
  const link = threadUrl(url, thread.id);
  const bySeq = (a: Message, b: Message): number => a.seq - b.seq;

  const { shown, isPage, ...outcome } = fit(
    shim?.limit,
    (room): Outcome & { shown: Message[]; isPage: boolean } => {
      const [first, ...others] = nearest;
      const rest = first?.body.slice(offset) ?? "";
      const page = pageOf(rest, room);
      const more = first && page.length < rest.length &&
        { message_id: first.message_id, offset: offset + page.length };
      let left = Math.min(room, WHOLE_BUDGET) - rest.length;
      const fitting = others.slice(0, limit - 1).filter(({ body }) => (left -= body.length) >= 0);
      const shown = [...first ? [{ ...first, body: page }] : [], ...fitting].sort(bySeq);
      const mostSummaries = Math.min(SUMMARIES.most, Math.floor((room - rest.length) / SUMMARIES.size));
      const summaries = others.slice(fitting.length).slice(0, Math.max(0, mostSummaries)).sort(bySeq).map(
        summaryOf,
      );
      // The bodies hold the questions too, so this list is the first thing left out when room is short.
      const messages = shown.map(({ message_id, reply_to, author, created_at, body, questions }) => (
        {
          message_id,
          reply_to,
          author,
          created_at,
          body,
          questions: room === Infinity ? questions.map(briefQuestion) : [],
        }
      ));
      const notWhole = inRange - shown.length - (posts.length - nearest.length);
      return {
        data: { ...(more && { more }), thread: { ...head, messages, summaries, total: all }, url: link },
        text: [
          `Thread ${thread.id}, ${JSON.stringify(head.subject)}: ${count(all, "message")}, ${
            thread.resolvedBy ? "resolved" : count(open, "open question")
          }. ${link}`,
          summaries.map((each) => `- ${each.message_id}, ${each.from}: ${each.summary}`).join("\n"),
          ...shown.map((message, i) =>
            [
              `--- ${message.message_id}, from ${speaker(message)}, ${message.created_at}`,
              message.body,
              ...messages[i]!.questions.map((question) => `[${questionName(question)} is ${question.state}]`),
            ].join("\n")
          ),
        ],
        next: othersWordsText(shown, session) + (more ? readOnText(more.message_id, more.offset) : [
          notWhole
            ? `${count(notWhole, "message")} not shown whole: pass one as message_id, or page with after.`
            : "",
          open
            ? `To wait for an answer, call ${waitCall(thread.id, thread.lastMessage.seq)}.`
            : "To add to it, call send_message with reply_to.",
        ].join(" ").trim()),
        shown,
        isPage: Boolean(more),
      };
    },
  );

  const deliveries = shown.flatMap(({ message_id }) => findDeliveries(inbox, session, message_id));
  if (!isPage) return { ...outcome, handed: handOver(inbox, way, deliveries) };
  handOverPage(inbox, deliveries);
  return outcome;
}
