/** Which replies a wait returns. */
import { isOwed } from "../../core/delivery/machine.ts";
import type { Agent } from "../../core/wire.ts";
import type { Inbox } from "../inbox.ts";
import { type OpenWait, SOMEONE_GONE } from "../sessions/presence.ts";
import { findThread } from "../threads/find.ts";
import { deliveriesOf, deliveriesTo, type Delivery, inTurn } from "./delivery.ts";
import { isInFlight } from "./hand_over.ts";
import { orphans, takeOver } from "./take_over.ts";

export interface WaitRequest {
  agent: Agent;
  /** Without a thread, it covers every reply to the session. */
  threadId?: string;
  cursor?: number;
  /** The call is a retry. It does not read delivered replies again, since another process has had those. */
  retried?: boolean;
  /** In milliseconds. */
  timeout: number;
  signal: AbortSignal;
}

/** The replies after the cursor, or after the session's last message in the thread, that it may read again. */
function recent(inbox: Inbox, { agent: { session }, threadId, cursor }: WaitRequest): Delivery[] {
  const { index, presence } = inbox;
  if (!threadId) {
    return cursor === undefined ? [] : deliveriesTo(inbox, session, index.repliesTo(session, cursor));
  }
  const asked = index.lastMessageSeq(threadId, session);
  // A session that never posted here may read the replies to sessions that have gone. A session that did post may not,
  // since it would mistake those replies for answers to its own questions.
  const continues = !asked && !presence.takesOwnOnly(session);
  return index.replies(threadId, cursor ?? asked).flatMap((reply) => {
    const all = deliveriesOf(inbox, reply);
    const own = all.filter((each) => each.session === session);
    const inherits = continues && !own.length && all.every((each) => presence.isGone(each.session));
    return inherits ? all.filter(({ state }) => !isOwed(state)).slice(0, 1) : own;
  });
}

/** What the wait would return now, oldest first. */
function available(inbox: Inbox, request: WaitRequest, { passed }: OpenWait): Delivery[] {
  const { agent: { session }, threadId, cursor, retried } = request;
  const inScope = inbox.index.owedTo(session).filter((reply) =>
    (threadId ?? reply.threadId) === reply.threadId
  );
  const owed = deliveriesTo(inbox, session, inScope).filter(({ state }) => isOwed(state));
  const earlier = recent(inbox, request).filter(({ reply }) => !passed.has(reply.seq));
  const lacking = [...owed, ...earlier.filter(({ state }) => state === "queued")].sort((a, b) =>
    a.reply.seq - b.reply.seq
  );
  if (lacking.length) {
    // A reply that another call took during this wait is free again only if that call has released it.
    const isFree = (each: Delivery): boolean =>
      !isInFlight(inbox, each) &&
      !(passed.has(each.reply.seq) && (each.state !== "pending" || inbox.holds.get(each)));
    return inTurn(lacking, isFree);
  }
  return retried ? [] : cursor === undefined ? earlier.slice(-1) : earlier.slice(0, 1);
}

/**
 * Waits until there are replies, the thread is resolved or the time is up. `finish` gets the replies at once, so
 * that it can take them before another wait does, and the seq of the last that another call got meanwhile.
 */
export async function waitForReplies<T>(
  inbox: Inbox,
  request: WaitRequest,
  finish: (deliveries: Delivery[], passedThrough: number) => T,
): Promise<T> {
  const { agent, threadId, timeout, signal } = request;
  using wait = inbox.presence.openWait(agent.session, threadId);
  const isOver = (): boolean => threadId !== undefined && inbox.index.thread(threadId)?.resolvedBy !== null;
  const hasOrphans = (): boolean =>
    threadId !== undefined && orphans(inbox, threadId, agent.session).length > 0;
  const topics = [agent.session, ...threadId ? [threadId, SOMEONE_GONE] : []];

  for (let [end, timedOut] = [performance.now() + timeout, false];;) {
    signal.throwIfAborted();
    // This refuses when the person has deleted the thread.
    if (threadId) takeOver(inbox, findThread(inbox, threadId).id, agent);
    const deliveries = available(inbox, request, wait);
    if (deliveries.length || isOver() || timedOut) return finish(deliveries, Math.max(0, ...wait.passed));
    const hasNews = (): boolean => available(inbox, request, wait).length > 0 || isOver() || hasOrphans();
    timedOut = !await inbox.watch.until(hasNews, { signal, timeout: end - performance.now(), topics });
  }
}
