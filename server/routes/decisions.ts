/** The person's routes for decisions. */
import { Hono } from "hono";
import * as z from "zod";
import { parseInput } from "../../core/input.ts";
import { name } from "../../core/requests.ts";
import type { DecisionList } from "../../core/wire.ts";
import { decisionView, findDecisions } from "../../inbox/decisions/find.ts";
import { addDecision, deleteDecision, rewordDecision } from "../../inbox/decisions/write.ts";
import type { Inbox } from "../../inbox/inbox.ts";
import { allProjects, findProject } from "../../inbox/threads/find.ts";
import { nothing, readBody } from "../body.ts";
import { coversMachines } from "../guards.ts";
import type { Instance } from "../instance.ts";
import { joinedDecisions } from "../machines/joined.ts";

const listQuery = z.object({
  project: name.optional(),
  q: name.optional(),
  limit: z.coerce.number().int().min(0).optional(),
});
const rewordRequest = z.object({ text: z.string() });
const addRequest = rewordRequest.extend({ project: name });

function listDecisions(inbox: Inbox, { project, q, limit }: z.infer<typeof listQuery>): DecisionList {
  const folders = (project ? [findProject(inbox, project)] : allProjects(inbox)).map(({ folder }) => folder);
  const found = findDecisions(inbox, folders, q);
  return {
    decisions: found.slice(0, limit || undefined).map((each) => decisionView(inbox, each)),
    total: found.length,
    damaged: folders.flatMap((folder) => inbox.decisions.in(folder).damaged).length,
  };
}

export function decisionRoutes(instance: Instance): Hono {
  const { inbox } = instance;
  return new Hono()
    .get("/decisions", async (c) => {
      const query = parseInput(listQuery, c.req.query());
      const own = (project?: string): DecisionList => listDecisions(inbox, { ...query, project });
      return c.json(
        coversMachines(c) ? await joinedDecisions(instance.machines, query, own) : own(query.project),
      );
    })
    .post("/decisions", async (c) => {
      const { project, text } = await readBody(instance, c, addRequest);
      return c.json({ decision: addDecision(inbox, project, text) });
    })
    .post("/decisions/:id", async (c) => {
      const { text } = await readBody(instance, c, rewordRequest);
      return c.json({ decision: rewordDecision(inbox, c.req.param("id"), text) });
    })
    .post("/decisions/:id/delete", async (c) => {
      await readBody(instance, c, nothing);
      deleteDecision(inbox, c.req.param("id"));
      return c.json({ ok: true });
    });
}
