/** The steps of a session's running or last turn. Each read fetches only those that have changed. */
import { LIMITS } from "../../../core/limits.ts";
import type { StepChanges } from "../../../core/sessions/report.ts";
import { call } from "../connection/api.ts";
import { Fetched } from "../connection/fetched.ts";

export function stepsOf(id: string): Fetched<StepChanges> {
  const fetched: Fetched<StepChanges> = new Fetched(async () => {
    const before = fetched.last.peek();
    const changes = await call("GET /sessions/:id/steps", { id, query: { after: before?.cursor } });
    const all = [...changes.fresh ? [] : before?.steps ?? [], ...changes.steps];
    return {
      ...changes,
      steps: [...new Map(all.map((step) => [step.id, step])).values()].slice(-LIMITS.steps),
    };
  });
  return fetched;
}
