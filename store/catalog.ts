/** The index of every log. `apply` alone changes it, at start and after each write alike. */
import { InboxError } from "../core/errors.ts";
import { sectionOf } from "../core/states.ts";
import { oneLine } from "../core/text.ts";
import type { AgentAuthor } from "../core/wire.ts";
import { Addressees } from "./addressees.ts";
import { Book } from "./book.ts";
import { takeEffect } from "../core/thread/fold.ts";
import type { Log, Span } from "./history/log.ts";
import type { Line } from "../core/thread/records.ts";
import { indexAfter, Shelf } from "./shelf.ts";
import { type Entry, type Post, ThreadState } from "../core/thread/state.ts";

function notFound(code: "thread_not_found" | "message_not_found", id: string): never {
  throw new InboxError(
    code,
    `Nothing has the id "${oneLine(id, 60)}". It is mistyped, or was deleted.`,
  );
}

export class Catalog {
  /** Every line, in seq order. */
  journal: Entry[] = [];
  readonly shelf: Shelf = new Shelf();
  readonly books = new Map<Log, Book>();
  readonly addressees: Addressees = new Addressees();
  /** The latest author of each session. */
  readonly #authors = new Map<string, AgentAuthor>();
  #loading = true;

  *threads(): Generator<ThreadState> {
    for (const book of this.books.values()) yield* book.threads.values();
  }

  findPost(id: string): Post | undefined {
    return this.books.values().map((book) => book.findPost(id)).find(Boolean);
  }

  post(id: string): Post {
    return this.findPost(id) ?? notFound("message_not_found", id);
  }

  /** The thread with that id, or the one that holds the message with it. */
  thread(id: string): ThreadState {
    return this.books.values().map((book) => book.threads.get(id) ?? book.findPost(id)?.thread).find(
      Boolean,
    ) ?? notFound("thread_not_found", id);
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

  /** Orders what was loaded. From here on, `apply` keeps the order. */
  finishLoading(): void {
    this.#loading = false;
    this.journal.sort((a, b) => a.seq - b.seq);
    for (const { seq, thread } of this.journal) if (seq === thread?.lastSeq) this.#shelve(thread);
  }

  apply(line: Line, book: Book, span: Span): void {
    if (line.kind === "deleted") {
      this.#forget(book, line.record.thread_ids);
      for (const send of line.record.sends) book.deletedSends.add(send);
      this.journal.push({
        kind: line.kind,
        seq: line.seq,
        id: line.id,
        log: book.log,
        offset: span.offset,
        length: span.length,
        thread: null,
      });
      return;
    }
    const thread = book.threads.get(line.record.thread_id) ??
      (line.kind === "message" ? this.#startThread(book, line) : undefined);
    // Its thread's messages were all on damaged lines.
    if (!thread) return;
    this.#unshelve(thread);
    try {
      this.journal.push(takeEffect(this, thread, line, span));
    } finally {
      // A line that is broken deep inside must not leave a thread with no message.
      if (!thread.posts.length) book.threads.delete(thread.id);
    }
    if (!this.#loading) this.#shelve(thread);
  }

  /** One object for all the messages of a session that have the same author. */
  shared(author: AgentAuthor): AgentAuthor {
    const last = this.#authors.get(author.session);
    const same = last?.name === author.name && last.host === author.host && last.branch === author.branch &&
      last.worktree === author.worktree;
    if (same) return last;
    this.#authors.set(author.session, author);
    return author;
  }

  #startThread(book: Book, { record }: Line<"message">): ThreadState {
    const thread = new ThreadState(record.thread_id, book, book.project ??= record.project, record.subject);
    book.threads.set(thread.id, thread);
    if (record.thread_name) book.addNamed(record.author.worktree, record.thread_name, thread);
    return thread;
  }

  #shelve(thread: ThreadState): void {
    if (thread.section) return;
    thread.section = sectionOf(thread);
    this.shelf.add(thread);
    thread.book.shelf.add(thread);
  }

  #unshelve(thread: ThreadState): void {
    this.shelf.remove(thread);
    thread.book.shelf.remove(thread);
    thread.section = null;
  }

  #forget(book: Book, threadIds: string[]): void {
    const gone = new Set(threadIds.flatMap((id) => book.threads.get(id) ?? []));
    if (!gone.size) return;
    for (const thread of gone) {
      this.#unshelve(thread);
      for (const post of thread.posts) {
        if (post.kind === "reply") post.deliveries.forEach((delivery) => this.addressees.remove(delivery));
      }
    }
    this.journal = this.journal.filter(({ thread }) => !thread || !gone.has(thread));
    book.forget(gone);
  }
}
