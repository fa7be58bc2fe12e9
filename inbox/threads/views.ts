/** The index and the lines behind it, as wire shapes. */
import {
  perSection,
  questionState,
  SECTION_IDS,
  SECTION_LABELS,
  sectionOf,
  WAITING_SECTIONS,
} from "../../core/states.ts";
import { plainLine } from "../../core/prose.ts";
import type * as wire from "../../core/wire.ts";
import type { Shelf } from "../../store/shelf.ts";
import type { Store } from "../../store/history/history.ts";
import type { Addressed, MessageEntry, Post, ReplyEntry, ThreadState } from "../../core/thread/state.ts";

export function messageView(store: Store, message: MessageEntry): wire.AgentMessage {
  const { id, seq, thread } = message;
  const { at, record } = store.read(message);
  const picks = message.picks && store.read(message.picks).record.picks;
  const replies = new Set(message.slots.flatMap((slot) => slot.sentIn ?? []));
  const sent = [...replies].flatMap((reply) => store.read(reply).record.answers).filter((each) =>
    each.message_id === id
  );
  const questions = record.questions.map((question, i): wire.Question => {
    const { revision, picked, superseded, sentIn } = message.slots[i]!;
    const source = sentIn ? sent.find(({ answer }) => answer.key === question.key) : picks?.[question.key];
    return {
      ...question,
      message_id: id,
      state: questionState({
        sent: sentIn !== null,
        superseded,
        picked,
        resolved: thread.resolvedBy !== null,
      }),
      answer: source?.answer ?? null,
      revision,
      sent_revision: sentIn && revision,
    };
  });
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

function deliveryStatus({ presence }: Store, { state, to, reply }: Addressed): wire.DeliveryStatus {
  if (state !== "pending") return state;
  if (presence.isGone(to.session)) return "gone";
  return presence.canWake(to.session) || presence.withholds(to.session, reply) ? "turn" : "no_wake";
}

export function replyView(store: Store, reply: ReplyEntry): wire.Reply {
  const { at, record } = store.read(reply);
  return {
    message_id: reply.id,
    thread_id: reply.thread.id,
    seq: reply.seq,
    reply_to: record.reply_to,
    created_at: at,
    author: { kind: "person" },
    body: record.body,
    questions: [],
    attachments: record.attachments,
    words: record.body.slice(...record.words_at),
    answers: record.answers.map(({ answer }) => answer),
    deliveries: reply.deliveries.map((each) => ({
      to: each.to,
      status: deliveryStatus(store, each),
      at: each.at,
    })),
  };
}

export function postView(store: Store, post: Post): wire.Message {
  return post.kind === "message" ? messageView(store, post) : replyView(store, post);
}

/** The questions of every message that a reply answers, as they are now. */
export function answeredQuestions(store: Store, reply: ReplyEntry): wire.Question[] {
  const { answers, reply_to } = store.read(reply).record;
  return [...new Set([...answers.map((answer) => answer.message_id), reply_to])].flatMap((id) => {
    const post = store.catalog.findPost(id);
    return post?.kind === "message" ? messageView(store, post).questions : [];
  });
}

export function threadHead({ id, project, subject, resolvedAt, resolvedBy }: ThreadState): wire.ThreadHead {
  return { thread_id: id, project, subject, resolved_at: resolvedAt, resolved_by: resolvedBy };
}

function agentStatus({ presence }: Store, thread: ThreadState): wire.AgentStatus {
  const { session } = thread.lastMessage.author;
  if (presence.isWaiting(session, thread.id)) return "waiting";
  return presence.isGone(session) ? "gone" : "present";
}

export function draftView(store: Store, thread: ThreadState): wire.Draft {
  const { text = "", attachments = [] } = thread.draft ? store.read(thread.draft).record : {};
  return { text, attachments, revision: thread.draftRevision };
}

export function threadView(store: Store, thread: ThreadState): wire.Thread {
  return {
    ...threadHead(thread),
    agent_status: agentStatus(store, thread),
    seen_seq: thread.seenSeq,
    draft: draftView(store, thread),
    messages: thread.posts.map((post) => postView(store, post)),
  };
}

export function rowView(store: Store, thread: ThreadState): wire.Row {
  const unsent = thread.resolvedBy ? [] : thread.unsent;
  const open = unsent.filter((slot) => !slot.picked);
  const first = open[0] ?? unsent[0];
  return {
    ...threadHead(thread),
    section: sectionOf(thread),
    author: thread.lastMessage.author,
    agent_status: agentStatus(store, thread),
    last_at: thread.lastAt,
    last_seq: thread.lastSeq,
    waiting_on_person: unsent.length > 0,
    unseen: thread.unseen,
    has_draft: thread.hasDraft,
    undelivered: thread.undelivered,
    questions: {
      open: open.length,
      picked: unsent.length - open.length,
      stopped: unsent.some((slot) => slot.stopped),
      holds_up: [...new Set(unsent.flatMap((slot) => slot.holdsUp))],
      prompt: first ? plainLine(first.prompt, 200) : null,
    },
  };
}

export interface Page {
  /** Rows in each section. */
  limit: number;
  /** Only this section. */
  section?: wire.SectionId;
  before?: number;
}

export function sectionsView(store: Store, shelf: Shelf, { limit, section, before }: Page): wire.Section[] {
  return (section ? [section] : SECTION_IDS).map((id) => {
    const threads = shelf.newest(id, before).take(limit + 1).toArray();
    const more = threads.splice(limit).length > 0;
    return {
      id,
      label: SECTION_LABELS[id],
      total: shelf.count(id),
      threads: threads.map((thread) => rowView(store, thread)),
      next: more ? threads.at(-1)?.lastSeq ?? null : null,
    };
  });
}

export function projectsView(store: Store): wire.ProjectSummary[] {
  return [...store.catalog.books.values()].flatMap(({ project, shelf }) => {
    const sum = (ids: readonly wire.SectionId[]): number =>
      ids.reduce((total, id) => total + shelf.count(id), 0);
    const counts = perSection((id) => shelf.count(id));
    return project ? [{ ...project, counts, threads: sum(SECTION_IDS), waiting: sum(WAITING_SECTIONS) }] : [];
  }).sort((a, b) => a.name.localeCompare(b.name) || a.root.localeCompare(b.root));
}
