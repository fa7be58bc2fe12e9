/** Every question that the index answers. A project is named by its folder. */
import type { SQLInputValue } from "node:sqlite";
import { perSection } from "../../../core/states.ts";
import type { Kind, LineName, ShownKind, TurnKind } from "../../../core/thread/records.ts";
import type { MessageState, PostState, ReplyState, ThreadState } from "../../../core/thread/state.ts";
import type { SectionId } from "../../../core/wire.ts";
import type { BlobUse } from "../../blob_uses.ts";
import { keyHashOf } from "../../ids.ts";
import type { IndexFile } from "./index_file.ts";
import { LIVE, PROJECT } from "./schema.ts";

/** Where a thread stands in the list. */
export interface ListEntry {
  id: string;
  section: SectionId;
  /** Its last seq, and the one at which it began to wait, or null if it does not. Each includes its lead. */
  lastSeq: number;
  waitingSeq: number | null;
}

/** A line as the event stream names it. A tombstone has no thread. */
export interface LineRef {
  seq: number;
  kind: Kind;
  id: string;
  threadId: string | null;
  folder: string;
}

export type TurnLine<K extends TurnKind = TurnKind> = LineName<K> & { threadId: string };

export interface PostOutline extends LineName<ShownKind> {
  /** Whether it has a question that is neither sent nor superseded. */
  unsettled: boolean;
}

export interface PostRange {
  after?: number;
  newestFirst?: boolean;
  limit?: number;
}

const LIST_ENTRY = "threads.id, section, last_seq AS lastSeq, waiting_seq AS waitingSeq";
const POSTS = `SELECT state FROM lines ${LIVE} WHERE state NOT NULL`;
const SHOWN = "(state NOT NULL OR kind IN ('typed', 'turn_end'))";
const REPLIES = `SELECT DISTINCT lines.state FROM deliveries CROSS JOIN projects
  ON projects.id = deliveries.project AND folder NOT NULL
  CROSS JOIN lines ON lines.id = reply AND lines.state NOT NULL AND lines.project = deliveries.project`;

export class Index {
  constructor(readonly file: IndexFile) {}

  thread(id: string): ThreadState | undefined {
    return this.#json<ThreadState>(`SELECT state FROM threads ${LIVE} WHERE threads.id = ?`, id)[0];
  }

  folderOf(threadId: string): string | undefined {
    return this.#column<string>(`SELECT folder FROM threads ${LIVE} WHERE threads.id = ?`, threadId)[0];
  }

  oldestThread(folder: string): ThreadState | undefined {
    const oldest = `SELECT min(rowid) FROM threads WHERE project = ${PROJECT}`;
    return this.#json<ThreadState>(`SELECT state FROM threads WHERE rowid = (${oldest})`, folder)[0];
  }

  /** The threads that were started under a name, newest first. */
  threadsNamed(folder: string, nameHash: string): ThreadState[] {
    const sql =
      `SELECT state FROM threads WHERE name_hash = ?2 AND +project = ${PROJECT} ORDER BY rowid DESC`;
    return this.#json(sql, folder, nameHash);
  }

  /** The ids that end in one of these endings, which all have the same length. */
  threadIdsEndingIn(endings: string[]): string[] {
    return this.#column(
      `SELECT threads.id FROM threads ${LIVE} WHERE substr(threads.id, -?) IN (SELECT value FROM json_each(?))`,
      ...[endings[0]?.length ?? 0, JSON.stringify(endings)],
    );
  }

  /** The conversations in which a turn is running. */
  runningThreads(): ThreadState[] {
    return this.#json(`SELECT state FROM threads ${LIVE} WHERE running`);
  }

  /** A section's most recently active threads, with the newest last. */
  latestThreads(section: SectionId, limit: number): ThreadState[] {
    const sql = `SELECT state FROM threads ${LIVE} WHERE section = ? ORDER BY last_seq DESC LIMIT ?`;
    return this.#json<ThreadState>(sql, section, limit).reverse();
  }

  newestConversations(limit: number): ThreadState[] {
    const sql =
      `SELECT state FROM threads ${LIVE} WHERE threads.id GLOB 'cnv_*' ORDER BY last_seq DESC LIMIT ?`;
    return this.#json(sql, limit);
  }

  turnLine(id: string): TurnLine | undefined {
    const sql =
      `SELECT kind, lines.id, seq, thread AS threadId FROM lines ${LIVE} WHERE key_hash = ? AND state IS NULL`;
    return this.#all<TurnLine>(sql, id)[0];
  }

  /** The last ends of turns after a seq that another thread shows, oldest first. */
  turnsShownIn(threadId: string, after: number, limit: number): TurnLine<"turn_end">[] {
    return this.#all<TurnLine<"turn_end">>(
      `SELECT 'turn_end' AS kind, shown_turns.id, seq, thread AS threadId FROM shown_turns ${LIVE}
       WHERE shown_in = ? AND seq > ? ORDER BY seq DESC LIMIT ?`,
      ...[threadId, after, limit],
    ).reverse();
  }

  /** The threads that a session has posted in or taken a reply from after a seq. */
  threadsTouchedBy(session: string, after: number): string[] {
    return this.#column(
      `SELECT DISTINCT thread FROM lines ${LIVE} WHERE session = ? AND seq > ?`,
      session,
      after,
    );
  }

  /** A message or a reply. No query that gives a post's state can give a typed prompt or a turn. */
  post(id: string): PostState | undefined {
    return this.#json<PostState>(`${POSTS} AND lines.id = ?`, id)[0];
  }

  posts(threadId: string, { after = 0, newestFirst = false, limit = -1 }: PostRange = {}): PostState[] {
    const sql = `${POSTS} AND thread = ? AND seq > ? ORDER BY seq ${newestFirst ? "DESC" : "ASC"} LIMIT ?`;
    return this.#json(sql, threadId, after, limit);
  }

  /** Every post that the person sees in a thread, oldest first, at far less cost than their states. */
  outline(threadId: string): PostOutline[] {
    const sql = `SELECT json_group_array(json_array(kind, lines.id, seq, unsettled)) FROM lines ${LIVE}
      WHERE thread = ? AND ${SHOWN}`;
    return this.#json<[ShownKind, string, number, number | null][]>(sql, threadId).flat()
      .map(([kind, id, seq, unsettled]) => ({ kind, id, seq, unsettled: Boolean(unsettled) })).sort((a, b) =>
        a.seq - b.seq
      );
  }

  countPosts(threadId: string, after = 0): number {
    const sql = `SELECT count(*) FROM lines ${LIVE} WHERE thread = ? AND seq > ? AND state NOT NULL`;
    return this.#column<number>(sql, threadId, after)[0] ?? 0;
  }

  /** A thread's replies after a seq, oldest first. */
  replies(threadId: string, after: number): ReplyState[] {
    return this.#json(`${POSTS} AND thread = ? AND seq > ? AND kind = 'reply' ORDER BY seq`, threadId, after);
  }

  /** The seq of a session's last message in a thread, or 0. */
  lastMessageSeq(threadId: string, session: string): number {
    const sql =
      `SELECT seq FROM lines ${LIVE} WHERE thread = ? AND +session = ? AND kind = 'message' ORDER BY seq DESC LIMIT 1`;
    return this.#column<number>(sql, threadId, session)[0] ?? 0;
  }

  /** A thread's messages after a seq that have a question which is neither sent nor superseded. */
  unsettledMessages(threadId: string, after: number): MessageState[] {
    return this.#json(`${POSTS} AND thread = ? AND seq > ? AND unsettled ORDER BY seq`, threadId, after);
  }

  /** A project's messages that were sent with the same idempotency key. */
  messagesWithKey(folder: string, idempotency: string): MessageState[] {
    const sql = `SELECT state FROM lines WHERE key_hash = ?2 AND project = ${PROJECT} AND kind = 'message'`;
    return this.#json(sql, folder, keyHashOf(idempotency));
  }

  replyWithKey(threadId: string, idempotency: string): ReplyState | undefined {
    const sql = `${POSTS} AND key_hash = ? AND +thread = ? AND kind = 'reply'`;
    return this.#json<ReplyState>(sql, keyHashOf(idempotency), threadId)[0];
  }

  /** Whether a send, or the line of a turn with that id, was deleted from a project. Without one, from any. */
  wasDeleted(idempotency: string, folder?: string): boolean {
    const sql = `SELECT 1 FROM deleted_sends WHERE idempotency = ?2 AND (?1 IS NULL OR project = ${PROJECT})`;
    return this.#column(sql, folder ?? null, idempotency).length > 0;
  }

  deletedSends(folder: string): string[] {
    return this.#column(`SELECT idempotency FROM deleted_sends WHERE project = ${PROJECT}`, folder);
  }

  /** The replies that a session does not have yet, oldest first. */
  owedTo(session: string): ReplyState[] {
    return this.#json(
      `${REPLIES} WHERE deliveries.session = ? AND owed = 1 ORDER BY deliveries.seq`,
      session,
    );
  }

  /** The sessions that do not have some reply yet. */
  sessionsOwed(): string[] {
    return this.#column("SELECT DISTINCT session FROM deliveries WHERE owed = 1");
  }

  /** A thread's replies that some session does not have yet. */
  owedIn(threadId: string): ReplyState[] {
    return this.#json(`${REPLIES} WHERE deliveries.thread = ? AND +owed ORDER BY deliveries.seq`, threadId);
  }

  /** The replies to a session after a seq, oldest first. */
  repliesTo(session: string, after: number): ReplyState[] {
    const sql =
      `${REPLIES} WHERE deliveries.session = ? AND owed IN (0, 1) AND deliveries.seq > ? ORDER BY deliveries.seq`;
    return this.#json(sql, session, after);
  }

  /** How many threads each section has, in one project or in all. */
  counts(folder?: string): Record<SectionId, number> {
    const rows = this.#all<{ section: SectionId; threads: number }>(
      `SELECT section, sum(threads) AS threads FROM counts
       ${folder ? `WHERE project = ${PROJECT}` : LIVE} GROUP BY section`,
      ...folder ? [folder] : [],
    );
    return perSection((id) => rows.find(({ section }) => section === id)?.threads ?? 0);
  }

  /** A section's threads that were last active before a seq, newest first. */
  newest(folder: string | undefined, section: SectionId, before: number, limit: number): ListEntry[] {
    return this.#page(folder, section, "last_seq < ?3 ORDER BY last_seq DESC", before, limit);
  }

  /** A section's threads that began to wait after a seq, the longest wait first. */
  longestWaiting(folder: string | undefined, section: SectionId, after: number, limit: number): ListEntry[] {
    return this.#page(folder, section, "waiting_seq > ?3 ORDER BY waiting_seq", after, limit);
  }

  /** A project's threads that have a message or a reply, in no order. With a session, only its own and those that it wrote in. */
  threadsOf(
    folder: string,
    { session, resolvedToo }: { session?: string; resolvedToo: boolean },
  ): ListEntry[] {
    return this.#all(
      `SELECT ${LIST_ENTRY} FROM threads WHERE project = ${PROJECT}
       AND EXISTS (SELECT 1 FROM lines WHERE thread = threads.id AND lines.state NOT NULL AND (
         ?2 IS NULL OR +session = ?2 OR threads.state ->> '$.conversation.session' = ?2
       ))
       AND (?3 OR state ->> 'resolvedBy' IS NULL)`,
      ...[folder, session ?? null, Number(resolvedToo)],
    );
  }

  /** Those of the ids that are threads. */
  listEntries(ids: string[]): ListEntry[] {
    const sql =
      `SELECT ${LIST_ENTRY} FROM threads ${LIVE} WHERE threads.id IN (SELECT value FROM json_each(?))`;
    return this.#all(sql, JSON.stringify(ids));
  }

  /** Where a line lies. Unsent text has no offset. */
  placeOf(
    threadId: string,
    { seq, kind, id }: Pick<LineRef, "seq" | "kind" | "id">,
  ): { folder: string; offset: number | null; length: number } | undefined {
    return this.#all<{ folder: string; offset: number | null; length: number }>(
      `SELECT folder, offset, length FROM lines ${LIVE} WHERE thread = ? AND seq = ? AND kind = ? AND lines.id = ?`,
      ...[threadId, seq, kind, id],
    )[0];
  }

  /** About that many lines after a seq, in order. Lines with one seq, from merged logs, stay together. */
  linesAfter(seq: number, limit: number): LineRef[] {
    const next = `SELECT seq FROM lines ${LIVE} WHERE seq > ?1 ORDER BY seq LIMIT ?2`;
    return this.#all(
      `SELECT seq, kind, lines.id, thread AS threadId, folder FROM lines ${LIVE} WHERE seq IN (${next}) ORDER BY seq`,
      ...[seq, limit],
    );
  }

  /** The seq of the newest line. */
  cursor(): number {
    return this.#column<number>(`SELECT seq FROM lines ${LIVE} ORDER BY seq DESC LIMIT 1`)[0] ?? 0;
  }

  /** The highest seq that is known to have been used, also by a line that is damaged or gone. */
  highestSeq(): number {
    return Math.max(this.cursor(), ...this.#column<number>("SELECT seq FROM highest_seq"));
  }

  stamps(): { folder: string; name: string; stamp: string }[] {
    return this.#all(`SELECT folder, name, stamp FROM files ${LIVE}`);
  }

  damage(): { folder: string; file: string; line: number }[] {
    return this.#all(`SELECT folder, file, line FROM damage ${LIVE} ORDER BY folder, file, line`);
  }

  blobUses(): BlobUse[] {
    return this.#all(`SELECT DISTINCT sha256, folder, thread AS threadId FROM blobs ${LIVE}`);
  }

  /** The ids of a project's threads. SQLite hands over one JSON array much quicker than as many rows. */
  threadIds(folder: string): string[] {
    return this.#json<string[]>(`SELECT json_group_array(id) FROM threads WHERE project = ${PROJECT}`, folder)
      .flat();
  }

  /**
   * What a delete of these threads has to know: their blobs, and the hashes and ids by which a retry is refused. A
   * conversation can begin again under its id, so its replies count too.
   */
  traces(threadIds: string[]): { sends: string[]; blobs: string[] } {
    const [inThreads, ids] = ["thread IN (SELECT value FROM json_each(?))", JSON.stringify(threadIds)];
    return {
      sends: this.#json<string[]>(
        `SELECT json_group_array(coalesce(state ->> 'idempotency', id)) FROM lines
         WHERE ${inThreads} AND +key_hash NOT NULL AND (kind != 'reply' OR thread GLOB 'cnv_*')`,
        ids,
      ).flat(),
      blobs: this.#column(`SELECT DISTINCT sha256 FROM blobs WHERE ${inThreads}`, ids),
    };
  }

  #page(
    folder: string | undefined,
    section: SectionId,
    order: string,
    seq: number,
    limit: number,
  ): ListEntry[] {
    return this.#all(
      `SELECT ${LIST_ENTRY} FROM threads ${folder ? `WHERE project = ${PROJECT} AND` : `${LIVE} WHERE`}
       section = ?2 AND ${order} LIMIT ?4`,
      ...[folder ?? null, section, seq, limit],
    );
  }

  #all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.file.read((db) => db.all(sql, ...values));
  }

  #column<Value>(sql: string, ...values: SQLInputValue[]): Value[] {
    return this.file.read((db) => db.column(sql, ...values));
  }

  #json<Value>(sql: string, ...values: SQLInputValue[]): Value[] {
    return this.file.read((db) => db.column<string>(sql, ...values).map((json) => JSON.parse(json)));
  }
}
