/** One session in one process: keeps its lease, and delivers its replies while it holds that and is idle. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Bridge } from "../connection.ts";
import { Watch } from "../../core/watch.ts";
import type { Wake } from "../../core/wire.ts";
import { Lease } from "../../store/lease.ts";
import { deliver, type Outcome, type Route } from "./deliver.ts";
import type { PutOutcome, SessionWake, WakeHost } from "./protocol.ts";

/** In milliseconds. */
const TIMES = {
  /** From the person's input to the turn that it starts, if it starts one. */
  turnStart: 3_000,
  /** How long an idle host may leave a put unanswered. */
  silence: 30_000,
  /** Between tries that no event will prompt. */
  retry: 1_000,
};

export class Courier implements Disposable {
  readonly #watch = new Watch();
  readonly #ended = new AbortController();
  readonly #route: Route;
  #holds = false;
  #busy = false;
  /** Tool calls, and inputs whose turn is yet to start. The session is not idle while there is one. */
  readonly #holdUps = new Set<"input" | object>();
  #inputTimer?: ReturnType<typeof setTimeout>;
  #touches = 0;

  constructor(readonly bridge: Bridge, hostName: string, readonly session: string, readonly host: WakeHost) {
    this.#route = {
      dir: bridge.dir,
      lease: new Lease(bridge.dir, hostName, session),
      record: bridge,
      host: { put: (wake) => this.#put(wake), find: (wake) => host.find(wake) },
      isIdle: () => this.#idle,
    };
    bridge.attend(session, true);
    void this.#keepLease();
    void this.#run();
  }

  /** The person used this process. */
  touch(): void {
    this.#touches++;
    this.#renew({ touch: true });
  }

  input(): void {
    this.#holdUps.add("input");
    clearTimeout(this.#inputTimer);
    this.#inputTimer = setTimeout(() => this.#release("input"), TIMES.turnStart);
    this.touch();
  }

  call(): Disposable {
    const call = { [Symbol.dispose]: () => this.#release(call) };
    this.#holdUps.add(call);
    this.touch();
    return call;
  }

  set busy(busy: boolean) {
    this.#busy = busy;
    this.#release("input");
  }

  [Symbol.dispose](): void {
    this.#ended.abort();
    this.#route.lease[Symbol.dispose]();
    this.bridge.leave(this.session);
  }

  get #idle(): boolean {
    return !this.#busy && !this.#holdUps.size && !this.#ended.signal.aborted;
  }

  #release(holdUp: "input" | object): void {
    this.#holdUps.delete(holdUp);
    this.#watch.changed();
  }

  #renew({ touch = false } = {}): void {
    try {
      if (touch) this.#route.lease.touch();
      this.#holds = this.#route.lease.renew();
    } catch {
      // The data folder is gone or full. The reply stays pending, and the next round tries again.
      this.#holds = false;
    }
    this.#watch.changed();
  }

  async #keepLease(): Promise<void> {
    const { signal } = this.#ended;
    while (true) {
      await sleep(this.#route.lease.due);
      if (signal.aborted) return;
      this.#renew();
    }
  }

  async #run(): Promise<void> {
    const { signal } = this.#ended;
    while (await this.#watch.until(() => this.#holds && this.#idle, { signal })) {
      const wake = await this.#poll();
      const touches = this.#touches;
      const outcome: Outcome = wake ? await deliver(this.#route, wake).catch(() => "busy") : "busy";
      if (signal.aborted) return;
      if (outcome === "dropped") await this.#watch.until(() => this.#touches > touches, { signal });
      else if (outcome === "passed") this.#renew();
      else if (outcome !== "reported" && this.#holds) await sleep(TIMES.retry);
    }
  }

  /** The next reply, or undefined once the lease is lost. */
  async #poll(): Promise<SessionWake | undefined> {
    const over = new AbortController();
    const signal = AbortSignal.any([over.signal, this.#ended.signal]);
    void this.#watch.until(() => !this.#holds, { signal }).then(() => over.abort());
    const wake = await this.bridge.call<Wake>("poll", { session: this.session }, signal);
    over.abort();
    return wake && { ...wake, session: this.session };
  }

  /** The host's answer, or undefined when it has been idle for long without giving one. */
  async #put(wake: SessionWake): Promise<PutOutcome | undefined> {
    const answered = new AbortController();
    const { signal } = answered;
    const answer = this.host.put(wake).finally(() => answered.abort());
    do await this.#watch.until(() => !this.#busy, { signal }); while (
      await this.#watch.until(() => this.#busy, { signal, timeout: TIMES.silence })
    );
    if (signal.aborted) return answer;
    void answer.then((late) => {
      if (late === "delivered" || late === "queued") {
        return this.bridge.report(this.session, wake.reply_id, late);
      }
    }, () => {});
    return undefined;
  }
}
