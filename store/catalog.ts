/** The index of every log. `apply` alone changes it, at start and after each write alike. */
import { InboxError } from "../core/errors.ts";
import { sectionOf } from "../core/states.ts";
import { oneLine } from "../core/text.ts";
import type { AgentAuthor, Attachment, ParsedQuestion, Project } from "../core/wire.ts";
import type { Log, Span } from "./log.ts";
import type { Kind, Line } from "./records.ts";
import { indexAfter, Shelf } from "./shelf.ts";
import {
  type Addressed,
  type Entry,
  isUndelivered,
  type MessageEntry,
  NONE,
  type Post,
  type ReplyEntry,
  type Slot,
  ThreadState,
} from "./thread.ts";

/** What the index holds for one project's log. */
export class Book {
  /** Null while the log has no thread. */
  project: Project | null = null;
  shelf: Shelf = new Shelf();
  /** Messages and replies, in the log's order. */
  posts: Post[] = [];
  /** Agent messages by the hash of their idempotency key. */
  readonly keyed = new Map<string, readonly MessageEntry[]>();
  /** The content hashes of deleted messages. */
  readonly deletedSends = new Set<string>();
  /** Named threads, oldest first, by `threadName`. */
  readonly named = new Map<string, readonly ThreadState[]>();

  constructor(readonly log: Log) {}
}

export function threadName(worktree: string, name: string): string {
  return `${worktree}\n${name}`;
}

/** A row shows no more than this of a prompt or of what it holds up. */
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

function notFound(code: "thread_not_found" | "message_not_found", id: string): never {
  throw new InboxError(
    code,
    `Nothing has the id "${oneLine(id, 60)}". It is mistyped, or the person deleted it.`,
  );
}

export class Catalog {
  /** Every line, in seq order. */
  journal: Entry[] = [];
  shelf: Shelf = new Shelf();
  readonly books = new Map<Log, Book>();
  readonly threads = new Map<string, ThreadState>();
  readonly posts = new Map<string, Post>();
  /** Every delivery by the session that it is for, and those of them still undelivered. */
  readonly #addressed = new Map<string, Set<Addressed>>();
  readonly #owed = new Map<string, Set<Addressed>>();
  /** The latest author of each session, shared between its messages. */
  readonly #authors = new Map<string, AgentAuthor>();
  #loading = true;

  post(id: string): Post {
    return this.posts.get(id) ?? notFound("message_not_found", id);
  }

  /** The thread with that id, or the one that holds the message with it. */
  thread(id: string): ThreadState {
    return this.threads.get(id) ?? this.posts.get(id)?.thread ?? notFound("thread_not_found", id);
  }

  book(log: Log): Book {
    return this.books.getOrInsertComputed(log, () => new Book(log));
  }

  bookOfProject(id: string): Book {
    const book = this.books.values().find(({ project }) => project?.id === id);
    if (book) return book;
    throw new InboxError("project_not_found", `No project has the id "${oneLine(id, 60)}".`);
  }

  /** The first lines after a seq. */
  after(seq: number, most = Infinity): Entry[] {
    const first = indexAfter(this.journal, seq, (entry) => entry.seq);
    return this.journal.slice(first, first + most);
  }

  slot(messageId: string, key: string): Slot | undefined {
    const post = this.posts.get(messageId);
    return post?.kind === "message" ? post.slots.find((slot) => slot.key === key) : undefined;
  }

  addressedTo(session: string): Iterable<Addressed> {
    return this.#addressed.get(session) ?? NONE;
  }

  /** What a session has yet to get, oldest first. */
  owedTo(session: string): readonly Addressed[] {
    const owed = this.#owed.get(session);
    return owed?.size ? [...owed].sort((a, b) => a.reply.seq - b.reply.seq) : NONE;
  }

  /** Orders what was loaded. From here on, `apply` keeps the order. */
  finishLoading(): void {
    this.#loading = false;
    this.journal.sort((a, b) => a.seq - b.seq);
    for (const thread of this.threads.values()) thread.section = sectionOf(thread);
    this.shelf = Shelf.of(this.threads.values());
    for (const [log, threads] of Map.groupBy(this.threads.values(), (thread) => thread.log)) {
      this.book(log).shelf = Shelf.of(threads);
    }
  }

  apply(line: Line, log: Log, span: Span): void {
    const book = this.book(log);
    if (line.kind === "deleted") {
      this.#forget(book, line.record.thread_ids);
      for (const send of line.record.sends) book.deletedSends.add(send);
      this.journal.push(entryOf(line, log, span, null));
      return;
    }
    const thread = this.threads.get(line.record.thread_id) ??
      (line.kind === "message" ? this.#startThread(book, line) : undefined);
    // Its thread's messages were all on damaged lines.
    if (!thread) return;
    this.shelf.remove(thread);
    book.shelf.remove(thread);
    this.journal.push(this.#change(thread, line, span));
    if (this.#loading) return;
    thread.section = sectionOf(thread);
    this.shelf.add(thread);
    book.shelf.add(thread);
  }

  #startThread(book: Book, { record }: Line<"message">): ThreadState {
    book.project ??= record.project;
    const thread = new ThreadState(record.thread_id, book.project, record.subject, book.log);
    this.threads.set(thread.id, thread);
    if (record.thread_name) {
      const name = threadName(record.author.worktree, record.thread_name);
      book.named.set(name, [...book.named.get(name) ?? NONE, thread]);
    }
    return thread;
  }

  #change(thread: ThreadState, line: Line<Exclude<Kind, "deleted">>, span: Span): Entry {
    switch (line.kind) {
      case "message":
        return this.#addMessage(thread, line, span);
      case "reply":
        return this.#addReply(thread, line, span);
      case "picks": {
        const entry = entryOf(line, thread.log, span, thread);
        const message = this.posts.get(line.id);
        if (message?.kind !== "message") return entry;
        message.picks = entry;
        for (const slot of message.slots) {
          const pick = line.record.picks[slot.key];
          if (!pick || slot.sentIn) continue;
          slot.revision = pick.revision;
          slot.picked = pick.answer !== null;
        }
        return entry;
      }
      case "draft": {
        const entry = entryOf(line, thread.log, span, thread);
        thread.draftBlobs = line.record.attachments.map(({ sha256 }) => sha256);
        thread.draft = line.record.text || thread.draftBlobs.length ? entry : null;
        thread.draftRevision = line.record.revision;
        return entry;
      }
      case "seen":
        thread.seenSeq = line.record.seq;
        break;
      case "resolution":
        thread.resolvedBy = line.record.by;
        thread.resolvedAt = line.record.by && line.at;
        break;
      case "delivery": {
        const { reply_id, addressee, to, state, attempt } = line.record;
        const reply = this.posts.get(reply_id);
        const delivery = reply?.kind === "reply" &&
          reply.deliveries.find((each) => each.addressee === addressee);
        if (!delivery) break;
        this.#untrack(delivery);
        this.#track(Object.assign(delivery, { to, state, attempt, at: line.at }));
      }
    }
    return entryOf(line, thread.log, span, thread);
  }

  #addMessage(
    thread: ThreadState,
    { seq, at, id, record }: Line<"message">,
    { offset, length }: Span,
  ): Entry {
    const { idempotency } = record;
    const slots = record.questions.length ? record.questions.map(toSlot) : NONE;
    const author = this.#shared(record.author);
    const { log } = thread;
    const message: MessageEntry = {
      kind: "message",
      seq,
      id,
      log,
      offset,
      length,
      thread,
      author,
      idempotency,
      slots,
      picks: null,
    };
    for (const { message_id, key } of record.supersedes) {
      const slot = this.slot(message_id, key);
      if (slot) slot.superseded = true;
    }
    if (slots.length || record.supersedes.length) {
      thread.unsent = thread.unsent.filter((slot) => !slot.superseded).concat(slots);
    }
    if (idempotency) {
      const { keyed } = this.book(log);
      keyed.set(idempotency.key, keyed.get(idempotency.key)?.concat(message) ?? [message]);
    }
    thread.lastMessage = message;
    thread.resolvedAt = thread.resolvedBy = null;
    return this.#addPost(message, at, record.attachments);
  }

  #addReply(thread: ThreadState, { seq, at, id, record }: Line<"reply">, { offset, length }: Span): Entry {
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
    for (const delivery of reply.deliveries) this.#track(delivery);
    for (const { message_id, revision, answer } of record.answers) {
      const slot = this.slot(message_id, answer.key);
      if (slot) Object.assign(slot, { revision, sentIn: reply });
    }
    thread.unsent = thread.unsent.filter((slot) => !slot.sentIn);
    if (record.draft_revision === thread.draftRevision) {
      thread.draft = null;
      thread.draftBlobs = NONE;
      thread.draftRevision++;
    }
    thread.seenSeq = Math.max(thread.seenSeq, this.posts.get(record.reply_to)?.seq ?? 0);
    return this.#addPost(reply, at, record.attachments);
  }

  #addPost(post: Post, at: string, attachments: Attachment[]): Post {
    for (const { sha256 } of attachments) post.thread.blobs = post.thread.blobs.concat(sha256);
    post.thread.posts.push(post);
    post.thread.lastAt = at;
    post.thread.lastSeq = post.seq;
    this.posts.set(post.id, post);
    this.book(post.log).posts.push(post);
    return post;
  }

  #shared(author: AgentAuthor): AgentAuthor {
    const last = this.#authors.get(author.session);
    const same = last?.name === author.name && last.host === author.host && last.branch === author.branch &&
      last.worktree === author.worktree;
    if (same) return last;
    this.#authors.set(author.session, author);
    return author;
  }

  #track(delivery: Addressed): void {
    const { reply: { thread }, to: { session } } = delivery;
    this.#addressed.getOrInsertComputed(session, () => new Set()).add(delivery);
    if (!isUndelivered(delivery)) return;
    this.#owed.getOrInsertComputed(session, () => new Set()).add(delivery);
    thread.owed = thread.owed.concat(delivery);
  }

  #untrack(delivery: Addressed): void {
    const { reply: { thread }, to: { session } } = delivery;
    this.#addressed.get(session)?.delete(delivery);
    this.#owed.get(session)?.delete(delivery);
    thread.owed = thread.owed.filter((each) => each !== delivery);
  }

  #forget(book: Book, threadIds: string[]): void {
    const gone = new Set(threadIds.flatMap((id) => this.threads.get(id) ?? []));
    if (!gone.size) return;
    for (const thread of gone) {
      this.shelf.remove(thread);
      book.shelf.remove(thread);
      this.threads.delete(thread.id);
      for (const post of thread.posts) {
        this.posts.delete(post.id);
        if (post.kind === "reply") post.deliveries.forEach((delivery) => this.#untrack(delivery));
      }
    }
    this.journal = this.journal.filter(({ thread }) => !thread || !gone.has(thread));
    book.posts = book.posts.filter(({ thread }) => !gone.has(thread));
    for (const [name, threads] of book.named) book.named.set(name, threads.filter((each) => !gone.has(each)));
    for (const [key, messages] of book.keyed) {
      book.keyed.set(
        key,
        messages.filter((each) => !gone.has(each.thread)),
      );
    }
    if (!book.posts.length) book.project = null;
  }
}

function entryOf<K extends Kind>(
  { kind, seq, id }: { kind: K; seq: number; id: string },
  log: Log,
  { offset, length }: Span,
  thread: ThreadState | null,
): Entry<K> {
  return { kind, seq, id, log, offset, length, thread };
}
