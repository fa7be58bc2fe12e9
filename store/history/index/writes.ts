/** Every change to the index. Each comes after the files have changed. */
import { isOwed } from "../../../core/delivery/machine.ts";
import type { Change } from "../../../core/thread/apply_line.ts";
import { isFailure } from "../../../core/states.ts";
import { LEAD } from "../../../core/thread/rank.ts";
import { isTurnKind, type Line } from "../../../core/thread/records.ts";
import {
  endedTurn,
  isRunning,
  isUnsettled,
  type PostState,
  sectionOf,
  type ThreadState,
  waitOf,
} from "../../../core/thread/state.ts";
import { keyHashOf } from "../../ids.ts";
import type { ProjectFolder } from "../project_folder.ts";
import { entryOf, type LineEntry, type ProjectContent } from "../read_project.ts";
import type { Database } from "./database.ts";

/** How many threads of a retired project one step removes. */
const PURGE_STEP = 500;

function hasUnsettled(post: PostState): number {
  return Number(post.kind === "message" && post.questions.some(isUnsettled));
}

/** A thread's section, last_seq, waiting_seq, running and state. */
function columnsOf(thread: ThreadState): (string | number | null)[] {
  const [section, wait] = [sectionOf(thread), waitOf(thread)];
  const lead = section === "stopped" && isFailure(endedTurn(thread)?.outcome) ? LEAD.failure : 0;
  const waitingSeq = wait ? wait.seq - lead : null;
  return [section, thread.lastSeq + lead, waitingSeq, Number(isRunning(thread)), JSON.stringify(thread)];
}

/** The rows of one project. */
export class ProjectRows {
  readonly #id: number;

  constructor(readonly db: Database, readonly folder: ProjectFolder) {
    const [known] = db.column<number>("SELECT id FROM projects WHERE folder = ?", folder.name);
    this.#id = known ??
      db.column<number>("INSERT INTO projects (folder) VALUES (?) RETURNING id", folder.name)[0]!;
  }

  /** Fills in a project that has no rows yet. */
  addContent({ threads, tombstones, damage, highestSeq }: ProjectContent): void {
    for (const { state, posts, entries } of threads.values()) {
      if (!state) continue;
      this.#addThread(state, entries.find(({ kind }) => kind === "message"));
      for (const entry of entries) this.#addLine(state.id, entry, posts.get(entry.id));
    }
    for (const tombstone of tombstones) this.addTombstone(tombstone);
    for (const { file, line } of damage) {
      this.db.run("INSERT INTO damage VALUES (?, ?, ?)", this.#id, file, line);
    }
    for (const file of this.folder.stamps.keys()) this.saveStamp(file);
    this.db.run("UPDATE highest_seq SET seq = max(seq, ?)", highestSeq);
  }

  /** Notes a new line, and what it did to its thread. */
  addChange(entry: LineEntry, { thread, posts }: Change): void {
    const updated = this.db.run(
      "UPDATE threads SET section = ?, last_seq = ?, waiting_seq = ?, running = ?, state = ? WHERE id = ? AND +project = ?",
      ...[...columnsOf(thread), thread.id, this.#id],
    );
    if (!updated) this.#addThread(thread, entry);
    const added = posts.find(({ seq }) => seq === entry.seq);
    this.#addLine(thread.id, entry, added);
    for (const post of posts) if (post !== added) this.#updatePost(post);
  }

  addTombstone(line: Line<"deleted">): void {
    this.#addLine(null, entryOf(line, null));
    this.db.run(
      "INSERT OR IGNORE INTO deleted_sends SELECT ?, value FROM json_each(?) ORDER BY value",
      ...[this.#id, JSON.stringify(line.record.sends)],
    );
  }

  /** Forgets the lines that a thread's file of unsent text no longer has. */
  keepUnsent(threadId: string, file: string, before: Line[], after: Line[]): void {
    for (const { seq, kind } of before.filter((line) => !after.some(({ seq }) => seq === line.seq))) {
      this.db.run("DELETE FROM lines WHERE thread = ? AND seq = ? AND offset IS NULL", threadId, seq);
      if (kind === "draft") this.db.run("DELETE FROM blobs WHERE thread = ? AND in_draft", threadId);
    }
    this.db.run("DELETE FROM damage WHERE project = ? AND file = ?", this.#id, file);
    this.saveStamp(file);
  }

  saveStamp(file: string): void {
    const stamp = this.folder.stamps.get(file);
    if (stamp) this.db.run("REPLACE INTO files VALUES (?, ?, ?)", this.#id, file, stamp);
    else this.db.run("DELETE FROM files WHERE project = ? AND name = ?", this.#id, file);
  }

  /** Removes a thread, after a rewrite of the log gave the other lines new offsets. */
  removeThread(threadId: string, moved: ReadonlyMap<number, number>): void {
    this.db.run("DELETE FROM threads WHERE id = ? AND +project = ?", threadId, this.#id);
    const lines = this.db.all<{ rowid: number; offset: number }>(
      `SELECT rowid, offset FROM lines
       WHERE thread IN (SELECT id FROM threads WHERE project = ?1) AND project = ?1 AND offset NOT NULL`,
      this.#id,
    );
    for (const { rowid, offset } of lines) {
      const now = moved.get(offset) ?? offset;
      if (now !== offset) this.db.run("UPDATE lines SET offset = ? WHERE rowid = ?", now, rowid);
    }
  }

  #addThread(thread: ThreadState, first?: LineEntry): void {
    this.db.run(
      "INSERT INTO threads VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      ...[this.#id, thread.id, first?.nameHash ?? null, ...columnsOf(thread)],
    );
  }

  #addLine(threadId: string | null, entry: LineEntry, postWithId?: PostState): void {
    const { seq, kind, id, span, blobs, taker, shownIn } = entry;
    // A picks line has the id of its message too.
    const post = postWithId?.seq === seq && postWithId.kind === kind ? postWithId : null;
    this.db.run(
      "INSERT INTO lines VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      ...[this.#id, threadId, seq, kind, id, span?.offset ?? null, span?.length ?? null],
      post && JSON.stringify(post),
      post && hasUnsettled(post),
      post?.kind === "message" ? post.session : taker,
      post?.idempotency ? keyHashOf(post.idempotency) : isTurnKind(kind) ? id : null,
    );
    for (const other of shownIn) {
      this.db.run("INSERT INTO shown_turns VALUES (?, ?, ?, ?, ?)", this.#id, threadId, seq, id, other);
    }
    if (post) this.#addDeliveries(post);
    for (const sha256 of blobs) {
      this.db.run(
        "INSERT OR IGNORE INTO blobs VALUES (?, ?, ?, ?)",
        threadId,
        sha256,
        this.#id,
        Number(!span),
      );
    }
  }

  #updatePost(post: PostState): void {
    this.db.run(
      "UPDATE lines SET state = ?, unsettled = ? WHERE id = ? AND state NOT NULL",
      ...[JSON.stringify(post), hasUnsettled(post), post.id],
    );
    this.db.run("DELETE FROM deliveries WHERE thread = ? AND reply = ?", post.threadId, post.id);
    this.#addDeliveries(post);
  }

  #addDeliveries(post: PostState): void {
    for (const delivery of post.kind === "reply" ? post.deliveries : []) {
      this.db.run(
        "INSERT INTO deliveries VALUES (?, ?, ?, ?, ?, ?)",
        ...[this.#id, post.threadId, post.id, post.seq, delivery.to.session, Number(isOwed(delivery.state))],
      );
    }
  }
}

/** Hides a project's rows. Its seqs stay used. */
export function retireProject(db: Database, folder: string): void {
  db.run("UPDATE highest_seq SET seq = max(seq, coalesce((SELECT max(seq) FROM lines), 0))");
  db.run("UPDATE projects SET folder = NULL WHERE folder = ?", folder);
}

/** Removes some rows of retired projects, and says whether there may be more. */
export function purgeSome(db: Database): boolean {
  const [id] = db.column<number>("SELECT id FROM projects WHERE folder IS NULL LIMIT 1");
  if (id === undefined) return false;
  const some = `SELECT rowid FROM threads WHERE project = ? LIMIT ${PURGE_STEP}`;
  if (db.run(`DELETE FROM threads WHERE rowid IN (${some})`, id)) return true;
  db.run("DELETE FROM lines WHERE thread IS NULL AND project = ?", id);
  for (const table of ["files", "damage", "counts", "deleted_sends"]) {
    db.run(`DELETE FROM ${table} WHERE project = ?`, id);
  }
  db.run("DELETE FROM projects WHERE id = ?", id);
  return true;
}
