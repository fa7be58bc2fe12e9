/** One thread of the daemon as a session. */
import { commandLine } from "../command_line.ts";
import type { HostCommand, PutOutcome, SessionWake, WakeHost } from "../../agent/delivery/protocol.ts";
import type { SessionFeed } from "../../agent/sessions/feed.ts";
import { messageOf } from "../../core/errors.ts";
import { fieldsOf, textOf } from "../../core/input.ts";
import { Refused } from "../../core/rpc/peer.ts";
import type { AnswerOutcome, DialogAnswer } from "../../core/sessions/report.ts";
import { Watch } from "../../core/watch.ts";
import { commandsIn } from "./commands.ts";
import { type Daemon, type Fields, isSession, listOf } from "./daemon.ts";
import { Dialogs } from "./dialogs.ts";
import { clientIdOf, inputOf } from "./protocol.ts";
import { TurnDialog } from "./turn_dialog.ts";
import { Turns } from "./turns.ts";
import { Usage } from "./usage.ts";

/** Codex tells of a change of status before it has stored the turn. These are the pauses between looks, in milliseconds. */
const STORING_PAUSES = [20, 50, 100, 200, 500, 1_000, 2_000];

function isActive(status: unknown): boolean {
  return fieldsOf(status).type === "active";
}

function isRead({ readState }: Fields): boolean {
  return Boolean(readState) && !fieldsOf(readState).firstUnread;
}

export class Thread implements WakeHost {
  readonly id: string;
  readonly #watch = new Watch();
  readonly #dialogs: Dialogs;
  readonly #turnDialog: TurnDialog;
  readonly #turns: Turns;
  readonly #usage: Usage;
  /** Whether each other thread that was heard of is a subagent of this one. */
  readonly #isSubagent = new Map<unknown, Promise<boolean>>();
  /** The client ids of the user messages that are in the thread. */
  readonly #messages = new Set<unknown>();
  /** The tasks that tell of turns run one after another, which keeps the turns in order. */
  #tasks: Promise<void> = Promise.resolve();
  #cwd?: string;
  #active?: boolean;
  #endedTurns = 0;
  #wasInterrupted = false;
  /** A terminal has shown the end of the last turn. */
  #isRead = false;
  #hasEnded = false;

  /** `queue` takes over the wakes that the daemon refuses. */
  constructor(readonly daemon: Daemon, readonly feed: SessionFeed, readonly queue: WakeHost, thread: Fields) {
    const id = this.id = `${thread.id}`;
    this.#dialogs = new Dialogs(daemon, feed, id);
    this.#turnDialog = new TurnDialog(daemon, feed, id);
    this.#usage = new Usage(feed, id);
    this.#turns = new Turns(daemon, feed, id, this.#usage, Boolean(thread.forkedFromId));
    this.#takeSettings(thread);
    feed.about(id, { title: textOf(thread.name), attended: true, steers: true });
    feed.hear(id, "start");
    this.#task(() => this.#catchUp());
    this.#setStatus(thread.status);
  }

  /** The daemon unloads a thread that no terminal is on. A turn that ended after the last one left has yet to be read. */
  unloaded(): void {
    this.end(this.#isRead ? "quit" : "end");
  }

  end(event: "end" | "quit"): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.feed.hear(this.id, event);
    this.#watch.changed();
  }

  answer(key: string, answer: DialogAnswer): Promise<AnswerOutcome> {
    return key === this.#turnDialog.key ? this.#turnDialog.answer(answer) : this.#dialogs.answer(key, answer);
  }

  async put(wake: SessionWake): Promise<PutOutcome | undefined> {
    // The last turn's end is read first, so that it is not taken for the end of this one.
    await this.#tasks;
    if (this.#active && !wake.now) return "busy";
    const [clientUserMessageId, endedTurns] = [clientIdOf(wake), this.#endedTurns];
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
    await this.#watch.until(() => isIn() || this.#endedTurns > endedTurns || this.#hasEnded);
    if (isIn() || await this.find(wake)) return "delivered";
    // Esc drops a message that was waiting to join the turn.
    return wake.now && this.#wasInterrupted ? "busy" : undefined;
  }

  /** Only the end of the thread is read, so a miss proves nothing. */
  async find(wake: SessionWake): Promise<true | undefined> {
    return (await this.#turns.items()).some(({ clientId }) => clientId === clientIdOf(wake)) || undefined;
  }

  interrupt(startId: string): Promise<boolean> {
    return this.#turns.interrupt(startId);
  }

  commands(): Promise<HostCommand[]> {
    return commandsIn(this.daemon, this.#cwd);
  }

  async runCommand(name: string, args: string): Promise<void> {
    const command = (await commandsIn(this.daemon, this.#cwd)).find((each) => each.name === name);
    if (!command) throw new Error(`It no longer has /${name}.`);
    // A compaction or a review would take the place of whatever runs.
    if (this.#active) throw new Error("It is at work, and a command runs only between turns.");
    const [method, params] = command.request(args);
    const { turn, reviewThreadId } = await this.daemon.request(method, { threadId: this.id, ...params });
    if (!reviewThreadId) return;
    this.#task(() => this.#turns.noteReview(`${fieldsOf(turn).id}`, commandLine(name, args)));
  }

  hear(method: string, params: Fields, id: unknown): void {
    if (method === "thread/started") {
      const thread = fieldsOf(params.thread);
      if (isSession(thread) && thread.id !== this.id && thread.cwd === this.#cwd) {
        this.#turnDialog.neighbourStarted();
      }
    }
    if (method === "account/rateLimits/updated") this.#usage.limitsChanged(fieldsOf(params.rateLimits));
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
    if (method === "thread/settings/updated") this.#takeSettings(fieldsOf(params.threadSettings));
    if (method === "thread/tokenUsage/updated") this.#usage.tokensChanged(fieldsOf(params.tokenUsage));
    if (method === "thread/readState/changed") this.#isRead = isRead(params);
    if (method === "thread/closed") this.unloaded();
    const [turnId, item] = [`${params.turnId}`, fieldsOf(params.item)];
    if (method === "item/completed") this.#note(turnId, item);
    if (method === "item/started" && item.type !== "userMessage") {
      this.#task(() => this.#turns.note(turnId, item, true));
    }
  }

  /** The daemon subscribes its clients to subagents unasked, also to those of other sessions. */
  async #hearOther(method: string, params: Fields, id: unknown): Promise<void> {
    const { threadId } = params;
    if (method === "thread/closed") this.#isSubagent.delete(threadId);
    const isStatus = method === "thread/status/changed" &&
      (isActive(params.status) || this.#isSubagent.has(threadId));
    if (id === undefined && !isStatus && !/^(turn|item|serverRequest)\//.test(method)) return;
    const isSubagent = await this.#isSubagent.getOrInsertComputed(threadId, async () => {
      const { thread } = await this.daemon.request("thread/read", { threadId });
      return fieldsOf(thread).sessionId === this.id;
    });
    if (isSubagent) this.#dialogs.hear(method, params, id);
    if (isSubagent && isStatus) {
      this.#turns.subagentChanged(threadId, isActive(params.status));
      this.#task(() => this.#active || this.#turns.endIfSettled());
    }
    if (method !== "turn/completed") return;
    this.#dialogs.turnEnded(threadId);
    await this.daemon.request("thread/unsubscribe", { threadId });
  }

  #note(turnId: string, item: Fields): void {
    this.#turnDialog.note(item);
    if (item.type === "userMessage") this.#messages.add(item.clientId);
    this.#watch.changed();
    this.#task(() => this.#tellOf(turnId, [item]));
  }

  #tellOf(turnId: string, items: Fields[]): void {
    for (const item of items) this.#turns.note(turnId, item);
    // What is typed holds wakes back until the shim hears whether its turn runs.
    if (this.#active && items.some(({ type }) => type === "userMessage")) this.feed.hear(this.id, "busy");
  }

  /** Takes a thread, or its settings. */
  #takeSettings(settings: Fields): void {
    const { cwd, environments, model } = settings;
    this.#turnDialog.noteSettings(settings);
    this.#cwd = textOf(cwd) ?? this.#cwd;
    this.#dialogs.isRemote = listOf(environments).some(({ environmentId }) => environmentId !== "local");
    this.feed.about(this.id, { cwd: this.#cwd });
    this.feed.usage(this.id, { model: textOf(model) });
  }

  #task(task: () => unknown): void {
    this.#tasks = this.#tasks.then(async () => void (this.#hasEnded || await task()))
      .catch((error) => this.feed.log(`failed to follow a turn: ${messageOf(error)}`));
  }

  #setStatus(status: unknown): void {
    const [wasActive, active] = [this.#active, isActive(status)];
    if (active === wasActive) return;
    this.#active = active;
    if (active) {
      this.#turnDialog.close();
      this.feed.hear(this.id, "busy");
    } else this.#dialogs.turnEnded(this.id);
    if (!active && wasActive === undefined) return;
    this.#task(() => active ? this.#subscribe() : this.#endTurn());
  }

  /** Tells of the turns that ended before this shim was there. */
  async #catchUp(): Promise<void> {
    try {
      await this.#turns.tellEnded(await this.#turns.recent());
      this.#isRead = isRead(await this.daemon.request("thread/read", { threadId: this.id }));
    } catch (error) {
      // The daemon refuses to list the turns of a thread that has had none.
      if (!(error instanceof Refused)) throw error;
    } finally {
      this.#turns.isCatchingUp = false;
    }
  }

  /** A subscriber keeps a thread loaded after its terminal has quit, so Inbox is one only during a turn. */
  async #subscribe(): Promise<void> {
    let failure: unknown;
    for (const timeout of STORING_PAUSES) {
      if (!this.#active) return;
      try {
        // Only this answer has the items that have not ended.
        const { thread, collaborationMode, initialTurnsPage } = await this.daemon.request("thread/resume", {
          threadId: this.id,
          excludeTurns: true,
          initialTurnsPage: { limit: 1, itemsView: "full" },
        });
        const [turn] = listOf(fieldsOf(initialTurnsPage).data);
        const items = listOf(turn?.items);
        this.#takeSettings({ ...fieldsOf(thread), collaborationMode });
        this.#dialogs.catchUp(items);
        // The message that began the turn may have come before the subscription.
        for (const { type, clientId } of items) if (type === "userMessage") this.#messages.add(clientId);
        this.#watch.changed();
        if (turn?.status === "inProgress") this.#tellOf(this.#turns.idOf(turn), items);
        return;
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
      const recent = await this.#storedTurns();
      const items = await this.#turns.tellEnded(recent);
      this.#wasInterrupted = recent[0]?.status === "interrupted";
      // A short turn can end before it is subscribed to.
      for (const item of items.toReversed()) this.#turnDialog.note(item);
      if (!this.#active && !this.#wasInterrupted && items.length) {
        this.#turnDialog.open(textOf(items.find(({ type }) => type === "plan")?.text));
      }
    } catch (error) {
      this.#lacks("Its daemon did not tell how a turn ended, so last words and plans may not show.", error);
    }
    if (!this.#active) {
      this.#turns.endIfSettled();
      feed.hear(threadId, "idle");
    }
    this.#endedTurns++;
    this.#watch.changed();
    if (!this.#active) await this.daemon.request("thread/unsubscribe", { threadId });
  }

  /** The recent turns, once the last one's end is stored. Until then, one that failed reads as interrupted. */
  async #storedTurns(): Promise<Fields[]> {
    let recent: Fields[] = [];
    for (const timeout of STORING_PAUSES) {
      recent = await this.#turns.recent();
      if (recent[0]?.completedAt || recent[0]?.status === "inProgress" && this.#active) break;
      await new Promise((done) => setTimeout(done, timeout));
    }
    return recent;
  }

  #lacks(lacks: string, error: unknown): void {
    this.feed.log(`${lacks} ${messageOf(error)}`);
    if (this.daemon.isOpen && !this.#hasEnded) this.feed.about(this.id, { lacks });
  }
}
