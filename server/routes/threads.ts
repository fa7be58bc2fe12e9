/** Projects, threads and their messages. */
import { invalid } from "../../core/errors.ts";
import type { JoinedList } from "../../core/machines/wire.ts";
import type { ThreadState } from "../../core/thread/state.ts";
import type { Section, Thread, ThreadList } from "../../core/wire.ts";
import { resendReply } from "../../inbox/delivery/resend.ts";
import { diffSinceReview, fileHistory, wholeText } from "../../inbox/reviews/file_history.ts";
import { deleteProject, deleteThread } from "../../inbox/threads/delete.ts";
import { findReply, findTarget, findThread } from "../../inbox/threads/find.ts";
import { foldedView } from "../../inbox/threads/folded.ts";
import { listProjects, type ListQuery, listSections } from "../../inbox/threads/list.ts";
import { resolveThread } from "../../inbox/threads/resolve.ts";
import { saveDraft } from "../../inbox/threads/save_draft.ts";
import { savePicks } from "../../inbox/threads/save_picks.ts";
import { sendReply } from "../../inbox/threads/send_reply.ts";
import { setSeen } from "../../inbox/threads/set_seen.ts";
import { addShortIds, findByShortId } from "../../inbox/threads/short_ids.ts";
import { replyView, threadView } from "../../inbox/threads/views.ts";
import { coversMachines } from "../guards.ts";
import { farProjects, farTroubles, joinedSections } from "../machines/joined.ts";
import type { Call, Operations } from "./operation.ts";

async function listThreads(call: Call<"GET /threads">): Promise<ThreadList | JoinedList> {
  const { instance, inbox, query, http } = call;
  // Taken first, so that a client who follows the events from here misses nothing written during a search.
  const cursor = inbox.index.cursor();
  function about(): Omit<ThreadList, "sections"> {
    const { registry: { serverSession }, notice, update } = instance;
    const [{ damaged }, faults] = [inbox.history.indexer, inbox.presence.faults()];
    return { serverSession, cursor, notice, update, damaged, faults };
  }
  async function ownSections(wanted: ListQuery): Promise<Section[]> {
    const sections = await listSections(inbox, wanted, http.req.raw.signal);
    if (query.short_ids) addShortIds(inbox, sections.flatMap(({ threads }) => threads));
    return sections;
  }
  if (!coversMachines(call)) return { sections: await ownSections(query), ...about() };
  if (query.before !== undefined) {
    throw invalid("before", "A list of all machines has no pages. Raise limit.");
  }
  const { machines } = instance;
  const joined = await joinedSections(machines, query, ownSections);
  const [own, far] = [about(), farTroubles(machines)];
  const [damaged, faults] = [own.damaged.concat(far.damaged), own.faults.concat(far.faults)];
  return { ...own, damaged, faults, ...machines.list, ...joined };
}

/** As much of a thread as the query asks for. */
function askedView(
  { inbox, query: { fold, keep = "", ...pages } }: Pick<Call<"GET /threads/:id">, "inbox" | "query">,
  thread: ThreadState,
): Thread {
  const runs = keep.split(",").map((run): [string, string?] => {
    const [first = "", last = first] = run.split("..");
    return [first, last || undefined];
  });
  return fold ? foldedView(inbox, thread, { keep: runs, ...pages }) : threadView(inbox, thread);
}

export const threadOperations = {
  "GET /projects": (call) => ({
    projects: [
      ...listProjects(call.inbox),
      ...coversMachines(call) ? farProjects(call.instance.machines) : [],
    ],
  }),
  "POST /projects/:id/delete": async ({ inbox, params }) => ({
    deleted: await deleteProject(inbox, params.id),
  }),
  "GET /threads": listThreads,
  "GET /threads/:id": (call) => ({
    thread: askedView(call, findByShortId(call.inbox, call.params.id)),
    cursor: call.inbox.index.cursor(),
  }),
  "GET /threads/:id/files/:file": ({ inbox, params }) =>
    fileHistory(inbox, findThread(inbox, params.id).id, params.file),
  "GET /threads/:id/files/:file/since": ({ inbox, params }) => ({
    diff: diffSinceReview(inbox, findThread(inbox, params.id).id, params.file),
  }),
  "GET /threads/:id/files/:file/text": ({ inbox, params, query }) => ({
    text: wholeText(inbox, findThread(inbox, params.id).id, params.file, query.path),
  }),
  "POST /threads/:id/seen": ({ inbox, params, body }) => ({ seen_seq: setSeen(inbox, params.id, body.seq) }),
  "POST /threads/:id/draft": ({ inbox, params, body }) => ({
    draft: saveDraft(inbox, params.id, body),
    cursor: inbox.index.cursor(),
  }),
  "POST /threads/:id/delete": ({ inbox, params }) => ({ deleted: deleteThread(inbox, params.id) }),
  "POST /messages/:id/picks": ({ inbox, params, body }) => ({
    message_id: params.id,
    questions: savePicks(inbox, params.id, body.questions),
    cursor: inbox.index.cursor(),
  }),
  "POST /messages/:id/reply": ({ inbox, params, body }) => sendReply(inbox, params.id, body),
  "POST /messages/:id/resend"({ inbox, params, body }) {
    resendReply(inbox, findReply(inbox, params.id), body);
    return { reply: replyView(inbox, findReply(inbox, params.id)) };
  },
  "POST /messages/:id/resolve"(call) {
    const { inbox, params, body: { resolved, known_seq } } = call;
    return {
      thread: askedView(
        call,
        resolveThread(inbox, findTarget(inbox, params.id).thread, resolved ? "person" : null, known_seq),
      ),
    };
  },
} satisfies Partial<Operations>;
