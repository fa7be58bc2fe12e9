/** Tells the shim of one thread's turns, in their order. Ends are read from Codex's own record, so none is missed. */
import type { SessionFeed } from "../../agent/sessions/feed.ts";
import type { TurnEnd } from "../../agent/sessions/protocol.ts";
import { fieldsOf, textOf } from "../../core/input.ts";
import { Refused } from "../../core/rpc/peer.ts";
import { type Daemon, type Fields, listOf } from "./daemon.ts";
import { inputOf, OURS } from "./protocol.ts";
import { Steps } from "./steps.ts";
import type { Usage } from "./usage.ts";

/** How far back Inbox looks for turns that it has missed. */
const RECENT_TURNS = 10;
const RECENT_ITEMS = 20;
const OUTCOMES: Record<string, TurnEnd["outcome"]> = { failed: "failed", interrupted: "interrupted" };

function typedIn({ clientId, content }: Fields): string | undefined {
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
  /** The id of the last review that Inbox began. */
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

  /** The message in a review has Codex's own words, so the command that began it is told in its place. */
  noteReview(turnId: string, command: string): void {
    this.note(turnId, { type: "userMessage", id: `${turnId}-command`, content: inputOf(command) });
    this.#review = turnId;
  }

  /** Takes the id of one of a turn's starts. The daemon refuses to stop any turn but the one that is named. */
  async interrupt(startId: string): Promise<boolean> {
    const [turnId] = this.#begun.entries().find(([id, told]) => id === startId || told.has(startId)) ?? [];
    if (!turnId) return false;
    if (await this.#stop(turnId)) return true;
    const recent = await this.recent();
    if (recent.some(({ id, completedAt }) => id === turnId && completedAt)) return false;
    const inner = recent.find((turn) => turn.id !== turnId && this.idOf(turn) === turnId);
    return inner !== undefined && await this.#stop(inner.id);
  }

  /** A review runs a second turn inside its own. That one is listed and stopped, while its items name the outer one. */
  idOf({ id, rootTurnId }: Fields): string {
    return `${rootTurnId && `${rootTurnId}` > this.#toldThrough ? rootTurnId : id}`;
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

  async #stop(turnId: unknown): Promise<boolean> {
    try {
      await this.daemon.request("turn/interrupt", { threadId: this.threadId, turnId });
      return true;
    } catch (error) {
      if (error instanceof Refused) return false;
      throw error;
    }
  }

  #tellStart(turnId: string, item: Fields): void {
    const { feed, threadId, isCatchingUp: isRepeat } = this;
    const isMessage = item.type === "userMessage";
    if (isMessage && turnId === this.#review) return;
    const told = this.#begun.get(turnId);
    const id = `${item.clientId ?? item.id}`;
    if (isMessage ? told?.has(id) : told) return;
    this.#begun.set(turnId, (told ?? new Set<string>()).add(id));
    const start = isMessage ? { id, typed: typedIn(item) } : { id: turnId };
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
