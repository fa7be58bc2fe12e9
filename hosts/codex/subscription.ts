/**
 * Inbox's subscription to one thread. A subscriber keeps a thread loaded after its terminal has quit, and the daemon
 * does not report that quit. So Inbox subscribes only during a turn. If the person acted from Inbox in that turn, it
 * stays subscribed until a terminal has shown the turn's end, so that the session and its last words stay listed.
 */
import { fieldsOf } from "../../core/input.ts";
import { type Daemon, type Fields, listOf } from "./daemon.ts";

/** A thread that nobody comes back to is let go after this many milliseconds. */
const LONGEST_STAY = 24 * 60 * 60 * 1_000;

export class Subscription {
  /** The person has acted from Inbox in the turn that runs or is about to. */
  #acted = false;
  /** The person acted from Inbox in a turn that has ended, and no terminal has shown the thread since. */
  #unread = false;
  #timer?: ReturnType<typeof setTimeout>;

  /** `onOverdue` is to call `leave`, unless a turn is running. */
  constructor(readonly daemon: Daemon, readonly threadId: string, readonly onOverdue: () => void) {
    void daemon.ended.then(() => clearTimeout(this.#timer));
  }

  personActed(): void {
    this.#acted = true;
  }

  /** Returns the thread, and the items that its turn has so far. Only this answer has those that have not ended. */
  async join(): Promise<{ thread: Fields; items: Fields[] }> {
    const { thread, initialTurnsPage } = await this.#resume({
      initialTurnsPage: { limit: 1, itemsView: "full" },
    });
    return { thread: fieldsOf(thread), items: listOf(listOf(fieldsOf(initialTurnsPage).data)[0]?.items) };
  }

  async turnEnded({ error }: Fields): Promise<void> {
    [this.#unread, this.#acted] = [this.#unread || this.#acted, false];
    if (!this.#unread) return await this.leave();
    const { readState } = await this.daemon.request("thread/read", { threadId: this.threadId });
    // A failed turn is marked as unread only a moment after its thread has stopped.
    if (!readState || (isRead(readState) && !error)) return await this.leave();
    // A short turn can end before it is subscribed to.
    await this.#resume();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.onOverdue, LONGEST_STAY);
  }

  async leave(): Promise<void> {
    this.#unread = false;
    clearTimeout(this.#timer);
    await this.daemon.request("thread/unsubscribe", { threadId: this.threadId });
  }

  #resume(more: object = {}): Promise<Fields> {
    return this.daemon.request("thread/resume", { threadId: this.threadId, excludeTurns: true, ...more });
  }
}

export function isRead(readState: unknown): boolean {
  return !fieldsOf(readState).firstUnread;
}
