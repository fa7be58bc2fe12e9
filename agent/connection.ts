/** The bridge routes from the agent's side. None of them ever starts the Inbox. */
import { setTimeout as sleep } from "node:timers/promises";
import { hasCode } from "../core/errors.ts";
import { Watch } from "../core/watch.ts";
import type { DeliveryState } from "../core/wire.ts";
import type { Attempt } from "../store/claim.ts";
import { probe } from "../client/find.ts";
import { request } from "../client/http.ts";

/** The pauses between tries while the Inbox is away, in milliseconds. */
const RETRY = { first: 25, longest: 1_000 };
/** How long a tool call or an exit waits for confirmations that are on their way. */
const SETTLE_TIMEOUT = 1_500;

export class Bridge {
  readonly #attending = new Map<string, AbortController>();
  readonly #watch = new Watch();
  #reports: Promise<unknown> = Promise.resolve();
  #unsettled = 0;

  constructor(readonly dir: string) {}

  /** Calls a route until it answers, however long the Inbox is away. Undefined once aborted. */
  async call<T>(route: string, json: unknown, signal?: AbortSignal): Promise<T | undefined> {
    for (let delay = RETRY.first; !signal?.aborted; delay = Math.min(delay * 2, RETRY.longest)) {
      try {
        const found = await probe(this.dir);
        if (found.state === "running") {
          const { url, token } = found.registry;
          return await (await request(`${url}/api/inbox/bridge/${route}`, { secret: token, json, signal }))
            .json();
        }
      } catch (error) {
        // Another try would be refused the same way.
        if (hasCode(error, "validation_error")) return undefined;
      }
      await sleep(delay);
    }
  }

  /** Holds a connection open, which is how the Inbox knows that the session is still here. */
  attend(session: string, wakes: boolean): void {
    if (this.#attending.has(session)) return;
    const attending = new AbortController();
    this.#attending.set(session, attending);
    void this.call("attend", { session, wakes }, attending.signal);
  }

  /** Says that the session has ended. */
  leave(session: string): void {
    this.#attending.get(session)?.abort();
    if (this.#attending.delete(session)) {
      void this.call("leave", { session }, AbortSignal.timeout(SETTLE_TIMEOUT));
    }
  }

  async isDue(attempt: Attempt): Promise<boolean> {
    // After a restart, only this process may know that a wait has already returned the reply.
    await this.#reports;
    return (await this.call<{ due: boolean }>("due", attempt))?.due ?? false;
  }

  /** Tells the Inbox what became of a reply, and resolves once that is on its disk. Reports keep their order. */
  async report(session: string, replyId: string, state: DeliveryState): Promise<void> {
    this.#unsettled++;
    await (this.#reports = this.#reports.then(() =>
      this.call("confirm", { session, reply_id: replyId, state })
    ));
    this.#unsettled--;
    this.#watch.changed();
  }

  get unsettled(): boolean {
    return this.#unsettled > 0;
  }

  async settled(signal?: AbortSignal): Promise<void> {
    await this.#watch.until(() => !this.unsettled, { signal, timeout: SETTLE_TIMEOUT });
  }
}
