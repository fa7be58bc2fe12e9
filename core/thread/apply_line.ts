/** What each kind of line does to its thread. A thread's state comes from applying its lines in order, and from nothing else. */
import { isEmptyDraft } from "../states.ts";
import { applyToConversation } from "./conversation.ts";
import type { Line, ThreadKind } from "./records.ts";
import {
  type DeliveryFacts,
  type MessageState,
  NO_QUESTIONS,
  type PostState,
  type QuestionFacts,
  type ReplyState,
  type ThreadState,
  total,
} from "./state.ts";
import { addTally, recounted } from "./tally.ts";

/** Gives one of the thread's posts, as it was before the line. */
export type PostLookup = (id: string) => PostState | undefined;

/** The thread after a line, and the posts that the line added or changed. */
export interface Change {
  thread: ThreadState;
  posts: PostState[];
}

/** The messages whose questions the items name, with each named question changed. */
function changeQuestions<Item extends { message_id: string; key: string }>(
  items: Item[],
  postOf: PostLookup,
  change: (item: Item) => Partial<QuestionFacts>,
): MessageState[] {
  if (!items.length) return [];
  return [...Map.groupBy(items, (item) => item.message_id)].flatMap(([id, named]) => {
    const message = postOf(id);
    if (message?.kind !== "message") return [];
    const changes = new Map(named.map((item) => [item.key, change(item)]));
    return {
      ...message,
      questions: message.questions.map((each) => ({ ...each, ...changes.get(each.key) })),
    };
  });
}

/** A thread just before its first line is applied. */
export function newThread(
  id: string,
  session: string,
  { seq, at }: { seq: number; at: string },
): ThreadState {
  return {
    id,
    firstMessageId: id,
    lastMessage: { id, seq: 0, session },
    lastSeq: seq,
    lastAt: at,
    seenSeq: 0,
    resolvedBy: null,
    resolvedAt: null,
    closedThrough: 0,
    answerable: NO_QUESTIONS,
    closed: NO_QUESTIONS,
    waitingSince: { seq, at },
    undelivered: 0,
    draftRevision: 0,
    draftSeq: null,
    heir: null,
  };
}

/** A message reopens a resolved thread, but the questions that the resolve closed stay closed. */
function addMessage(
  thread: ThreadState,
  { id, seq, at, record }: Line<"message">,
  postOf: PostLookup,
): Change {
  const { session } = record.author;
  const message: MessageState = {
    kind: "message",
    id,
    seq,
    threadId: thread.id,
    idempotency: record.idempotency,
    session,
    questions: record.questions.map(({ key, stopped, holds_up }) => ({
      key,
      stopped: stopped !== null,
      holdsUp: holds_up.length > 0,
      revision: 0,
      picked: false,
      supersededAt: null,
      sentIn: null,
    })),
    picksSeq: null,
  };
  const lastMessage = { id, seq, session };
  const waitingSince = record.questions.length && !total(thread.answerable)
    ? { seq, at }
    : thread.waitingSince;
  return {
    thread: {
      ...thread,
      firstMessageId: thread.lastMessage.seq ? thread.firstMessageId : id,
      lastMessage,
      heir: thread.heir?.to.session === session ? thread.heir : null,
      waitingSince,
      lastSeq: seq,
      lastAt: at,
      resolvedBy: null,
      resolvedAt: null,
    },
    posts: [message, ...changeQuestions(record.supersedes, postOf, () => ({ supersededAt: seq }))],
  };
}

/** Each addressee gets the answers to its own messages. The last author stands in for an asker that had gone. */
function deliveriesOf(
  { lastMessage }: ThreadState,
  { at, record }: Line<"reply">,
  answered: MessageState[],
): DeliveryFacts[] {
  const addresseeOf = ({ session }: MessageState): string =>
    record.to.some((to) => to.session === session) ? session : lastMessage.session;
  const parts = Map.groupBy(answered.toSorted((a, b) => a.seq - b.seq), addresseeOf);
  return record.to.map((to) => {
    const answers = (parts.get(to.session) ?? []).map(({ id }) => id);
    return {
      addressee: to.session,
      to,
      answers,
      state: "pending",
      attempt: 0,
      at,
      chosen: false,
      now: record.now,
    };
  });
}

function addReply(thread: ThreadState, line: Line<"reply">, postOf: PostLookup): Change {
  const { id, seq, at, record } = line;
  const answers = record.answers.map(({ message_id, revision, answer: { key } }) => ({
    message_id,
    key,
    revision,
  }));
  const answered = changeQuestions(
    answers,
    postOf,
    ({ revision }) => ({ revision, picked: false, sentIn: { id, seq } }),
  );
  const deliveries = deliveriesOf(thread, line, answered);
  const reply: ReplyState = {
    kind: "reply",
    id,
    seq,
    threadId: thread.id,
    idempotency: record.idempotency,
    deliveries,
  };
  const seenSeq = Math.max(thread.seenSeq, postOf(record.reply_to)?.seq ?? 0);
  // A Send uses up the draft that it names. That draft's line is then removed, so a rebuild may never see it.
  const used = record.draft_revision;
  const draft = used !== null && used >= thread.draftRevision && { draftRevision: used + 1, draftSeq: null };
  return { thread: { ...thread, ...draft, seenSeq, lastSeq: seq, lastAt: at }, posts: [reply, ...answered] };
}

function setPicks({ id, seq, record: { picks } }: Line<"picks">, postOf: PostLookup): PostState[] {
  const message = postOf(id);
  if (message?.kind !== "message") return [];
  const questions = message.questions.map((question) => {
    const pick = picks[question.key];
    return pick && !question.sentIn
      ? { ...question, revision: pick.revision, picked: pick.answer !== null }
      : question;
  });
  return [{ ...message, questions, picksSeq: seq }];
}

/** A crash can leave the line of a draft that a later reply has used up. That line counts for nothing. */
function setDraft(
  thread: ThreadState,
  { seq, record }: Line<"draft">,
): ThreadState {
  const { revision } = record;
  if (revision < thread.draftRevision && seq < thread.lastSeq) return thread;
  return { ...thread, draftRevision: revision, draftSeq: isEmptyDraft(record) ? null : seq };
}

function setResolution(thread: ThreadState, { at, record: { by } }: Line<"resolution">): ThreadState {
  const unsettled = addTally(thread.answerable, thread.closed);
  return by
    ? {
      ...thread,
      resolvedBy: by,
      resolvedAt: at,
      closedThrough: thread.lastSeq,
      answerable: NO_QUESTIONS,
      closed: unsettled,
    }
    : {
      ...thread,
      resolvedBy: null,
      resolvedAt: null,
      closedThrough: 0,
      answerable: unsettled,
      closed: NO_QUESTIONS,
    };
}

function setDelivery(thread: ThreadState, { at, record }: Line<"delivery">, postOf: PostLookup): Change {
  const { reply_id, addressee, to, state, attempt, chosen = false, now } = record;
  const reply = postOf(reply_id);
  if (reply?.kind !== "reply") return { thread, posts: [] };
  const changed = { to, state, attempt, at, chosen, now };
  const from = reply.deliveries.find((each) => each.addressee === addressee)?.to.session ?? to.session;
  const deliveries = reply.deliveries.map((each) =>
    each.addressee === addressee ? { ...each, ...changed } : each
  );
  return {
    thread: chosen && from !== to.session ? { ...thread, heir: { from, to } } : thread,
    posts: [{ ...reply, deliveries }],
  };
}

function effectOf(thread: ThreadState, line: Line<ThreadKind>, postOf: PostLookup): Change {
  switch (line.kind) {
    case "message":
      return addMessage(thread, line, postOf);
    case "reply":
      return addReply(thread, line, postOf);
    case "picks":
      return { thread, posts: setPicks(line, postOf) };
    case "draft":
      return { thread: setDraft(thread, line), posts: [] };
    case "seen":
      return { thread: { ...thread, seenSeq: line.record.seq }, posts: [] };
    case "resolution":
      return { thread: setResolution(thread, line), posts: [] };
    case "delivery":
      return setDelivery(thread, line, postOf);
    case "conversation":
    case "typed":
    case "turn_start":
    case "turn_end":
    case "quit":
      return { thread, posts: [] };
  }
}

/**
 * Applies one line to a thread. It changes none of its arguments. It gives undefined for a line that has no place:
 * one before the thread's first readable message or opening, or a second post with the same id.
 */
export function applyLine(
  before: ThreadState | undefined,
  line: Line<ThreadKind>,
  postOf: PostLookup,
): Change | undefined {
  const opens = line.kind === "message" || line.kind === "conversation";
  const start = before ??
    (opens ? newThread(line.record.thread_id, line.record.author.session, line) : undefined);
  if (!start || ((line.kind === "message" || line.kind === "reply") && postOf(line.id))) return undefined;
  const { thread, posts } = effectOf(start, line, postOf);
  const counted = posts.reduce((sum, post) => recounted(sum, postOf(post.id), post), thread);
  return { thread: applyToConversation(counted, line), posts };
}
