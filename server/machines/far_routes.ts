/** The routes of another machine that answer with JSON, each with the shape that its answer must have. */
import * as z from "zod";
import type { Deadline } from "../../core/machines/answer_in_time.ts";
import { settings } from "../../core/requests.ts";
import { type HostAbilities, resumeCommand } from "../../core/sessions/abilities.ts";
import type { Session } from "../../core/sessions/wire.ts";
import { isReply } from "../../core/posts.ts";
import type { AgentMessage, Thread } from "../../core/wire.ts";
import * as shapes from "./shapes.ts";

const { decision, draft, foldedThread, id, questions, reply, thread, whole } = shapes;
const ok = z.object({ ok: z.literal(true) });
const deleted = z.object({ deleted: shapes.listOf(id) });
export const deadline: z.ZodType<Deadline> = z.object({ expires: whole });

export interface FarRoute {
  shape: z.ZodType<object>;
  /** Its shape with `?fold=true`. */
  folded?: z.ZodType<object>;
  /** Its idempotency key makes it safe to send again after a cut. */
  isRepeatable?: boolean;
  /** It must not take effect after its caller was told that it failed. This route gives the deadline that goes with it. */
  deadlineFrom?: string;
}

export const FAR_ROUTES: Record<`${"GET" | "POST"} /${string}`, FarRoute> = {
  "GET /projects": { shape: shapes.projectList },
  "POST /projects/:id/delete": { shape: deleted },
  "GET /threads": { shape: shapes.threadList },
  "GET /threads/:id": {
    shape: z.object({ cursor: whole, thread }),
    folded: z.object({ cursor: whole, thread: foldedThread }),
  },
  "GET /threads/:id/files/:file": { shape: shapes.fileHistory },
  "POST /threads/:id/seen": { shape: z.object({ seen_seq: whole }) },
  "POST /threads/:id/draft": { shape: z.object({ draft, cursor: whole }) },
  "POST /threads/:id/delete": { shape: deleted },
  "POST /messages/:id/picks": { shape: z.object({ message_id: id, questions, cursor: whole }) },
  "POST /messages/:id/reply": {
    shape: z.object({ questions, reply, replayed: z.boolean(), draft }),
    isRepeatable: true,
  },
  "POST /messages/:id/resend": { shape: z.object({ reply }) },
  "POST /messages/:id/resolve": { shape: z.object({ thread }), folded: z.object({ thread: foldedThread }) },
  "GET /sessions": { shape: shapes.sessionList },
  "POST /sessions/:id/message": { shape: z.object({ reply }), isRepeatable: true },
  "POST /sessions/:id/dismiss": { shape: ok },
  "POST /sessions/:id/jump": { shape: ok },
  "GET /prompts/:id/deadline": { shape: deadline },
  "POST /prompts/:id/answer": {
    shape: ok.extend({ confirmed: z.boolean() }),
    deadlineFrom: "prompts/:id/deadline",
  },
  "GET /decisions": { shape: shapes.decisionList },
  "POST /decisions": { shape: z.object({ decision }) },
  "POST /decisions/:id": { shape: z.object({ decision }) },
  "POST /decisions/:id/delete": { shape: ok },
  "GET /settings": { shape: settings },
  "POST /settings": { shape: settings },
  "POST /restart": { shape: ok },
  "POST /notice/dismiss": { shape: ok },
};

/** The person may paste these into a shell, so they are built here, and never taken from another machine. */
export function addResumeCommands(
  hosts: HostAbilities,
  { sessions = [], thread }: { sessions?: Session[]; thread?: Thread },
): void {
  for (const each of sessions) each.resume = resumeCommand(hosts.get(each.host), each.session, each.worktree);
  const posts = thread?.messages ?? [];
  const authors = posts.filter((post): post is AgentMessage => !isReply(post)).map(({ author }) => author);
  const folders = new Map(authors.map(({ session, worktree }) => [session, worktree]));
  for (const delivery of posts.filter(isReply).flatMap(({ deliveries }) => deliveries)) {
    const { host, session } = delivery.to;
    const folder = folders.get(session) ?? authors.at(-1)?.worktree;
    if (delivery.status === "gone" && folder) {
      delivery.resume = resumeCommand(hosts.get(host), session, folder);
    }
  }
}
