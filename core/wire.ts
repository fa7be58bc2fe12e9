/** The shapes that routes and tools send. Fields are only ever added. */
import type { StoredState } from "./delivery/machine.ts";
import type { AnswerInput, Comment, WrittenFor } from "./requests.ts";

/** What marks a row, a session, a project or a decision of another machine, in a list of all machines. */
export interface Far {
  machine?: string;
  /** This is what was last known of it. */
  away?: boolean;
}

export interface Project {
  id: string;
  name: string;
  root: string;
}

/** One agent session. */
export interface Agent {
  session: string;
  name: string;
  host: string | null;
}

export interface AgentAuthor extends Agent {
  kind: "agent";
  worktree: string;
  branch: string | null;
}

export type QuestionKind = "single" | "multi" | "text";

export interface Choice {
  label: string;
  description: string | null;
  recommended: boolean;
  settled: boolean;
}

/** A question as its block reads. */
export interface ParsedQuestion {
  key: string;
  /** Its place in the message, from 1. */
  position: number;
  kind: QuestionKind;
  prompt: string;
  context: string;
  choices: Choice[];
  recommendation: string | null;
  suggested_text: string | null;
  stopped: string | null;
  holds_up: string[];
  /** Lines of the body, from 1: the prompt's, and the block's first and last. */
  line: number;
  first_line: number;
  last_line: number;
  /** Its block has `Decision: when answered`. */
  suggests_decision?: boolean;
  /** A script asked it, and none of its texts is Markdown. */
  literal?: boolean;
}

export interface Decision extends Far {
  id: string;
  project: Project;
  text: string;
  /** When it was kept, or last reworded. */
  at: string;
  /** Null for one that was written by hand, and once its thread is deleted. */
  thread_id: string | null;
  question_key?: string;
}

export interface DecisionList {
  decisions: Decision[];
  total: number;
  /** How many stored lines cannot be read. */
  damaged: number;
  /** In a list of all machines, those that could not be asked. */
  missing?: string[];
}

export interface Answer extends AnswerInput {
  v: 1;
  key: string;
  kind: QuestionKind;
  prompt: string;
  selected: string[];
}

export type QuestionState = "open" | "picked" | "sent" | "superseded" | "closed";

export interface Question extends ParsedQuestion {
  message_id: string;
  state: QuestionState;
  answer: Answer | null;
  revision: number;
  sent_revision: number | null;
}

/** A delivery's state for the person, with `pending` told apart by how its session can be reached. */
export type DeliveryStatus = Exclude<StoredState, "pending"> | "turn" | "no_wake" | "gone";

export interface Delivery {
  to: Agent;
  status: DeliveryStatus;
  at: string;
  /** What keeps the session from being woken, if that is a fault. */
  fault?: string;
  /** The turn that it waits for is stuck at a prompt. */
  blocked?: boolean;
  /** Only when the session has gone: the command that reopens it. */
  resume?: string | null;
}

export interface Blob {
  sha256: string;
  size: number;
  /** An image's own, `text/plain` or `application/octet-stream`. */
  media_type: string;
}

export interface Attachment extends Blob {
  id: string;
  name: string;
  /** The address of the Markdown image that it came from. */
  source?: string;
  /** Where the agent has it, from the top of its worktree if it lies there. Left out when that is its name. */
  path?: string;
}

export interface SentComment extends Comment {
  attachment_id: string;
  /** The message that has the attachment. */
  message_id: string;
  /** The path that the agent was given, and the lines as they are stored. */
  file: string;
  lines: string[];
  /** The thread had a newer version of that attachment by then. */
  is_outdated?: boolean;
}

/** What a thread knows of one of its attachments. */
export interface FileHistory {
  /** The last version of the same path that had other content. */
  earlier: (Attachment & { message_id: string }) | null;
  /** Those that were sent, on either version. */
  comments: SentComment[];
}

interface MessageBase {
  message_id: string;
  thread_id: string;
  seq: number;
  reply_to: string | null;
  created_at: string;
  body: string;
  questions: Question[];
  attachments: Attachment[];
}

export interface AgentMessage extends MessageBase {
  author: AgentAuthor;
}

export interface Reply extends MessageBase {
  author: { kind: "person" };
  words: string;
  answers: Answer[];
  comments?: SentComment[];
  deliveries: Delivery[];
}

export type Message = AgentMessage | Reply;

export interface Draft {
  text: string;
  attachments: Attachment[];
  comments?: Comment[];
  written_for?: WrittenFor;
  revision: number;
}

export type Resolver = "person" | "agent";

export type AgentStatus = "waiting" | "present" | "gone";

export interface ThreadHead {
  thread_id: string;
  project: Project;
  subject: string;
  resolved_at: string | null;
  resolved_by: Resolver | null;
}

export interface Thread extends ThreadHead {
  agent_status: AgentStatus;
  /** When the person typed into the asking session's own terminal, if its question was open by then and still is. */
  typed_at?: string;
  seen_seq: number;
  draft: Draft;
  messages: Message[];
}

/** A run of posts that a folded thread leaves out. */
export interface Fold {
  /** The posts on either side of it. A fold at the start has none before it. */
  after: string | null;
  before: string;
  posts: number;
  unseen: number;
  /** How many of its messages have a question to answer. */
  asking: number;
  last_seq: number;
}

/** A thread with only some of its posts in `messages`. */
export interface FoldedThread extends Thread {
  folds: Fold[];
  /** How many questions can be answered, also in the folds. */
  answerable: number;
  /** Who would get a reply to a session of these posts that has gone, by that session. */
  heirs: Record<string, Agent>;
  /** The decisions on the questions of these posts. */
  decided: Decision[];
}

export type SectionId = "stopped" | "holding" | "waiting" | "new" | "sent" | "quiet";

/** Where a search found a thread. */
export interface Match {
  message_id: string;
  excerpt: string;
}

export interface Row extends ThreadHead, Far {
  /** Only when asked for. */
  short_id?: string;
  section: SectionId;
  author: AgentAuthor;
  /** Of the author's session, while that is live and has one. */
  session_title?: string;
  agent_status: AgentStatus;
  last_at: string;
  last_seq: number;
  waiting_on_person: boolean;
  /** Since when it has had a question to answer. */
  waiting_since: string | null;
  /** Only in a search. */
  match?: Match;
  unseen: boolean;
  has_draft: boolean;
  undelivered: boolean;
  questions: {
    open: number;
    picked: number;
    stopped: boolean;
    holds_up: string[];
    prompt: string | null;
  };
}

export interface Section {
  id: SectionId;
  label: string;
  total: number;
  threads: Row[];
  /** Pass as `before` for the section's next page. */
  next: number | null;
}

export interface Update {
  available: boolean;
  version: string;
}

export interface Notice {
  code: "port_changed" | "devices_revoked" | "code_reused";
  message: string;
}

export interface Damage {
  file: string;
  line: number;
}

export interface ThreadList {
  serverSession: string;
  cursor: number;
  notice: Notice | null;
  update: Update | null;
  damaged: Damage[];
  /** What keeps connected sessions from being woken. */
  faults: string[];
  sections: Section[];
}

export interface ProjectSummary extends Project, Far {
  counts: Record<SectionId, number>;
  threads: number;
  waiting: number;
}

export interface Health {
  ok: true;
  app: "inbox";
  version: string;
  serverSession: string;
  pid: number;
  update: Update | null;
  proof?: string;
  signature?: string;
}

export interface SendResult {
  questions: Question[];
  reply: Reply;
  replayed: boolean;
  /** The thread's draft as the Send left it. */
  draft: Draft;
}
