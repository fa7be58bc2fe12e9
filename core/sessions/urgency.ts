/** The order of live sessions. */
import { oldestFirst } from "./clock.ts";
import type { SessionSummary } from "./wire.ts";

function urgencyOf({ state, asks }: SessionSummary): number {
  return asks ? 1 : { blocked: 0, working: 2, idle: 3, unknown: 4 }[state];
}

/** Those that need the person first, the longest wait at the top. */
export function byUrgency(a: SessionSummary, b: SessionSummary): number {
  return urgencyOf(a) - urgencyOf(b) || oldestFirst(a, b);
}
