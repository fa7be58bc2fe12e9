/** A thread and its posts as wire shapes: their states from the index, and their text from their lines. */
import { deliveryStatus } from "../../core/delivery/status.ts";
import { resumeCommand } from "../../core/sessions/abilities.ts";
import {
  type MessageState,
  type PostState,
  questionState,
  type ReplyState,
  sessionOf,
  type ThreadState,
  total,
} from "../../core/thread/state.ts";
import type * as wire from "../../core/wire.ts";
import { isOpening } from "../../core/posts.ts";
import type { PostOutline } from "../../store/history/index/queries.ts";
import { storedFacts, SUBJECT_FOR_AGENTS, subjectIn } from "../conversations/facts.ts";
import { factsOf } from "../conversations/unstored.ts";
import { turnPostView, turnsShownIn } from "../conversations/turn_views.ts";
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

/** A session is resumed where it was started. Without a conversation that is not known, so the folder that it last wrote from stands in. */
function resumeOf(
  inbox: Inbox,
  { reply, facts: { to, answers } }: Delivery,
): Pick<wire.ShownDelivery, "resume" | "start_folder"> {
  const start_folder = storedFacts(inbox.history, to.session)?.start_folder ??
    (answers.length ? inbox.history.message(answers.at(-1)!).record : namesOf(inbox, threadOf(inbox, reply)))
      .author.worktree;
  return { start_folder, resume: resumeCommand(inbox.hosts.get(to.host), to.session, start_folder) };
}

function deliveryView(inbox: Inbox, delivery: Delivery): wire.ShownDelivery {
  const { presence, live } = inbox;
  const { reply, session, state, facts: { to, at, now } } = delivery;
  const status = deliveryStatus(state, presence.reach(session, reply.threadId));
  return {
    to,
    status,
    at,
    fault: status === "no_wake" ? presence.faultOf(session) : undefined,
    now: status === "turn" && now && live.latest(session)?.steers || undefined,
    blocked: status === "turn" && live.isBlocked(session) || undefined,
    ...status === "gone" && resumeOf(inbox, delivery),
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

export function postView(inbox: Inbox, post: PostState, thread: ThreadState): wire.AgentMessage | wire.Reply {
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

type Names = Pick<wire.Row, "project" | "subject" | "author">;

export function namesOf(inbox: Inbox, thread: ThreadState): Names {
  const { history, rowTexts } = inbox;
  const known = rowTexts.get(thread.id);
  if (known) return known;
  const facts = factsOf(inbox, thread);
  if (facts) return { project: facts.project, subject: subjectIn(facts), author: facts.author };
  const first = history.message(thread.firstMessageId);
  const last = thread.lastMessage.id === first.id ? first : history.message(thread.lastMessage.id);
  return { project: projectOf(inbox, thread.id), subject: first.record.subject, author: last.record.author };
}

export function subjectForAgents(inbox: Inbox, thread: ThreadState): string {
  return thread.conversation ? SUBJECT_FOR_AGENTS : namesOf(inbox, thread).subject;
}

export function threadHead(
  thread: ThreadState,
  { project, subject }: Omit<Names, "author">,
): wire.ThreadHead {
  return {
    thread_id: thread.id,
    kind: thread.conversation ? "conversation" : "messages",
    project,
    subject,
    resolved_at: thread.resolvedAt,
    resolved_by: thread.resolvedBy,
  };
}

export function headForAgents(inbox: Inbox, thread: ThreadState): wire.ThreadHead {
  return threadHead(thread, {
    project: namesOf(inbox, thread).project,
    subject: subjectForAgents(inbox, thread),
  });
}

export function agentStatus({ presence }: Inbox, thread: ThreadState): wire.AgentStatus {
  const session = sessionOf(thread);
  if (presence.isWaiting(session, thread.id)) return "waiting";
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

function shownView(inbox: Inbox, thread: ThreadState, { kind, id, seq }: PostOutline): wire.Message[] {
  if (kind === "typed" || kind === "turn_end") {
    return [turnPostView(inbox.history.read({ threadId: thread.id, kind, id, seq }))];
  }
  const post = inbox.index.post(id);
  return post ? [postView(inbox, post, thread)] : [];
}

/** The posts that a folded view shows, and the seq after which it shows other threads' turns. */
export interface Shown {
  posts: PostOutline[];
  turnsAfter: number;
}

/** A thread's view. Without `shown` it has every post, except the empty opening of a thread that the person began. */
export function threadView(inbox: Inbox, thread: ThreadState, shown?: Shown): wire.Thread {
  const posts = shown?.posts ?? inbox.index.outline(thread.id);
  const messages = posts.flatMap((post) => shownView(inbox, thread, post));
  const [names, agent_status] = [namesOf(inbox, thread), agentStatus(inbox, thread)];
  const { host, session } = names.author;
  const start_folder = factsOf(inbox, thread)?.start_folder;
  return {
    ...threadHead(thread, names),
    author: names.author,
    agent_status,
    start_folder,
    resume: start_folder &&
      (agent_status === "gone" ? resumeCommand(inbox.hosts.get(host), session, start_folder) : null),
    typed_at: thread.conversation ? undefined : typedAt(inbox, thread),
    seen_seq: thread.seenSeq,
    draft: draftView(inbox, thread),
    messages: shown ? messages : messages.filter((message) => !isOpening(message)),
    turns: turnsShownIn(inbox, thread.id, shown?.turnsAfter),
  };
}
