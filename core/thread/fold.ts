/** What each kind of line does to its thread, and the entry that stands for it in memory. */
import type { Attachment, ParsedQuestion } from "../wire.ts";
import type { Catalog } from "../../store/catalog.ts";
import type { Span } from "../../store/history/log.ts";
import type { Kind, Line } from "./records.ts";
import {
  type Entry,
  type MessageEntry,
  NONE,
  type Post,
  type ReplyEntry,
  type Slot,
  type ThreadState,
  without,
} from "./state.ts";

/** A row shows no more than this of a prompt. */
const ROW_TEXT = 300;

function toSlot({ key, prompt, stopped, holds_up }: ParsedQuestion): Slot {
  return {
    key,
    prompt: prompt.slice(0, ROW_TEXT),
    stopped: stopped !== null,
    holdsUp: holds_up.length ? holds_up : NONE,
    revision: 0,
    picked: false,
    superseded: false,
    sentIn: null,
  };
}

function slotsOf({ book }: ThreadState, messageId: string): readonly Slot[] {
  const post = book.findPost(messageId);
  return post?.kind === "message" ? post.slots : NONE;
}

function addPost(post: Post, at: string, attachments: Attachment[]): Post {
  const { thread } = post;
  for (const { sha256 } of attachments) thread.blobs = thread.blobs.concat(sha256);
  // An empty array grows by seventeen places at its first push.
  if (thread.posts.length) thread.posts.push(post);
  else thread.posts = [post];
  thread.lastAt = at;
  thread.lastSeq = post.seq;
  thread.book.addPost(post);
  return post;
}

function addMessage(
  catalog: Catalog,
  thread: ThreadState,
  { seq, at, id, record }: Line<"message">,
  { offset, length }: Span,
): Entry {
  const slots = record.questions.length ? record.questions.map(toSlot) : NONE;
  const message: MessageEntry = {
    kind: "message",
    seq,
    id: id === thread.id ? thread.id : id,
    log: thread.log,
    offset,
    length,
    thread,
    author: catalog.shared(record.author),
    idempotency: record.idempotency,
    slots,
    picks: null,
  };
  for (const { message_id, key } of record.supersedes) {
    const slot = slotsOf(thread, message_id).find((each) => each.key === key);
    if (slot) slot.superseded = true;
    thread.unsent = without(thread.unsent, (each) => each === slot);
  }
  if (slots.length) thread.unsent = thread.unsent.length ? thread.unsent.concat(slots) : slots;
  thread.lastMessage = message;
  thread.resolvedAt = thread.resolvedBy = null;
  return addPost(message, at, record.attachments);
}

function addReply(
  catalog: Catalog,
  thread: ThreadState,
  { seq, at, id, record }: Line<"reply">,
  { offset, length }: Span,
): Entry {
  const { idempotency } = record;
  const reply: ReplyEntry = {
    kind: "reply",
    seq,
    id,
    log: thread.log,
    offset,
    length,
    thread,
    idempotency,
    deliveries: NONE,
  };
  reply.deliveries = record.to.map((to) => ({
    reply,
    addressee: to.session,
    to,
    state: "pending",
    attempt: 0,
    at,
  }));
  for (const delivery of reply.deliveries) catalog.addressees.add(delivery);
  for (const { message_id, revision, answer } of record.answers) {
    const slot = slotsOf(thread, message_id).find(({ key }) => key === answer.key);
    if (slot) Object.assign(slot, { revision, sentIn: reply });
  }
  thread.unsent = without(thread.unsent, (slot) => slot.sentIn !== null);
  if (record.draft_revision === thread.draftRevision) {
    thread.draft = null;
    thread.draftBlobs = NONE;
    thread.draftRevision++;
  }
  thread.seenSeq = Math.max(thread.seenSeq, thread.book.findPost(record.reply_to)?.seq ?? 0);
  return addPost(reply, at, record.attachments);
}

function setPicks(thread: ThreadState, entry: Entry<"picks">, { picks }: Line<"picks">["record"]): Entry {
  const message = thread.book.findPost(entry.id);
  if (message?.kind !== "message") return entry;
  message.picks = entry;
  for (const slot of message.slots) {
    const pick = picks[slot.key];
    if (!pick || slot.sentIn) continue;
    slot.revision = pick.revision;
    slot.picked = pick.answer !== null;
  }
  return entry;
}

function setDelivery(
  catalog: Catalog,
  thread: ThreadState,
  { at, record: { reply_id, addressee, to, state, attempt } }: Line<"delivery">,
): void {
  const reply = thread.book.findPost(reply_id);
  const delivery = reply?.kind === "reply" && reply.deliveries.find((each) => each.addressee === addressee);
  if (!delivery) return;
  catalog.addressees.remove(delivery);
  catalog.addressees.add(Object.assign(delivery, { to, state, attempt, at }));
}

export function takeEffect(
  catalog: Catalog,
  thread: ThreadState,
  line: Line<Exclude<Kind, "deleted">>,
  span: Span,
): Entry {
  if (line.kind === "message") return addMessage(catalog, thread, line, span);
  if (line.kind === "reply") return addReply(catalog, thread, line, span);
  const entry = <K extends Kind>(kind: K): Entry<K> => ({
    kind,
    seq: line.seq,
    id: line.id,
    log: thread.log,
    offset: span.offset,
    length: span.length,
    thread,
  });
  switch (line.kind) {
    case "picks":
      return setPicks(thread, entry("picks"), line.record);
    case "draft": {
      const draft = entry("draft");
      thread.draftBlobs = line.record.attachments.map(({ sha256 }) => sha256);
      thread.draft = line.record.text || thread.draftBlobs.length ? draft : null;
      thread.draftRevision = line.record.revision;
      return draft;
    }
    case "seen":
      thread.seenSeq = line.record.seq;
      break;
    case "resolution":
      thread.resolvedBy = line.record.by;
      thread.resolvedAt = line.record.by && line.at;
      break;
    case "delivery":
      setDelivery(catalog, thread, line);
  }
  return entry(line.kind);
}
