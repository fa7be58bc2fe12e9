/**
 * The lines of a history, as the program holds them. One operation is one line, so a crash cannot leave
 * half of it. store/history/format.ts turns every stored version into these.
 */
import type { Comment, WrittenFor } from "../requests.ts";
import type { StoredState } from "../delivery/machine.ts";
import type {
  Agent,
  AgentAuthor,
  Answer,
  Attachment,
  ParsedQuestion,
  Project,
  Resolver,
  SentComment,
} from "../wire.ts";

export interface SentAnswer {
  message_id: string;
  revision: number;
  answer: Answer;
}

export interface Records {
  /** An agent's message. It names its project and subject, so no other line is needed to read it. */
  message: {
    thread_id: string;
    project: Project;
    subject: string;
    thread_name: string | null;
    reply_to: string | null;
    author: AgentAuthor;
    /** A hash of the idempotency key, a dot, and a hash of what was sent with it. */
    idempotency: string | null;
    supersedes: { message_id: string; key: string }[];
    questions: ParsedQuestion[];
    attachments: Attachment[];
    body: string;
  };
  /** The person's Send. */
  reply: {
    thread_id: string;
    reply_to: string;
    to: Agent[];
    idempotency: string;
    /** The revision of the draft that it used up. */
    draft_revision: number | null;
    answers: SentAnswer[];
    attachments: Attachment[];
    comments?: SentComment[];
    /** Where the person's own words start and end in the body. */
    words_at: [number, number];
    body: string;
  };
  /** Every pick of one message, by question key. The line's id is the message's. */
  picks: { thread_id: string; picks: Record<string, { revision: number; answer: Answer | null }> };
  draft: {
    thread_id: string;
    revision: number;
    text: string;
    attachments: Attachment[];
    comments?: Comment[];
    written_for?: WrittenFor;
  };
  seen: { thread_id: string; seq: number };
  /** A resolve, or with null a Reopen. */
  resolution: { thread_id: string; by: Resolver | null };
  /** `addressee` is the session that the reply named; `to` differs once another took it over. */
  delivery: {
    thread_id: string;
    reply_id: string;
    addressee: string;
    to: Agent;
    state: StoredState;
    attempt: number;
  };
  /** What a delete leaves: ids, and the hashes that keep a retried send from bringing text back. */
  deleted: { thread_ids: string[]; sends: string[] };
}

export type Kind = keyof Records;

/** A line before it has its seq. Its `id` names what it is about: the post itself, else its message, reply or thread. */
export type NewLine<K extends Kind = Kind> = {
  [Each in K]: { kind: Each; id: string; record: Records[Each] };
}[K];

export type Line<K extends Kind = Kind> = NewLine<K> & { seq: number; at: string };

/** The kinds that belong to one thread. */
export type ThreadKind = Exclude<Kind, "deleted">;

/** The kinds that hold what the person has not sent. They are kept beside the log, not in it. */
export type UnsentKind = "picks" | "draft";
