/**
 * What a thread's lines add up to, and what follows from that: a question's state and a thread's section.
 * None of it is anybody's text, since the index stores it and a delete must leave no text behind.
 */
import type { StoredState } from "../delivery/machine.ts";
import { isFailure, type TurnOutcome } from "../states.ts";
import type { Agent, QuestionState, Resolver, SectionId } from "../wire.ts";
import type { LineName, ShownKind } from "./records.ts";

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
  /** The person chose `to`, since the addressee had gone. */
  chosen: boolean;
  /** The person wants it in the running turn. */
  now?: boolean;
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

export interface EndedTurn extends LineName<"turn_end"> {
  at: string;
  outcome: TurnOutcome;
  /** The host went on with background work. */
  continues: boolean;
  /** It waits on the person, unless they have resolved the conversation. */
  waits: boolean;
}

/** What a session's own thread has beyond any other. */
export interface ConversationState {
  session: string;
  /** The seq of the last line of the kind `conversation`. */
  factsSeq: number;
  /** The seq of the line with which the running turn began or went on, or null while none runs. */
  runningSince: number | null;
  lastEnd?: EndedTurn;
  /** The seq up to which the session's work belongs to turns that are over. */
  overThrough: number;
  /** The seq of the newest post, or 0. */
  lastPostSeq: number;
  /** The last typed prompt or reply, and the last post of any kind that has words. */
  lastAsked?: LineName<"typed" | "reply">;
  lastSaid?: LineName<ShownKind>;
}

/** A thread apart from its posts. Its size is fixed, so a write costs the same in a thread of any length. */
export interface ThreadState {
  id: string;
  /** While a conversation has no message, its own id stands for the first and the last, with the seq 0. */
  firstMessageId: string;
  lastMessage: Pick<MessageState, "id" | "seq" | "session">;
  /** The seq and the time of the newest post, or of a later start of a turn. */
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
  /** The session that the person sent a reply to in place of `from`, until another one posts. */
  heir: { from: string; to: Agent } | null;
  conversation?: ConversationState;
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

/** The seq of the last thing that an agent said, in a message or at the end of a turn. */
export function lastHeardSeq({ lastMessage, conversation }: ThreadState): number {
  return Math.max(lastMessage.seq, conversation?.lastEnd?.seq ?? 0);
}

/** The session that a thread is with: a conversation's own, or the one that wrote last. */
export function sessionOf({ conversation, lastMessage }: ThreadState): string {
  return (conversation ?? lastMessage).session;
}

export function isRunning({ conversation }: ThreadState): boolean {
  return Boolean(conversation?.runningSince);
}

/** A conversation's last ended turn, while no later one has started. */
export function endedTurn(thread: ThreadState): EndedTurn | undefined {
  return isRunning(thread) ? undefined : thread.conversation?.lastEnd;
}

export function waitingTurn(thread: ThreadState): EndedTurn | undefined {
  const turn = endedTurn(thread);
  return turn?.waits && thread.resolvedBy !== "person" ? turn : undefined;
}

/** The line with which the thread began to wait on the person, if it waits. */
export function waitOf(thread: ThreadState): { seq: number; at: string } | undefined {
  return total(thread.answerable) ? thread.waitingSince : waitingTurn(thread);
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
  if (thread.resolvedBy === "person") return isRunning(thread) ? "working" : "quiet";
  const [{ answerable }, turn] = [thread, waitingTurn(thread)];
  if (answerable.stopped || isFailure(turn?.outcome)) return "stopped";
  if (answerable.holding) return "holding";
  if (total(answerable)) return "waiting";
  if (turn) return "finished";
  if (!thread.resolvedBy && isUnseen(thread)) return "new";
  if (isRunning(thread)) return "working";
  if (thread.draftSeq !== null) return "new";
  return thread.undelivered ? "sent" : "quiet";
}
