/**
 * What a thread's lines add up to, and what follows from that: a question's state and a thread's section.
 * None of it is anybody's text, since the index stores it and a delete must leave no text behind.
 */
import type { StoredState } from "../delivery/machine.ts";
import type { Agent, QuestionState, Resolver, SectionId } from "../wire.ts";

export interface QuestionFacts {
  key: string;
  /** Whether its block has a `Stopped:` line, and a `Holds up:` line. */
  stopped: boolean;
  holdsUp: boolean;
  revision: number;
  picked: boolean;
  /** The seq of the message that superseded it. */
  supersededAt: number | null;
  /** The reply that answered it. */
  sentIn: { id: string; seq: number } | null;
}

/** One reply on its way to one session. */
export interface DeliveryFacts {
  /** The session that the reply named. `to` differs once another has taken it over. */
  addressee: string;
  to: Agent;
  /** The messages whose answers are this addressee's, oldest first. */
  answers: string[];
  state: StoredState;
  attempt: number;
  at: string;
}

interface PostBase {
  id: string;
  seq: number;
  threadId: string;
  idempotency: string | null;
}

export interface MessageState extends PostBase {
  kind: "message";
  session: string;
  questions: QuestionFacts[];
  /** The seq of its latest picks line. */
  picksSeq: number | null;
}

export interface ReplyState extends PostBase {
  kind: "reply";
  deliveries: DeliveryFacts[];
}

/** A post is an agent's message or the person's reply. */
export type PostState = MessageState | ReplyState;

/** Counts of unsettled questions. Each is open or picked, and `stopped` and `holding` count among both. */
export type Tally = Record<"open" | "picked" | "stopped" | "holding", number>;

export const NO_QUESTIONS: Tally = { open: 0, picked: 0, stopped: 0, holding: 0 };

/** A thread apart from its posts. Its size is fixed, so a write costs the same in a thread of any length. */
export interface ThreadState {
  id: string;
  firstMessageId: string;
  lastMessage: Pick<MessageState, "id" | "seq" | "session">;
  /** The seq and the time of the newest post. */
  lastSeq: number;
  lastAt: string;
  seenSeq: number;
  resolvedBy: Resolver | null;
  resolvedAt: string | null;
  /** A resolve closed the questions of the messages up to this seq. A Reopen sets it back to 0. */
  closedThrough: number;
  /** The unsettled questions after that seq, and those up to it. */
  answerable: Tally;
  closed: Tally;
  /** The message with which the thread began to wait for an answer. It is meaningless while no question is answerable. */
  waitingSince: { seq: number; at: string };
  /** How many deliveries have not reached their session. */
  undelivered: number;
  draftRevision: number;
  /** The seq of the draft's line, while the draft holds anything. */
  draftSeq: number | null;
}

/** Neither sent nor superseded. */
export function isUnsettled({ sentIn, supersededAt }: QuestionFacts): boolean {
  return sentIn === null && supersededAt === null;
}

export function isUndelivered({ state }: DeliveryFacts): boolean {
  return state !== "delivered";
}

export function isUnseen({ lastMessage, seenSeq }: ThreadState): boolean {
  return lastMessage.seq > seenSeq;
}

export function total({ open, picked }: Tally): number {
  return open + picked;
}

export function questionState(
  thread: ThreadState,
  message: MessageState,
  question: QuestionFacts,
): QuestionState {
  if (question.sentIn) return "sent";
  if (question.supersededAt !== null) return "superseded";
  if (message.seq <= thread.closedThrough) return "closed";
  return question.picked ? "picked" : "open";
}

export function sectionOf(thread: ThreadState): SectionId {
  if (thread.resolvedBy === "person") return "quiet";
  const { answerable } = thread;
  if (answerable.stopped) return "stopped";
  if (answerable.holding) return "holding";
  if (total(answerable)) return "waiting";
  if (thread.draftSeq !== null || (!thread.resolvedBy && isUnseen(thread))) return "new";
  return thread.undelivered ? "sent" : "quiet";
}
