/** One thread of the daemon as a session. */
import type { PutOutcome, SessionWake, WakeHost } from "../../agent/delivery/protocol.ts";
import type { SessionFeed } from "../../agent/sessions/feed.ts";
import { messageOf } from "../../core/errors.ts";
import { fieldsOf, textOf } from "../../core/input.ts";
import { Refused } from "../../core/rpc/peer.ts";
import type { AnswerOutcome, DialogAnswer } from "../../core/sessions/report.ts";
import { Watch } from "../../core/watch.ts";
import { failedWith, INTERRUPTED } from "../cut_short.ts";
import { type Daemon, type Fields, isSession, listOf } from "./daemon.ts";
import { Dialogs } from "./dialogs.ts";
import { clientIdOf, inputOf, OURS } from "./protocol.ts";
import { isRead, Subscription } from "./subscription.ts";
import { TurnDialog } from "./turn_dialog.ts";

/** Codex tells of a change of status before it has stored the turn. These are the pauses between looks, in milliseconds. */
const STORING_PAUSES = [20, 50, 100, 200, 500, 1_000, 2_000];
const RECENT_ITEMS = 20;

function lastWordsOf({ status, error }: Fields, said = ""): string {
  if (status === "failed") return `${said}\n\n${failedWith(textOf(fieldsOf(error).message))}`;
  return status === "interrupted" ? `${said}\n\n${INTERRUPTED}` : said;
}

export class Thread implements WakeHost {
  readonly id: string;
  readonly #watch = new Watch();
  readonly #dialogs: Dialogs;
  readonly #turnDialog: TurnDialog;
  readonly #subscription: Subscription;
  /** Whether each other thread that was heard of is a subagent of this one. */
  readonly #isSubagent = new Map<unknown, Promise<boolean>>();
  /** The client ids of the user messages that are in the thread. */
  readonly #messages = new Set<unknown>();
  /** The steps that follow changes of status run one after another. */
  #steps: Promise<void> = Promise.resolve();
  #cwd?: string;
  #active?: boolean;
  #endedTurns = 0;
  #wasInterrupted = false;

  /** `queue` takes over the wakes when the daemon cannot. */
  constructor(readonly daemon: Daemon, readonly feed: SessionFeed, readonly queue: WakeHost, thread: Fields) {
    const id = this.id = `${thread.id}`;
    this.#dialogs = new Dialogs(daemon, feed, id);
    this.#turnDialog = new TurnDialog(daemon, feed, id);
    this.#subscription = new Subscription(daemon, id, () => this.#leaveIfIdle());
    this.#setPlace(thread);
    feed.about(id, { title: textOf(thread.name), steers: true });
    feed.hear(id, "start");
    daemon.onMessage = (method, params, id) => this.#hear(method, params, id);
    this.#setStatus(thread.status);
    void daemon.ended.then(() => {
      feed.hear(id, "end");
      this.#watch.changed();
    });
  }

  answer(key: string, answer: DialogAnswer): Promise<AnswerOutcome> {
    this.#subscription.personActed();
    return key === this.#turnDialog.key ? this.#turnDialog.answer(answer) : this.#dialogs.answer(key, answer);
  }

  async put(wake: SessionWake): Promise<PutOutcome | undefined> {
    if (!this.daemon.isOpen) return await this.queue.put(wake);
    // The last turn's end is read first, so that it is not taken for the end of this one.
    await this.#steps;
    if (this.#active && !wake.now) return "busy";
    const [clientUserMessageId, endedTurns] = [clientIdOf(wake), this.#endedTurns];
    this.#subscription.personActed();
    try {
      await this.daemon.request("turn/start", {
        threadId: this.id,
        clientUserMessageId,
        input: inputOf(wake.text),
      });
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.#lacks("Its daemon refused a reply, which was queued instead.", error);
      return await this.queue.put(wake);
    }
    const isIn = (): boolean => this.#messages.has(clientUserMessageId);
    await this.#watch.until(() => isIn() || this.#endedTurns > endedTurns || !this.daemon.isOpen);
    if (isIn() || await this.find(wake)) return "delivered";
    // Esc drops a message that was waiting to join the turn.
    return wake.now && this.#wasInterrupted ? "busy" : undefined;
  }

  /** Only the end of the thread is read, so a miss proves nothing. */
  async find(wake: SessionWake): Promise<true | undefined> {
    return (await this.#items()).some(({ clientId }) => clientId === clientIdOf(wake)) || undefined;
  }

  #hear(method: string, params: Fields, id: unknown): void {
    if (method === "thread/started") {
      const thread = fieldsOf(params.thread);
      if (isSession(thread) && thread.id !== this.id && thread.cwd === this.#cwd) {
        this.#turnDialog.neighbourStarted();
      }
    }
    if (params.threadId !== this.id) {
      if (params.threadId) {
        this.#hearOther(method, params, id).catch((error) => this.feed.log(messageOf(error)));
      }
      return;
    }
    this.#dialogs.hear(method, params, id);
    if (method === "thread/status/changed") this.#setStatus(params.status);
    if (method === "thread/name/updated") {
      this.feed.about(this.id, { title: textOf(params.threadName) ?? "" });
    }
    if (method === "thread/settings/updated") this.#setPlace(fieldsOf(params.threadSettings));
    if (method === "thread/readState/changed" && isRead(params.readState)) this.#leaveIfIdle();
    if (method === "thread/closed") this.daemon[Symbol.dispose]();
    if (method === "item/completed") this.#note(fieldsOf(params.item));
  }

  /** The daemon subscribes its clients to subagents unasked, also to those of other sessions. */
  async #hearOther(method: string, params: Fields, id: unknown): Promise<void> {
    const { threadId } = params;
    if (method === "thread/closed") this.#isSubagent.delete(threadId);
    if (id === undefined && !/^(turn|item|serverRequest)\//.test(method)) return;
    const isSubagent = await this.#isSubagent.getOrInsertComputed(threadId, async () => {
      const { thread } = await this.daemon.request("thread/read", { threadId });
      return fieldsOf(thread).sessionId === this.id;
    });
    if (isSubagent) this.#dialogs.hear(method, params, id);
    if (method !== "turn/completed") return;
    this.#dialogs.turnEnded(threadId);
    await this.daemon.request("thread/unsubscribe", { threadId });
  }

  #note(item: Fields): void {
    this.#turnDialog.note(item);
    const { type, clientId } = item;
    if (type !== "userMessage" || !clientId || this.#messages.has(clientId)) return;
    this.#messages.add(clientId);
    this.#watch.changed();
    if (`${clientId}`.startsWith(OURS) || !this.#active) return;
    this.feed.startTurn(this.id, { id: `${clientId}`, typed: "" });
    this.feed.hear(this.id, "busy");
  }

  /** Takes a thread, or its settings. */
  #setPlace({ cwd, environments }: Fields): void {
    this.#cwd = textOf(cwd) ?? this.#cwd;
    this.#dialogs.isRemote = listOf(environments).some(({ environmentId }) => environmentId !== "local");
    this.feed.about(this.id, { cwd: this.#cwd });
  }

  #leaveIfIdle(): void {
    this.#steps = this.#steps.then(() => this.#active ? undefined : this.#subscription.leave())
      .catch((error) => this.feed.log(`failed to let go of a thread: ${messageOf(error)}`));
  }

  #setStatus(status: unknown): void {
    const [wasActive, active] = [this.#active, fieldsOf(status).type === "active"];
    if (active === wasActive) return;
    this.#active = active;
    if (active) {
      this.#turnDialog.close();
      this.feed.hear(this.id, "busy");
    } else this.#dialogs.turnEnded(this.id);
    if (!active && wasActive === undefined) return;
    this.#steps = this.#steps.then(() => active ? this.#subscribe() : this.#endTurn());
  }

  async #subscribe(): Promise<void> {
    let failure: unknown;
    for (const timeout of STORING_PAUSES) {
      if (!this.#active) return;
      try {
        const { thread, items } = await this.#subscription.join();
        this.#setPlace(thread);
        this.#dialogs.catchUp(items);
        // The message that began the turn may have come before the subscription.
        const message = (await this.#items()).find(({ type }) => type === "userMessage");
        return this.#note(message ?? {});
      } catch (error) {
        failure = error;
        await this.#watch.until(() => !this.#active, { timeout });
      }
    }
    this.#lacks("Its daemon did not let Inbox follow a turn, so prompts may not show.", failure);
  }

  async #endTurn(): Promise<void> {
    const { feed, id: threadId } = this;
    try {
      const turn = await this.#endedTurn();
      await this.#subscription.turnEnded(turn).catch((error) => {
        feed.log(`failed to keep a thread for its unread turn: ${messageOf(error)}`);
        this.#leaveIfIdle();
      });
      this.#wasInterrupted = turn.status === "interrupted";
      const items = await this.#items(turn.id);
      const last = (wanted: string): string | undefined =>
        textOf(items.find(({ type }) => type === wanted)?.text);
      // A short turn can end before it is subscribed to.
      for (const item of items.toReversed()) this.#turnDialog.note(item);
      if (!this.#active) {
        feed.endTurn(threadId, {
          id: `${turn.id}`,
          outcome: "finished",
          words: lastWordsOf(turn, last("agentMessage")),
        });
      }
      if (!this.#active && !this.#wasInterrupted) this.#turnDialog.open(last("plan"));
    } catch (error) {
      this.#leaveIfIdle();
      this.#lacks("Its daemon did not tell how a turn ended, so last words and plans may not show.", error);
    }
    if (!this.#active) feed.hear(threadId, "idle");
    this.#endedTurns++;
    this.#watch.changed();
  }

  /** The last turn, once its end is stored. Until then, one that failed reads as interrupted. */
  async #endedTurn(): Promise<Fields> {
    let turn: Fields = {};
    for (const timeout of STORING_PAUSES) {
      const { data } = await this.daemon.request("thread/turns/list", { threadId: this.id, limit: 1 });
      turn = listOf(data)[0] ?? {};
      if (turn.completedAt || await this.#watch.until(() => this.#active, { timeout })) break;
    }
    return turn;
  }

  /** The newest first. */
  async #items(turnId?: unknown): Promise<Fields[]> {
    const query = { threadId: this.id, turnId, sortDirection: "desc", limit: RECENT_ITEMS };
    return listOf((await this.daemon.request("thread/items/list", query)).data).map(({ item }) =>
      fieldsOf(item)
    );
  }

  #lacks(lacks: string, error: unknown): void {
    this.feed.log(`${lacks} ${messageOf(error)}`);
    if (this.daemon.isOpen) this.feed.about(this.id, { lacks });
  }
}
