/** The answers that new sessions are told of. */
import type { DecisionList } from "../../core/wire.ts";
import { decisionView, findDecisions } from "../../inbox/decisions/find.ts";
import { addDecision, deleteDecision, rewordDecision } from "../../inbox/decisions/write.ts";
import { findProject, storedProjects } from "../../inbox/projects.ts";
import { coversMachines } from "../guards.ts";
import { joinedDecisions } from "../machines/joined.ts";
import { type Call, OK, type Operations } from "./operation.ts";

function listDecisions(
  { inbox, query: { q, limit } }: Call<"GET /decisions">,
  project?: string,
): DecisionList {
  const folders = (project ? [findProject(inbox, project)] : storedProjects(inbox)).map(({ folder }) =>
    folder
  );
  const found = findDecisions(inbox, folders, q);
  return {
    decisions: found.slice(0, limit || undefined).map((each) => decisionView(inbox, each)),
    total: found.length,
    damaged: folders.flatMap((folder) => inbox.decisions.in(folder).damaged).length,
  };
}

export const decisionOperations = {
  "GET /decisions": (call) =>
    coversMachines(call)
      ? joinedDecisions(call.instance.machines, call.query, (project) => listDecisions(call, project))
      : listDecisions(call, call.query.project),
  "POST /decisions": ({ inbox, body }) => ({ decision: addDecision(inbox, body.project, body.text) }),
  "POST /decisions/:id": ({ inbox, params, body }) => ({
    decision: rewordDecision(inbox, params.id, body.text),
  }),
  "POST /decisions/:id/delete"({ inbox, params }) {
    deleteDecision(inbox, params.id);
    return OK;
  },
} satisfies Partial<Operations>;
