/** A thread with only the posts that need the person, so that a long one opens as quickly as a short one. */
import { LIMITS } from "../../core/limits.ts";
import { lastHeardSeq, type ThreadState, total } from "../../core/thread/state.ts";
import { distinctAgents, isAgentMessage, isReply } from "../../core/posts.ts";
import type { Fold, FoldedThread, Thread } from "../../core/wire.ts";
import type { PostOutline } from "../../store/history/index/queries.ts";
import { decidedOn } from "../decisions/find.ts";
import { addresseeFor } from "../delivery/take_over.ts";
import type { Inbox } from "../inbox.ts";
import { fileFinder } from "../reviews/thread_files.ts";
import { draftView, threadView } from "./views.ts";

/** How many of the last posts always show, and how many of the last undelivered replies. */
const SHOWN = { last: 3, undelivered: 10 };

/** Shows all the posts that need the person if there are few enough to read at once, and otherwise the first few. */
function firstOf(posts: PostOutline[]): PostOutline[] {
  return posts.length <= 30 ? posts : posts.slice(0, 4);
}

/** The posts that the caller wants shown as well, by id. */
export interface Unfolded {
  /** Runs of posts, each by its first and its last. One with no last goes on to the thread's end. */
  keep: [first: string, last?: string][];
  /** A page after this post, and a page before that one. */
  after?: string;
  before?: string;
}

function pickedIn({ index }: Inbox, { id, answerable, closed }: ThreadState): string[] {
  if (!answerable.picked && !closed.picked) return [];
  return index.unsettledMessages(id, 0).filter(({ questions }) => questions.some(({ picked }) => picked))
    .map(({ id }) => id);
}

/** Whether each post of the outline shows. */
function choose(inbox: Inbox, thread: ThreadState, outline: PostOutline[], wanted: Unfolded): boolean[] {
  const places = new Map(outline.map(({ id }, i) => [id, i]));
  const shown = outline.map(() => false);
  /** Shows posts from `start` to before `end`, both counted from the post with that id. */
  function show(id: string | undefined, start = 0, end = 1): void {
    const at = places.get(id ?? "");
    if (at !== undefined) shown.fill(true, Math.max(0, at + start), at + end);
  }
  const asking = firstOf(outline.filter((post) => isAsking(thread, post)));
  const undelivered = inbox.index.owedIn(thread.id).slice(-SHOWN.undelivered);
  for (const { id } of [...asking, ...undelivered, thread.lastMessage]) show(id);
  // A Send holds every pick, so the window has to have them all, and what its draft was written for or comments on.
  for (const id of pickedIn(inbox, thread)) show(id);
  const { written_for, comments = [] } = draftView(inbox, thread);
  for (const id of written_for ? [written_for.post, ...written_for.asking, ...written_for.also ?? []] : []) {
    show(id);
  }
  for (const file of comments.map(fileFinder(inbox, thread.id))) show(file?.message_id);
  for (const { id } of firstOf(outline.filter((post) => isUnseen(thread, post)))) show(id, -1);
  const asked = places.get(thread.conversation?.lastAsked?.id ?? "");
  for (const { id } of asked === undefined ? [] : firstOf(outline.slice(asked))) show(id);
  shown.fill(true, -SHOWN.last);
  for (const [first, last = ""] of wanted.keep) {
    show(first, 0, (places.get(last) ?? outline.length) - (places.get(first) ?? 0) + 1);
  }
  show(wanted.after, 1, LIMITS.unfolded + 1);
  show(wanted.before, -LIMITS.unfolded, 0);
  // One post takes little more room than the marker of its fold would.
  return shown.map((is, i) => is || Boolean((shown[i - 1] ?? true) && shown[i + 1]));
}

/** An agent's resolve closes questions, but the person can still reopen the thread to answer them. */
function isAsking({ closedThrough, resolvedBy }: ThreadState, { seq, unsettled }: PostOutline): boolean {
  return unsettled && (seq > closedThrough || resolvedBy === "agent");
}

function isUnseen(thread: ThreadState, { seq }: PostOutline): boolean {
  return seq > thread.seenSeq && seq <= lastHeardSeq(thread);
}

function foldsOf(thread: ThreadState, outline: PostOutline[], shown: boolean[]): Fold[] {
  return outline.flatMap(({ id }, end) => {
    if (!shown[end] || (shown[end - 1] ?? true)) return [];
    const start = shown.lastIndexOf(true, end - 1) + 1;
    const posts = outline.slice(start, end);
    return {
      after: outline[start - 1]?.id ?? null,
      before: id,
      posts: posts.length,
      unseen: posts.filter((post) => isUnseen(thread, post)).length,
      asking: posts.filter((post) => isAsking(thread, post)).length,
      last_seq: posts.at(-1)!.seq,
    };
  });
}

function heirsIn(inbox: Inbox, thread: ThreadState, { author, messages }: Thread): FoldedThread["heirs"] {
  const agents = messages.flatMap((each) =>
    isReply(each) ? each.deliveries.map(({ to }) => to) : isAgentMessage(each) ? each.author : []
  );
  return Object.fromEntries(
    distinctAgents([author, ...agents]).flatMap((agent) => {
      const addressee = addresseeFor(inbox, thread, agent);
      return addressee === agent ? [] : [[agent.session, addressee]];
    }),
  );
}

export function foldedView(inbox: Inbox, thread: ThreadState, wanted: Unfolded): FoldedThread {
  const outline = inbox.index.outline(thread.id);
  const shown = choose(inbox, thread, outline, wanted);
  const lastFolded = shown.lastIndexOf(false);
  const view = threadView(inbox, thread, {
    posts: outline.filter((_, i) => shown[i]),
    turnsAfter: lastFolded < 0 ? 0 : outline[lastFolded + 1]!.seq,
  });
  const questions = view.messages.flatMap((post): { key: string }[] =>
    isReply(post) ? post.answers : post.questions
  );
  return {
    ...view,
    folds: foldsOf(thread, outline, shown),
    answerable: total(thread.answerable) + (thread.resolvedBy === "agent" ? total(thread.closed) : 0),
    heirs: heirsIn(inbox, thread, view),
    decided: decidedOn(inbox, thread.id, questions),
  };
}
