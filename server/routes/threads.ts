/** The person's routes for projects and threads. */
import { Hono } from "hono";
import * as z from "zod";
import { parseInput } from "../../core/input.ts";
import { SECTION_IDS } from "../../core/states.ts";
import type { ThreadList } from "../../core/wire.ts";
import { draftRequest, name, seenRequest } from "../../core/requests.ts";
import { deleteProject, deleteThread } from "../../inbox/threads/delete.ts";
import { markSeen, saveDraft } from "../../inbox/threads/save_draft.ts";
import { search } from "../../inbox/threads/search.ts";
import { findThread, shortener } from "../../inbox/threads/short_ids.ts";
import { projectsView, sectionsView, threadView } from "../../inbox/threads/views.ts";
import { nothing, readBody } from "../body.ts";
import type { Instance } from "../instance.ts";

const listQuery = z.object({
  project: name.optional(),
  q: name.trim().optional(),
  limit: z.coerce.number().int().min(1).max(10_000).default(50),
  short_ids: z.stringbool().optional(),
  section: z.enum(SECTION_IDS).optional(),
  before: z.coerce.number().int().optional(),
});

export function threadRoutes(instance: Instance): Hono {
  const { store, registry: { serverSession } } = instance;
  const { catalog } = store;
  return new Hono()
    .get("/projects", (c) => c.json({ projects: projectsView(store) }))
    .post("/projects/:id/delete", async (c) => {
      await readBody(instance, c, nothing);
      return c.json({ deleted: deleteProject(store, catalog.bookOfProject(c.req.param("id"))) });
    })
    .get("/threads", async (c) => {
      const given = Object.entries(c.req.query()).filter(([, value]) => value);
      const { project, q, short_ids, ...page } = parseInput(listQuery, Object.fromEntries(given));
      const book = project ? catalog.bookOfProject(project) : undefined;
      const { cursor, damaged } = store;
      const shelf = q ? await search(store, q, { book, signal: c.req.raw.signal }) : (book ?? catalog).shelf;
      const sections = sectionsView(store, shelf, page);
      if (short_ids) {
        const shorten = shortener(catalog);
        for (const row of sections.flatMap(({ threads }) => threads)) row.short_id = shorten(row.thread_id);
      }
      const { notice, update } = instance;
      return c.json({ serverSession, cursor, notice, update, damaged, sections } satisfies ThreadList);
    })
    .get(
      "/threads/:id",
      (c) =>
        c.json({ cursor: store.cursor, thread: threadView(store, findThread(catalog, c.req.param("id"))) }),
    )
    .post("/threads/:id/seen", async (c) => {
      const { seq } = await readBody(instance, c, seenRequest);
      const thread = catalog.thread(c.req.param("id"));
      markSeen(store, thread, seq);
      return c.json({ seen_seq: thread.seenSeq });
    })
    .post("/threads/:id/draft", async (c) => {
      const request = await readBody(instance, c, draftRequest);
      return c.json({ draft: saveDraft(store, catalog.thread(c.req.param("id")), request) });
    })
    .post("/threads/:id/delete", async (c) => {
      await readBody(instance, c, nothing);
      return c.json({ deleted: deleteThread(store, catalog.thread(c.req.param("id"))) });
    });
}
