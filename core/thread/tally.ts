/** Keeps a thread's counts in step with its posts, without looking at any post but the one that changed. */
import { isUndelivered, isUnsettled, type PostState, type Tally, type ThreadState } from "./state.ts";

export function addTally(a: Tally, b: Tally, sign: 1 | -1 = 1): Tally {
  return {
    open: a.open + sign * b.open,
    picked: a.picked + sign * b.picked,
    stopped: a.stopped + sign * b.stopped,
    holding: a.holding + sign * b.holding,
  };
}

/** The thread with a post counted in, or with -1 counted out. */
function counted(thread: ThreadState, post: PostState, sign: 1 | -1): ThreadState {
  if (post.kind === "reply") {
    return {
      ...thread,
      undelivered: thread.undelivered + sign * post.deliveries.filter(isUndelivered).length,
    };
  }
  const unsettled = post.questions.filter(isUnsettled);
  if (!unsettled.length) return thread;
  const open = unsettled.filter(({ picked }) => !picked).length;
  const tally = {
    open,
    picked: unsettled.length - open,
    stopped: unsettled.filter(({ stopped }) => stopped).length,
    holding: unsettled.filter(({ holdsUp }) => holdsUp).length,
  };
  return post.seq <= thread.closedThrough
    ? { ...thread, closed: addTally(thread.closed, tally, sign) }
    : { ...thread, answerable: addTally(thread.answerable, tally, sign) };
}

export function recounted(thread: ThreadState, before: PostState | undefined, after: PostState): ThreadState {
  return counted(before ? counted(thread, before, -1) : thread, after, 1);
}
