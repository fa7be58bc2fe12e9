/** Tells the shim of one thread's turns, in their order. Ends are read from Codex's own record, so none is missed. */
import type { SessionFeed } from "../../agent/sessions/feed.ts";
import type { TurnEnd } from "../../agent/sessions/protocol.ts";
import { fieldsOf, textOf } from "../../core/input.ts";
import { Refused } from "../../core/rpc/peer.ts";
import { type Daemon, type Fields, listOf } from "./daemon.ts";
import { OURS } from "./protocol.ts";
import { Steps } from "./steps.ts";
import type { Usage } from "./usage.ts";

/** How far back Inbox looks for turns that it has missed. */
const RECENT_TURNS = 10;
const RECENT_ITEMS = 20;
const OUTCOMES: Record<string, TurnEnd["outcome"]> = { failed: "failed", interrupted: "interrupted" };

/** Whether an item is what the person said, which begins a turn or joins one. */
export function isMessage({ type }: Fields): boolean {
  return type === "userMessage" || type === "enteredReviewMode";
}

function typedIn({ type, review, clientId, content }: Fields): string | undefined {
  if (type === "enteredReviewMode") return `/review ${review}`;
  if (`${clientId}`.startsWith(OURS)) return undefined;
  return listOf(content).flatMap(({ text }) => textOf(text) ?? []).join("\n");
}

/** A turn that only compacts, or runs the person's own shell command, is none of the agent's. */
function isAgents({ type, source }: Fields): boolean {
  return type !== "contextCompaction" && source !== "userShell";
}

export class Turns {
  /** An earlier shim may have told of these turns, so the person is not typing them just now. */
  isCatchingUp = true;
  /** The turns that have begun and not ended, each with the ids of the messages that were told. */
  readonly #begun = new Map<string, Set<string>>();
  readonly #steps: Steps;
  /** The id of the last turn that is a review. */
  #review?: string;
  /** The subagents that are at work. */
  readonly #working = new Set<unknown>();
  /** Ids sort by age. No turn up to this one is told again. */
  #toldThrough: string;
  /** The last turn ended while subagents were at work. */
  #continues = false;

  constructor(
    readonly daemon: Daemon,
    readonly feed: SessionFeed,
    readonly threadId: string,
    readonly usage: Usage,
    isFork: boolean,
  ) {
    this.#steps = new Steps(daemon, feed, threadId);
    // A fork lists the turns of its origin, which are older than it.
    this.#toldThrough = isFork ? threadId : "";
  }

  /** Takes an item of a turn, with `isStart` one that has only just started. Taking it again changes nothing. */
  note(turnId: string, item: Fields, isStart = false): void {
    if (turnId <= this.#toldThrough) return;
    if (isAgents(item)) this.#tellStart(turnId, item);
    if (this.#begun.has(turnId)) this.#steps.tell(item, isStart);
  }

  /** Takes the id of one of a turn's starts. The daemon refuses to stop any turn but the one that is named. */
  async interrupt(startId: string): Promise<boolean> {
    const [turnId] = this.#begun.entries().find(([id, told]) => id === startId || told.has(startId)) ?? [];
    if (!turnId) return false;
    try {
      await this.daemon.request("turn/interrupt", { threadId: this.threadId, turnId });
      return true;
    } catch (error) {
      if (error instanceof Refused) return false;
      throw error;
    }
  }

  /** The newest first, each with its first message. */
  async recent(): Promise<Fields[]> {
    const query = { threadId: this.threadId, limit: RECENT_TURNS };
    return listOf((await this.daemon.request("thread/turns/list", query)).data);
  }

  /** The last items of the thread or of one turn, the newest first. */
  async items(turnId?: unknown): Promise<Fields[]> {
    const query = { threadId: this.threadId, turnId, sortDirection: "desc", limit: RECENT_ITEMS };
    const { data } = await this.daemon.request("thread/items/list", query);
    return listOf(data).map(({ item }) => fieldsOf(item));
  }

  /**
   * Tells of those of the `recent` turns that have ended since the last time, and returns the last one's `items`. A turn
   * whose daemon was killed has no end, and the Inbox has cut it off by itself.
   */
  async tellEnded(recent: Fields[]): Promise<Fields[]> {
    let items: Fields[] = [];
    for (const turn of recent.toReversed()) {
      const id = `${turn.id}`;
      if (!turn.completedAt || id <= this.#toldThrough) continue;
      items = await this.items(id);
      const summary = listOf(turn.items);
      for (const item of [...summary.slice(0, 1), ...items.toReversed()]) this.note(id, item);
      await this.#steps.endTurn();
      this.#end(id, turn, [...items, ...summary]);
    }
    return items;
  }

  subagentChanged(id: unknown, isWorking: boolean): void {
    if (isWorking) this.#working.add(id);
    else this.#working.delete(id);
  }

  /** Call it while the thread is idle. Codex begins no turn when its last subagent stops. */
  endIfSettled(): void {
    if (!this.#continues || this.#working.size) return;
    this.#continues = false;
    this.feed.endTurn(this.threadId, { id: `${this.#toldThrough}-settled`, outcome: "finished", words: "" });
  }

  #tellStart(turnId: string, item: Fields): void {
    const { feed, threadId, isCatchingUp: isRepeat } = this;
    if (item.type === "enteredReviewMode") this.#review = turnId;
    // The message in a review is Codex's own, and what the person asked for is in the item that begins it.
    if (item.type === "userMessage" && turnId === this.#review) return;
    const told = this.#begun.get(turnId);
    const id = `${item.clientId ?? item.id}`;
    if (isMessage(item) ? told?.has(id) : told) return;
    this.#begun.set(turnId, (told ?? new Set<string>()).add(id));
    const start = isMessage(item) ? { id, typed: typedIn(item) } : { id: turnId };
    feed.startTurn(threadId, { ...start, isRepeat });
  }

  #end(id: string, turn: Fields, items: Fields[]): void {
    this.#toldThrough = id;
    const outcome = OUTCOMES[`${turn.status}`] ?? "finished";
    if (!this.#begun.delete(id) && outcome !== "failed") return;
    const { message, additionalDetails, codexErrorInfo } = fieldsOf(turn.error);
    this.#continues = outcome === "finished" && this.#working.size > 0;
    this.feed.endTurn(this.threadId, {
      id,
      outcome,
      words: textOf(items.find(({ type, text }) => type === "agentMessage" && text)?.text) ?? "",
      error: [message, additionalDetails].filter(textOf).join("\n") || undefined,
      resetsAt: codexErrorInfo === "usageLimitExceeded" ? this.usage.resetsAt : undefined,
      continues: this.#continues,
    });
  }
}
