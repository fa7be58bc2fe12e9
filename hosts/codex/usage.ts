/** A thread's context and its account's limits. Codex tells no cost. */
import type { SessionFeed } from "../../agent/sessions/feed.ts";
import type { UsageNews } from "../../agent/sessions/protocol.ts";
import { fieldsOf, textOf } from "../../core/input.ts";
import type { Fields } from "./daemon.ts";

type Limit = NonNullable<UsageNews["limits"]>[number];

const HOUR = 60;
const PERIODS: Record<number, string> = {
  [24 * HOUR]: "daily",
  [7 * 24 * HOUR]: "weekly",
  [30 * 24 * HOUR]: "monthly",
};
/** An account's two windows, each with its name for when Codex does not say how long it is. */
const WINDOWS = { primary: "usage", secondary: "longer usage" };

function numberOf(value: unknown): number | undefined {
  return typeof value === "number" ? value : undefined;
}

function periodOf(minutes: number | undefined): string | undefined {
  if (!minutes) return undefined;
  return PERIODS[minutes] ?? (minutes % HOUR ? `${minutes}-minute` : `${minutes / HOUR}-hour`);
}

/** The limits in one of the daemon's updates, each under a key that is the same in the next update. */
function limitsIn(update: Fields): [string, Limit][] {
  return Object.entries(WINDOWS).flatMap(([window, unnamed]): [string, Limit][] => {
    const { usedPercent, windowDurationMins, resetsAt } = fieldsOf(update[window]);
    if (typeof usedPercent !== "number") return [];
    const period = periodOf(numberOf(windowDurationMins)) ?? unnamed;
    return [[`${update.limitId} ${window}`, {
      name: `${textOf(update.limitName) ?? ""} ${period}`.trim(),
      usedPercent,
      resetsAt: typeof resetsAt === "number" ? new Date(resetsAt * 1_000).toISOString() : undefined,
    }]];
  });
}

export class Usage {
  /** An update has only some of the limits, and the others stay as they were. */
  readonly #limits = new Map<string, Limit>();

  constructor(readonly feed: SessionFeed, readonly threadId: string) {}

  /** When the last of the account's spent limits ends, if that is still to come. */
  get resetsAt(): string | undefined {
    const now = new Date().toISOString();
    const spent = [...this.#limits.values()].filter(({ usedPercent }) => usedPercent >= 100);
    return spent.map(({ resetsAt = "" }) => resetsAt).filter((time) => time > now).sort().at(-1);
  }

  limitsChanged(update: Fields): void {
    for (const [key, limit] of limitsIn(update)) this.#limits.set(key, limit);
    if (this.#limits.size) this.feed.usage(this.threadId, { limits: [...this.#limits.values()] });
  }

  /** The last request and its answer are what the context holds. */
  tokensChanged({ last, modelContextWindow }: Fields): void {
    this.feed.usage(this.threadId, {
      contextTokens: numberOf(fieldsOf(last).totalTokens),
      contextLimit: numberOf(modelContextWindow),
    });
  }
}
