/** What memory holds of one thread: where its lines are, and enough to derive its state. */
import type { ThreadFacts } from "../states.ts";
import type { Agent, AgentAuthor, DeliveryState, Project, Resolver, SectionId } from "../wire.ts";
import type { Book } from "../../store/book.ts";
import type { Log, Span } from "../../store/history/log.ts";
import type { Kind } from "./records.ts";

/** Shared, since most lists of most threads are empty. */
export const NONE: readonly never[] = [];

export function without<T>(items: readonly T[], goes: (item: T) => boolean): readonly T[] {
  const kept = items.filter((item) => !goes(item));
  return kept.length ? kept : NONE;
}

/** One line of a log. */
export interface Entry<K extends Kind = Kind> extends Span {
  readonly kind: K;
  readonly seq: number;
  readonly id: string;
  readonly log: Log;
  readonly thread: ThreadState | null;
}

export interface MessageEntry extends Entry<"message"> {
  readonly thread: ThreadState;
  readonly author: AgentAuthor;
  readonly idempotency: string | null;
  readonly slots: readonly Slot[];
  picks: Entry<"picks"> | null;
}

export interface ReplyEntry extends Entry<"reply"> {
  readonly thread: ThreadState;
  readonly idempotency: string;
  deliveries: readonly Addressed[];
}

export type Post = MessageEntry | ReplyEntry;

/** One question. */
export interface Slot {
  readonly key: string;
  readonly prompt: string;
  readonly stopped: boolean;
  readonly holdsUp: readonly string[];
  revision: number;
  picked: boolean;
  superseded: boolean;
  sentIn: ReplyEntry | null;
}

/** One reply on its way to one session. */
export interface Addressed {
  readonly reply: ReplyEntry;
  readonly addressee: string;
  to: Agent;
  state: DeliveryState;
  attempt: number;
  at: string;
}

export function isUndelivered({ state }: Addressed): boolean {
  return state === "pending" || state === "unconfirmed";
}

export class ThreadState implements ThreadFacts {
  posts: Post[] = [];
  /** The newest agent message. Set as the first one is indexed. */
  lastMessage!: MessageEntry;
  lastAt = "";
  lastSeq = 0;
  unsent: readonly Slot[] = NONE;
  /** The deliveries that have not reached their session. */
  owed: readonly Addressed[] = NONE;
  seenSeq = 0;
  resolvedAt: string | null = null;
  resolvedBy: Resolver | null = null;
  /** The draft's line, while it holds anything. */
  draft: Entry<"draft"> | null = null;
  draftRevision = 0;
  /** The hashes of the files that its posts and its draft name. */
  blobs: readonly string[] = NONE;
  draftBlobs: readonly string[] = NONE;
  /** Where the list has it. */
  section: SectionId | null = null;

  constructor(
    readonly id: string,
    readonly book: Book,
    readonly project: Project,
    readonly subject: string,
  ) {}

  get log(): Log {
    return this.book.log;
  }

  get deleted(): boolean {
    return this.book.threads.get(this.id) !== this;
  }

  get unseen(): boolean {
    return this.lastMessage.seq > this.seenSeq;
  }

  get hasDraft(): boolean {
    return this.draft !== null;
  }

  get undelivered(): boolean {
    return this.owed.length > 0;
  }
}
