/** Reads and writes the threads of one data folder. Only the holder of `server.lock` opens one. */
import { InboxError, messageOf } from "../../core/errors.ts";
import { applyLine, type PostLookup } from "../../core/thread/apply_line.ts";
import type { Kind, Line, NewLine, Records, ThreadKind, UnsentKind } from "../../core/thread/records.ts";
import type { ConversationState, PostState, ThreadState } from "../../core/thread/state.ts";
import type { Project } from "../../core/wire.ts";
import { endUse, noteUse } from "../blob_uses.ts";
import { shortHash } from "../ids.ts";
import { readUnsent, stillUnsent, type UnsentLine, writeUnsent } from "../unsent.ts";
import type { Writer } from "../writer.ts";
import { decodeLine, encodeLine } from "./format.ts";
import type { Index } from "./index/queries.ts";
import { type HistoryListener, Indexer } from "./indexer.ts";
import type { Span } from "./log.ts";
import { LOG_FILE, type ProjectFolder, unsentFile } from "./project_folder.ts";
import { entryOf } from "./read_project.ts";

export class History implements Disposable {
  readonly indexer: Indexer;
  readonly index: Index;
  /** The last seq given out. A write that fails has still used its seq. */
  #lastSeq: number;
  #lastUnsent?: { key: string; lines: UnsentLine[] };

  constructor(readonly writer: Writer, readonly listener: HistoryListener) {
    this.indexer = new Indexer(writer.dir, listener);
    this.index = this.indexer.index;
    this.#lastSeq = this.index.highestSeq();
  }

  /** Every line that is written later has a higher seq, so this marks a moment without any clock. */
  get lastSeq(): number {
    return this.#lastSeq;
  }

  /** The thread with that id, as its files have it now. */
  thread(id: string): ThreadState | undefined {
    this.#refreshFor(id);
    return this.index.thread(id);
  }

  /** The message or reply with that id, as its thread's files have it now. */
  post(id: string): PostState | undefined {
    const post = this.index.post(id);
    return this.#refreshFor(post?.threadId) ? this.index.post(id) : post;
  }

  /** The name of the folder that the project at that root has, or will have. */
  folderAt(root: string): string {
    const folder = this.indexer.folder(shortHash(root));
    this.indexer.refresh(folder, [LOG_FILE]);
    return folder.name;
  }

  /** The project in a folder, while it has a thread. */
  project(folderName: string): Project | undefined {
    const folder = this.indexer.folder(folderName);
    if (folder.project) return folder.project;
    const oldest = this.index.oldestThread(folderName);
    if (oldest?.conversation) return folder.project = this.facts(oldest.id, oldest.conversation).project;
    return folder.project = oldest && this.message(oldest.firstMessageId).record.project;
  }

  /** The line of a message that the index has. */
  message(id: string): Line<"message"> {
    const { threadId = "", seq = 0 } = this.index.post(id) ?? {};
    return this.read({ threadId, kind: "message", id, seq });
  }

  /** The latest facts of a stored conversation. */
  facts(id: string, { factsSeq }: ConversationState): Records["conversation"] {
    return this.read({ threadId: id, kind: "conversation", id, seq: factsSeq }).record;
  }

  /** One line, with its text. */
  read<K extends Kind>(wanted: { threadId: string; kind: K; id: string; seq: number }): Line<K> {
    const place = this.index.placeOf(wanted.threadId, wanted);
    if (place) {
      const { offset, length } = place;
      const folder = this.indexer.folder(place.folder);
      const lines = offset === null
        ? this.#unsentLines(folder, wanted.threadId)
        : [decodeLine(folder.log.read({ offset, length }))];
      const line = lines.find((each) =>
        typeof each === "object" && each.seq === wanted.seq && each.id === wanted.id
      );
      if (line) return line as Line<K>;
      this.indexer.readAgain(folder);
    }
    throw new InboxError(
      "inbox_unavailable",
      "Another program changed the history during this call. Try again.",
    );
  }

  /**
   * Adds a line to its project's log. A write is acknowledged by this returning: the line is then synced to disk.
   * The index is told afterwards, and cannot fail the write.
   */
  append(added: NewLine<Exclude<ThreadKind, UnsentKind>>): void {
    const folder = this.#folderFor(added);
    const line = this.withSeq(added);
    const text = encodeLine(line);
    const span = this.writer.write(() => {
      try {
        return folder.log.append(text);
      } finally {
        folder.stamp(LOG_FILE);
      }
    });
    const sessions = this.#addToIndex(folder, line, span);
    this.#noteBlobs(folder, line.record.thread_id, [line]);
    if (line.kind === "reply") this.#removeSentText(folder, line.record.thread_id);
    this.listener.changed(line.record.thread_id, sessions);
  }

  /** Replaces a thread's draft, or the picks of one of its messages. It is acknowledged as `append` is. */
  saveUnsent(added: NewLine<UnsentKind>): void {
    const folder = this.#folderFor(added);
    const line = this.withSeq(added);
    const { thread_id } = line.record;
    const before = this.#unsentLines(folder, thread_id);
    const after = [...before.filter(({ kind, id }) => kind !== line.kind || id !== line.id), line];
    this.writer.write(() => this.#writeUnsent(folder, thread_id, after));
    this.#addToIndex(folder, line, null, { before, after });
    this.#noteBlobs(folder, thread_id, [line], before);
    this.listener.changed(thread_id);
  }

  /** The folder of a thread that is about to be written to, read again first if another program changed it. */
  currentFolder(threadId: string): ProjectFolder {
    this.#refreshFor(threadId);
    const name = this.index.folderOf(threadId);
    if (name) return this.indexer.folder(name);
    throw new InboxError("thread_not_found", "The thread is no longer in its log. Nothing was changed.");
  }

  /** Gives a line the next seq. */
  withSeq<Added extends NewLine>(added: Added): Added & { seq: number; at: string } {
    // A log that was read again may have brought higher seqs.
    this.#lastSeq = Math.max(this.#lastSeq, this.index.highestSeq()) + 1;
    return { ...added, seq: this.#lastSeq, at: new Date().toISOString() };
  }

  [Symbol.dispose](): void {
    this.indexer[Symbol.dispose]();
  }

  /** Reads again what has changed of a thread's files. Any log may hold a thread that the index lacks. */
  #refreshFor(threadId: string | undefined): boolean {
    const name = threadId && this.index.folderOf(threadId);
    if (name) return this.indexer.refresh(this.indexer.folder(name), [LOG_FILE, unsentFile(threadId)]);
    this.indexer.refreshAll("logs");
    return true;
  }

  #folderFor(line: NewLine<ThreadKind>): ProjectFolder {
    const opens = (line.kind === "message" && line.id === line.record.thread_id) ||
      (line.kind === "conversation" && !this.index.folderOf(line.id));
    return opens
      ? this.indexer.folder(this.folderAt(line.record.project.root))
      : this.currentFolder(line.record.thread_id);
  }

  /** A view asks for the picks of each message in turn, so the last file that was read is kept. */
  #unsentLines(folder: ProjectFolder, threadId: string): UnsentLine[] {
    const file = unsentFile(threadId);
    const key = `${file} ${folder.stamps.get(file)}`;
    if (this.#lastUnsent?.key !== key) this.#lastUnsent = { key, lines: readUnsent(folder.pathOf(file)) };
    return this.#lastUnsent.lines;
  }

  #writeUnsent(folder: ProjectFolder, threadId: string, lines: UnsentLine[]): void {
    const file = unsentFile(threadId);
    this.#lastUnsent = undefined;
    writeUnsent(folder.pathOf(file), lines);
    folder.stamp(file);
  }

  /** Notes the blobs of new lines, and lets go of those that only replaced lines had. A failure here fails no write. */
  #noteBlobs(
    { dir, name: folder }: ProjectFolder,
    threadId: string,
    added: Line[],
    replaced: Line[] = [],
  ): void {
    const blobsOf = (lines: Line[]): string[] => lines.flatMap((line) => entryOf(line, null).blobs);
    try {
      for (const sha256 of blobsOf(added)) noteUse(dir, { sha256, folder, threadId });
      for (const sha256 of blobsOf(replaced)) {
        if (!this.index.traces([threadId]).blobs.includes(sha256)) endUse(dir, { sha256, folder, threadId });
      }
    } catch (error) {
      this.listener.log(`failed to note which files a thread uses: ${messageOf(error)}`);
    }
  }

  #postsOf(threadId: string): PostLookup {
    return (id) => {
      const post = this.index.post(id);
      return post?.threadId === threadId ? post : undefined;
    };
  }

  /** Applies a written line to the index, and returns the sessions whose replies it changed. */
  #addToIndex(
    folder: ProjectFolder,
    line: Line<ThreadKind>,
    span: Span | null,
    unsent?: { before: UnsentLine[]; after: UnsentLine[] },
  ): string[] {
    const { thread_id } = line.record;
    const change = applyLine(this.index.thread(thread_id), line, this.#postsOf(thread_id));
    // If the index broke during those look-ups, it was rebuilt from the files, and has the line already.
    if (change && !this.index.placeOf(thread_id, line)) {
      this.indexer.update(folder, (rows) => {
        if (unsent) rows.keepUnsent(thread_id, unsentFile(thread_id), unsent.before, unsent.after);
        else rows.saveStamp(LOG_FILE);
        rows.addChange(entryOf(line, span), change);
      });
    }
    return (change?.posts ?? []).flatMap((post) => post.kind === "reply" ? post.deliveries : [])
      .flatMap(({ addressee, to }) => [addressee, to.session]);
  }

  /**
   * Removes the draft and picks that a reply has used up. They are ignored already, so a failure only leaves a needless
   * copy.
   */
  #removeSentText(folder: ProjectFolder, threadId: string): void {
    const file = unsentFile(threadId);
    const thread = this.index.thread(threadId);
    if (!thread || !folder.stamps.has(file)) return;
    try {
      const before = this.#unsentLines(folder, threadId);
      const after = stillUnsent(before, thread, this.#postsOf(threadId));
      this.#writeUnsent(folder, threadId, after);
      this.indexer.update(folder, (rows) => rows.keepUnsent(threadId, file, before, after));
      this.#noteBlobs(folder, threadId, [], before);
    } catch (error) {
      this.listener.log(`failed to remove a sent draft: ${messageOf(error)}`);
    }
  }
}
