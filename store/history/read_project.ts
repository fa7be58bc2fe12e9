/** Reads every line of a project, and builds each thread's state. It keeps no text, so a log of any size fits in memory. */
import { InboxError } from "../../core/errors.ts";
import { applyLine } from "../../core/thread/apply_line.ts";
import { isTurnKind, type Kind, type Line, type ThreadKind } from "../../core/thread/records.ts";
import type { PostState, ThreadState } from "../../core/thread/state.ts";
import { remove } from "../../system/files.ts";
import { sessionIdOf, threadNameHash } from "../ids.ts";
import { isUnsentLine } from "../unsent.ts";
import { decodeLine } from "./format.ts";
import { linesOf, type Span } from "./log.ts";
import { LOG_FILE, type ProjectFolder, unsentFile } from "./project_folder.ts";

/** What the index notes of one line. */
export interface LineEntry {
  seq: number;
  kind: Kind;
  id: string;
  /** Null for a line in a file of unsent text, which is small and is read whole. */
  span: Span | null;
  /** The hashes of the files that it attaches or comments on. */
  blobs: string[];
  /** The hash of the thread name that a message was sent to. */
  nameHash: string | null;
  /** The session that a delivery has reached. */
  taker: string | null;
  /** The other threads that show the end of a turn. */
  shownIn: string[];
}

export function entryOf({ seq, kind, id, record }: Line, span: Span | null): LineEntry {
  const files = [
    ..."attachments" in record ? record.attachments : [],
    ..."comments" in record && record.comments || [],
  ];
  return {
    seq,
    kind,
    id,
    span,
    blobs: [...new Set(files.map(({ sha256 }) => sha256))],
    nameHash: "thread_name" in record && record.thread_name
      ? threadNameHash(record.author.worktree, record.thread_name)
      : null,
    taker: kind === "delivery" && record.state !== "pending" ? record.to.session : null,
    shownIn: kind === "turn_end" ? record.threads : [],
  };
}

export class ThreadBuilder {
  /** Undefined while the thread has no readable message. */
  state?: ThreadState;
  readonly posts: Map<string, PostState> = new Map();
  readonly entries: LineEntry[] = [];
  #turnIds?: Set<string>;

  add(line: Line<ThreadKind>, span: Span | null): void {
    // Two copies of a log that were merged by hand may each have stored the same turn.
    if (isTurnKind(line.kind)) {
      if (this.#turnIds?.has(line.id)) return;
      (this.#turnIds ??= new Set()).add(line.id);
    }
    this.entries.push(entryOf(line, span));
    const change = applyLine(this.state, line, (id) => this.posts.get(id));
    this.state = change?.thread ?? this.state;
    for (const post of change?.posts ?? []) this.posts.set(post.id, post);
  }
}

export interface ProjectContent {
  threads: Map<string, ThreadBuilder>;
  tombstones: Line<"deleted">[];
  damage: { file: string; line: number }[];
  /** The highest seq in the files. Damaged lines count too, since they may be mended later. */
  highestSeq: number;
}

/** The readable lines of a file. The others are noted in `content`. */
function* readFile(folder: ProjectFolder, file: string, content: ProjectContent): Generator<[Line, Span]> {
  const path = folder.pathOf(file);
  let mayBeTorn = false;
  for (const { text, number, offset, length, ended } of linesOf(path)) {
    // A line that a crash tore is no damage. It is the last, or an empty line follows it.
    if (!text.trim()) {
      if (mayBeTorn) content.damage.pop();
      mayBeTorn = false;
      continue;
    }
    const line = decodeLine(text);
    if (line === "newer") {
      throw new InboxError(
        "inbox_unavailable",
        `${path} was written by a newer Inbox. Upgrade Inbox to open it.`,
      );
    }
    mayBeTorn = line === "cut_off";
    const seq = typeof line === "object" ? line.seq : Number(/"seq":\s*(\d{1,12}),/.exec(text)?.[1] ?? 0);
    content.highestSeq = Math.max(content.highestSeq, seq);
    if (typeof line === "object") yield [line, { offset, length }];
    else if (ended || !mayBeTorn) content.damage.push({ file, line: number });
  }
}

/** The thread of the lines after a seq. Two copies of a log that were merged by hand hold lines twice, and out of order. */
function inOrder(folder: ProjectFolder, thread: ThreadBuilder, after: number): ThreadBuilder {
  if (thread.entries.every(({ seq }, i) => seq > (thread.entries[i - 1]?.seq ?? after))) return thread;
  const entries = thread.entries.filter(({ seq }) => seq > after);
  const distinct = new Map(entries.map((entry) => [`${entry.seq} ${entry.kind} ${entry.id}`, entry]));
  const ordered = new ThreadBuilder();
  for (const { span } of [...distinct.values()].sort((a, b) => a.seq - b.seq)) {
    const line = span && decodeLine(folder.log.read(span));
    if (line && typeof line === "object" && line.kind !== "deleted") ordered.add(line, span);
  }
  return ordered;
}

function read(folder: ProjectFolder, unsentFiles: string[]): ProjectContent {
  const content: ProjectContent = { threads: new Map(), tombstones: [], damage: [], highestSeq: 0 };
  const { threads, tombstones } = content;
  for (const [line, span] of readFile(folder, LOG_FILE, content)) {
    if (line.kind === "deleted") tombstones.push(line);
    else threads.getOrInsertComputed(line.record.thread_id, () => new ThreadBuilder()).add(line, span);
  }
  // A log that was joined with an older copy has the lines of deleted threads again.
  const deletedThrough = new Map<string, number>();
  for (const { seq, record } of tombstones.toSorted((a, b) => a.seq - b.seq)) {
    // A session that lives on begins its conversation again, under the same id.
    for (const id of record.thread_ids) deletedThrough.set(id, sessionIdOf(id) ? seq : Infinity);
  }
  for (const [id, thread] of threads) threads.set(id, inOrder(folder, thread, deletedThrough.get(id) ?? 0));

  for (const file of unsentFiles) {
    for (const [line] of [...readFile(folder, file, content)]) {
      if (!isUnsentLine(line)) continue;
      const { thread_id } = line.record;
      if (line.seq > (deletedThrough.get(thread_id) ?? 0)) {
        // A copy under another name, such as a sync tool leaves, is not the thread's file.
        if (file === unsentFile(thread_id)) threads.get(thread_id)?.add(line, null);
      } else {
        // A crash came between the two steps of a delete.
        remove(folder.pathOf(file));
        folder.stamp(file);
      }
    }
  }
  return content;
}

/** Reads the project, and stamps its files. When it throws they stay unstamped, and are tried again. */
export function readProject(folder: ProjectFolder): ProjectContent {
  folder.forget();
  try {
    const files = folder.files();
    // Stamped first, so that a change during the read is noticed afterwards.
    for (const file of files) folder.stamp(file);
    return read(folder, files.filter((file) => file !== LOG_FILE));
  } catch (error) {
    folder.forget();
    throw error;
  }
}
