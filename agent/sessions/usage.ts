import { LIMITS } from "../../core/limits.ts";
import type { Usage } from "../../core/sessions/report.ts";
import { oneLine } from "../../core/text.ts";
import type { UsageNews } from "./protocol.ts";

export const NO_USAGE: Usage = {
  model: null,
  context_tokens: null,
  context_limit: null,
  cost_usd: null,
  limits: [],
};

/** A host's time in the one form that the server takes. It is undefined for what is no time. */
export function isoTime(given: string | undefined): string | undefined {
  const time = new Date(given ?? NaN);
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

export function usageAfter(before: Usage, news: UsageNews = {}): Usage {
  return {
    model: news.model ? oneLine(news.model, 100) : before.model,
    context_tokens: news.contextTokens === undefined ? before.context_tokens : news.contextTokens,
    context_limit: news.contextLimit ?? before.context_limit,
    cost_usd: news.costUsd ?? before.cost_usd,
    limits: news.limits?.slice(0, LIMITS.usageLimits).map(({ name, usedPercent, resetsAt }) => ({
      name: oneLine(name, 100),
      used_percent: usedPercent,
      resets_at: isoTime(resetsAt) ?? null,
    })) ?? before.limits,
  };
}
