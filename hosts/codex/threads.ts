/** The threads that this shim serves. The daemon can give a later one, as after /new, a shim that runs already. */
import type {
  ControlledHost,
  HostCommand,
  PutOutcome,
  SessionWake,
  WakeHost,
} from "../../agent/delivery/protocol.ts";
import type { SessionFeed } from "../../agent/sessions/feed.ts";
import { messageOf } from "../../core/errors.ts";
import { fieldsOf } from "../../core/input.ts";
import { Refused } from "../../core/rpc/peer.ts";
import type { AnswerOutcome, DialogAnswer } from "../../core/sessions/report.ts";
import { type Daemon, type Fields, isSession } from "./daemon.ts";
import { isOwn, loadedThreads, readThread } from "./own_thread.ts";
import { Thread } from "./thread.ts";

export class Threads implements ControlledHost {
  #isClosing = false;
  readonly #followed = new Map<string, Thread>();
  /** The loaded threads that have been looked at, or are just now. */
  readonly #known = new Set<string>();

  /** `queue` takes over the wakes when the daemon cannot. */
  constructor(readonly daemon: Daemon, readonly feed: SessionFeed, readonly queue: WakeHost, first: Fields) {
    this.#follow(first);
    daemon.onMessage = (method, params, id) => this.#hear(method, params, id);
    void daemon.ended.then(() => this.#followed.forEach((thread) => thread.end("end")));
    loadedThreads(daemon).then(
      (ids) => ids.forEach((id) => void this.#followIfOwn(id)),
      (error) => feed.log(`failed to list Codex's threads: ${messageOf(error)}`),
    );
  }

  /**
   * Codex has asked this shim to end. It reports the unloading of a shim's last thread only after that, but refuses to
   * resume the thread from now on.
   */
  close(): void {
    this.#isClosing = true;
    for (const [threadId, thread] of this.#followed) {
      this.daemon.request("thread/resume", { threadId, excludeTurns: true })
        .catch((error) => error instanceof Refused && thread.unloaded());
    }
  }

  async put(wake: SessionWake): Promise<PutOutcome | undefined> {
    return this.#isClosing ? "busy" : await this.#hostOf(wake).put(wake);
  }

  find(wake: SessionWake): ReturnType<WakeHost["find"]> {
    return this.#hostOf(wake).find(wake);
  }

  async answer(key: string, answer: DialogAnswer): Promise<AnswerOutcome> {
    for (const thread of [...this.#followed.values()]) {
      const outcome = await thread.answer(key, answer);
      if (outcome !== "gone") return outcome;
    }
    return "gone";
  }

  interrupt(session: string, turn: string): Promise<boolean> {
    return this.#threadOf(session).interrupt(turn);
  }

  commands(session: string): Promise<HostCommand[]> {
    return this.#threadOf(session).commands();
  }

  runCommand(session: string, name: string, args: string): Promise<void> {
    return this.#threadOf(session).runCommand(name, args);
  }

  #threadOf(session: string): Thread {
    const thread = this.#followed.get(session);
    if (thread && !this.#isClosing) return thread;
    throw new Error("The session has closed.");
  }

  #hostOf({ session }: SessionWake): WakeHost {
    return this.daemon.isOpen && this.#followed.get(session) || this.queue;
  }

  #hear(method: string, params: Fields, id: unknown): void {
    const threadId = `${params.threadId ?? fieldsOf(params.thread).id}`;
    const own = this.#followed.get(threadId);
    // What is about no followed thread may be about a subagent of any.
    for (const thread of own && params.threadId ? [own] : this.#followed.values()) {
      thread.hear(method, params, id);
    }
    if (method === "thread/closed") {
      this.#followed.delete(threadId);
      this.#known.delete(threadId);
    }
    const isLoaded = method === "thread/status/changed" && fieldsOf(params.status).type !== "notLoaded";
    if (method === "thread/started" || isLoaded) void this.#followIfOwn(threadId);
  }

  async #followIfOwn(threadId: string): Promise<void> {
    if (this.#known.has(threadId)) return;
    this.#known.add(threadId);
    try {
      if (!isSession(await readThread(this.daemon, threadId))) return;
      const own = await isOwn(this.daemon, threadId);
      // With no answer, it is asked again at its next change.
      if (own === undefined) this.#known.delete(threadId);
      // It is read again, since a turn may have begun meanwhile.
      const thread = own && await readThread(this.daemon, threadId);
      if (thread && this.#known.has(threadId) && !this.#followed.has(threadId)) this.#follow(thread);
    } catch {
      // It has closed, or the daemon has.
      this.#known.delete(threadId);
    }
  }

  #follow(thread: Fields): void {
    this.#known.add(`${thread.id}`);
    this.#followed.set(`${thread.id}`, new Thread(this.daemon, this.feed, this.queue, thread));
  }
}
