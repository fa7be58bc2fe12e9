/** What a session has used, from the figures of Claude Code's status line. */
import type { Engine, RateLimit } from "./engine.ts";
import { outsideHooks } from "./outside_hooks.ts";
import type { Turns } from "./turns.ts";

const NO_USAGE = "This version of Claude Code does not say what a session has used.";
const LIMIT_NAMES: Record<string, string> = {
  five_hour: "5-hour",
  seven_day: "weekly",
  spend_limit: "spend",
};

export async function rateLimits($: Engine): Promise<RateLimit[]> {
  try {
    return (await $.session.usage()).rateLimits;
  } catch {
    // The failure is still worth telling without the time of the reset.
    return [];
  }
}

/** It holds up no hook. */
export function tellUsage($: Engine, turns: Turns | undefined): void {
  if (!turns) return;
  const { shim, session } = turns;
  outsideHooks(async () => {
    const [model, { context, cost, rateLimits }] = await Promise.all([$.session.model(), $.session.usage()]);
    shim.usage(session, {
      model,
      // There is no count between a compaction and the next response, and the one from before it would be wrong.
      contextTokens: context.tokens ?? 0,
      contextLimit: context.window,
      costUsd: cost?.usd,
      limits: rateLimits.map(({ kind, percentUsed, resetsAt }) => (
        { name: LIMIT_NAMES[kind] ?? kind.replaceAll("_", " "), usedPercent: percentUsed, resetsAt }
      )),
    });
  }).catch(() => shim.describe(session, { lacks: NO_USAGE }));
}
