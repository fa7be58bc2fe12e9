/** A thread and its posts as wire shapes: their states from the index, and their text from their lines. */
import { deliveryStatus } from "../../core/delivery/status.ts";
import { resumeCommand } from "../../core/sessions/abilities.ts";
import {
  type MessageState,
  type PostState,
  questionState,
  type ReplyState,
  type ThreadState,
  total,
} from "../../core/thread/state.ts";
import type * as wire from "../../core/wire.ts";
import { isOpening } from "../../core/posts.ts";
import { deliveriesOf, type Delivery, hasWords } from "../delivery/delivery.ts";
import type { Inbox } from "../inbox.ts";
import { projectOf, threadOf } from "./find.ts";

/** The answer to each of a message's questions that has one, sent or picked, by key. */
function answersOf(
  { history }: Inbox,
  { id, threadId, questions, picksSeq }: MessageState,
): Map<string, wire.Answer | null> {
  const hasPick = questions.some(({ picked, sentIn }) => picked && !sentIn);
  const picks = hasPick && picksSeq
    ? history.read({ threadId, kind: "picks", id, seq: picksSeq }).record.picks
    : {};
  const answers = new Map(Object.entries(picks).map(([key, { answer }]) => [key, answer]));
  const replies = new Map(questions.flatMap(({ sentIn }) => sentIn ? [[sentIn.id, sentIn]] : []));
  for (const reply of replies.values()) {
    for (const { message_id, answer } of history.read({ ...reply, threadId, kind: "reply" }).record.answers) {
      if (message_id === id) answers.set(answer.key, answer);
    }
  }
  return answers;
}

export function messageView(
  inbox: Inbox,
  message: MessageState,
  thread: ThreadState = threadOf(inbox, message),
): wire.AgentMessage {
  const { id, seq } = message;
  const { at, record } = inbox.history.read(message);
  const answers = answersOf(inbox, message);
  const questions = message.questions.map((facts, i): wire.Question => ({
    ...record.questions[i]!,
    message_id: id,
    state: questionState(thread, message, facts),
    answer: answers.get(facts.key) ?? null,
    revision: facts.revision,
    sent_revision: facts.sentIn ? facts.revision : null,
  }));
  const { reply_to, author, body, attachments } = record;
  return {
    message_id: id,
    thread_id: thread.id,
    seq,
    reply_to,
    created_at: at,
    author,
    body,
    questions,
    attachments,
  };
}

/** A session is resumed in the folder that it last wrote from. */
function resumeOf(inbox: Inbox, { reply, facts: { to, answers } }: Delivery): string | null {
  const { author } = inbox.history.message(answers.at(-1) ?? threadOf(inbox, reply).lastMessage.id).record;
  return resumeCommand(inbox.hosts.get(to.host), to.session, author.worktree);
}

function deliveryView(inbox: Inbox, delivery: Delivery): wire.ShownDelivery {
  const { presence, live } = inbox;
  const { reply, session, state, facts: { to, at } } = delivery;
  const status = deliveryStatus(state, presence.reach(session, reply.threadId));
  return {
    to,
    status,
    at,
    fault: status === "no_wake" ? presence.faultOf(session) : undefined,
    blocked: status === "turn" && live.isBlocked(session) || undefined,
    resume: status === "gone" ? resumeOf(inbox, delivery) : undefined,
  };
}

export function replyView(inbox: Inbox, reply: ReplyState): wire.Reply {
  const { at, record } = inbox.history.read(reply);
  const deliveries = deliveriesOf(inbox, reply);
  return {
    message_id: reply.id,
    thread_id: reply.threadId,
    seq: reply.seq,
    reply_to: record.reply_to,
    created_at: at,
    author: { kind: "person" },
    body: record.body,
    questions: [],
    attachments: record.attachments,
    words: record.body.slice(...record.words_at),
    words_to: record.words_to &&
      [...new Set(deliveries.filter(({ facts }) => hasWords(record, facts)).map(({ session }) => session))],
    answers: record.answers.map(({ answer, message_id }) => ({ ...answer, message_id })),
    comments: record.comments,
    deliveries: deliveries.map((each) => deliveryView(inbox, each)),
  };
}

export function postView(inbox: Inbox, post: PostState, thread: ThreadState): wire.Message {
  return post.kind === "message" ? messageView(inbox, post, thread) : replyView(inbox, post);
}

/** The questions of these posts as they are now. A post that is named twice counts once. */
export function questionsIn(inbox: Inbox, postIds: string[]): wire.Question[] {
  return [...new Set(postIds)].flatMap((id) => {
    const post = inbox.index.post(id);
    return post?.kind === "message" ? messageView(inbox, post).questions : [];
  });
}

/** The questions of every message that a reply answers. */
export function answeredQuestions(inbox: Inbox, reply: ReplyState): wire.Question[] {
  const { answers, reply_to } = inbox.history.read(reply).record;
  return questionsIn(inbox, [...answers.map((answer) => answer.message_id), reply_to]);
}

export function subjectOf({ history, rowTexts }: Inbox, { id, firstMessageId }: ThreadState): string {
  return rowTexts.get(id)?.subject ?? history.message(firstMessageId).record.subject;
}

export function threadHead(inbox: Inbox, thread: ThreadState): wire.ThreadHead {
  return {
    thread_id: thread.id,
    project: inbox.rowTexts.get(thread.id)?.project ?? projectOf(inbox, thread.id),
    subject: subjectOf(inbox, thread),
    resolved_at: thread.resolvedAt,
    resolved_by: thread.resolvedBy,
  };
}

export function agentStatus(
  { presence }: Inbox,
  { id, lastMessage: { session } }: ThreadState,
): wire.AgentStatus {
  if (presence.isWaiting(session, id)) return "waiting";
  return presence.isGone(session) ? "gone" : "present";
}

export function draftView({ history }: Inbox, { id, draftSeq, draftRevision }: ThreadState): wire.Draft {
  const { text = "", attachments = [], comments, written_for } = draftSeq
    ? history.read({ threadId: id, kind: "draft", id, seq: draftSeq }).record
    : {};
  return { text, attachments, comments, written_for, revision: draftRevision };
}

function typedAt(
  { live }: Inbox,
  { answerable, lastMessage, lastAt, lastSeq }: ThreadState,
): string | undefined {
  const { typedAt: at, typedAfter } = live.latest(lastMessage.session) ?? {};
  if (!at || !total(answerable)) return undefined;
  // The wall clock can be set back, so it decides only for typing that this server did not see happen.
  const isLater = typedAfter === undefined ? at > lastAt : typedAfter >= lastSeq;
  return isLater ? at : undefined;
}

/** A thread's view. Without `posts` it has every post, except the empty opening of a thread that the person began. */
export function threadView(inbox: Inbox, thread: ThreadState, posts?: PostState[]): wire.Thread {
  const messages = (posts ?? inbox.index.posts(thread.id)).map((post) => postView(inbox, post, thread));
  return {
    ...threadHead(inbox, thread),
    agent_status: agentStatus(inbox, thread),
    typed_at: typedAt(inbox, thread),
    seen_seq: thread.seenSeq,
    draft: draftView(inbox, thread),
    messages: posts ? messages : messages.filter((message) => !isOpening(message)),
  };
}
