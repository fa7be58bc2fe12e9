/** The person's routes for projects and threads. */
import { Hono } from "hono";
import * as z from "zod";
import { invalid } from "../../core/errors.ts";
import type { JoinedList } from "../../core/machines/wire.ts";
import { parseInput } from "../../core/input.ts";
import { SECTION_IDS } from "../../core/states.ts";
import type { Section, ThreadList } from "../../core/wire.ts";
import { draftRequest, name, seenRequest } from "../../core/requests.ts";
import { fileHistory } from "../../inbox/reviews/thread_files.ts";
import { deleteProject, deleteThread } from "../../inbox/threads/delete.ts";
import { findThread } from "../../inbox/threads/find.ts";
import { listProjects, type ListQuery, listSections } from "../../inbox/threads/list.ts";
import { saveDraft } from "../../inbox/threads/save_draft.ts";
import { setSeen } from "../../inbox/threads/set_seen.ts";
import { addShortIds, findByShortId } from "../../inbox/threads/short_ids.ts";
import { nothing, readBody } from "../body.ts";
import { coversMachines } from "../guards.ts";
import type { Instance } from "../instance.ts";
import { farProjects, farTroubles, joinedSections } from "../machines/joined.ts";
import { askedView } from "../thread_query.ts";

const listQuery = z.object({
  project: name.optional(),
  q: name.trim().optional(),
  limit: z.coerce.number().int().min(1).max(10_000).default(50),
  short_ids: z.stringbool().optional(),
  section: z.enum(SECTION_IDS).optional(),
  order: z.enum(["newest", "wait"]).optional(),
  before: z.coerce.number().int().optional(),
});

function aboutInbox(
  { inbox, registry, notice, update }: Instance,
  cursor: number,
): Omit<ThreadList, "sections"> {
  const [{ damaged }, faults] = [inbox.history.indexer, inbox.presence.faults()];
  return { serverSession: registry.serverSession, cursor, notice, update, damaged, faults };
}

export function threadRoutes(instance: Instance): Hono {
  const { inbox } = instance;
  return new Hono()
    .get("/projects", (c) => {
      return c.json({
        projects: [...listProjects(inbox), ...coversMachines(c) ? farProjects(instance.machines) : []],
      });
    })
    .post("/projects/:id/delete", async (c) => {
      await readBody(instance, c, nothing);
      return c.json({ deleted: await deleteProject(inbox, c.req.param("id")) });
    })
    .get("/threads", async (c) => {
      const given = Object.entries(c.req.query()).filter(([, value]) => value);
      const query = parseInput(listQuery, Object.fromEntries(given));
      // Taken first, so that a client who follows the events from here misses nothing written during a search.
      const cursor = inbox.index.cursor();
      async function ownSections(wanted: ListQuery): Promise<Section[]> {
        const sections = await listSections(inbox, wanted, c.req.raw.signal);
        if (query.short_ids) addShortIds(inbox, sections.flatMap(({ threads }) => threads));
        return sections;
      }
      if (!coversMachines(c)) {
        const sections = await ownSections(query);
        return c.json({ ...aboutInbox(instance, cursor), sections } satisfies ThreadList);
      }
      if (query.before !== undefined) {
        throw invalid("before", "A list of all machines has no pages. Raise limit.");
      }
      const { machines } = instance;
      const joined = await joinedSections(machines, query, ownSections);
      const [own, far] = [aboutInbox(instance, cursor), farTroubles(machines)];
      const [damaged, faults] = [own.damaged.concat(far.damaged), own.faults.concat(far.faults)];
      return c.json({ ...own, damaged, faults, ...machines.list, ...joined } satisfies JoinedList);
    })
    .get("/threads/:id", (c) => {
      const thread = askedView(inbox, c)(findByShortId(inbox, c.req.param("id")));
      return c.json({ cursor: inbox.index.cursor(), thread });
    })
    .get("/threads/:id/files/:file", (c) => {
      return c.json(fileHistory(inbox, findThread(inbox, c.req.param("id")).id, c.req.param("file")));
    })
    .post("/threads/:id/seen", async (c) => {
      const { seq } = await readBody(instance, c, seenRequest);
      return c.json({ seen_seq: setSeen(inbox, c.req.param("id"), seq) });
    })
    .post("/threads/:id/draft", async (c) => {
      const request = await readBody(instance, c, draftRequest);
      return c.json({ draft: saveDraft(inbox, c.req.param("id"), request), cursor: inbox.index.cursor() });
    })
    .post("/threads/:id/delete", async (c) => {
      await readBody(instance, c, nothing);
      return c.json({ deleted: deleteThread(inbox, c.req.param("id")) });
    });
}
