/**
 * One session in one process. It delivers the session's wakes while it holds the lease and the host is idle.
 * With nothing due and no other process on the session, it has no timer and no open file.
 */
import type { Due } from "../../core/connection.ts";
import { type Attempt, attemptKey, STEP_TO } from "../../core/delivery/machine.ts";
import { messageOf } from "../../core/errors.ts";
import { Watch } from "../../core/watch.ts";
import { Lease } from "../../store/lease.ts";
import { CutOff } from "../../core/rpc/peer.ts";
import type { Connection } from "../connection.ts";
import { deliver, type Recipient, type Result } from "./deliver.ts";
import { type PutOutcome, type SessionWake, STATE_AFTER, type WakeHost } from "./protocol.ts";

/** In milliseconds. */
const TIMES = {
  /** From the person's input to the turn that it starts, if it starts one. */
  turnStart: 3_000,
  /** How long an idle host may leave a put unanswered. */
  silence: 30_000,
  /** The pause before a retry, when no event will trigger one. */
  retry: 1_000,
};
/** The most replies in one turn. Each has a claim, which is an open file. */
const MOST_AT_ONCE = 50;

/** What a courier works with. All the couriers of a shim share it. */
export interface CourierContext {
  dir: string;
  connection: Connection;
  hostId: string;
  host: WakeHost;
}

export class Courier implements Disposable {
  readonly #watch = new Watch();
  readonly #ended = new AbortController();
  readonly #lease: Lease;
  readonly #recipient: Recipient;
  #due: Attempt[] = [];
  #shared = false;
  #now = false;
  #busy = false;
  /** Tool calls, and inputs whose turn is yet to start. The session is not idle while there is one. */
  readonly #holdUps = new Set<"input" | object>();
  #inputTimer?: ReturnType<typeof setTimeout>;
  #touches = 0;
  /** What went wrong at the last try with each kind of file. The person is shown it. */
  readonly #faults = new Map<"lease" | "claim", string>();

  constructor(readonly context: CourierContext, readonly session: string) {
    const { dir, connection, hostId } = context;
    this.#lease = new Lease(dir, hostId, session);
    const host: WakeHost = {
      put: (wake) => this.#put(wake),
      find: (wake) => this.#ask(() => context.host.find(wake)),
    };
    this.#recipient = { dir, session, connection, host, isReady: () => this.#ready };
    this.#join();
    void this.#keepLease();
    void this.#run();
  }

  /** False while a fault would keep a reply from arriving. */
  get works(): boolean {
    return !this.#faults.size;
  }

  /** The person used this process. */
  touch(): void {
    this.#touches++;
    this.#renew({ touch: true });
    this.#watch.changed();
  }

  input(): void {
    this.#holdUps.add("input");
    clearTimeout(this.#inputTimer);
    this.#inputTimer = setTimeout(() => this.#release("input"), TIMES.turnStart);
    this.touch();
  }

  /** The session makes a tool call, which lasts until the result is disposed. */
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

  set due({ attempts, shared, now = false }: Due) {
    // Taking the replies empties the list, but the try that took them still needs to know whether they were urgent.
    if (attempts.length) this.#now = now;
    this.#due = attempts;
    this.#shared = shared;
    this.#watch.changed();
  }

  [Symbol.dispose](): void {
    this.#ended.abort();
    const { connection } = this.context;
    connection.leave(this.session);
    try {
      this.#lease[Symbol.dispose]();
    } catch (error) {
      connection.log(`failed to give up a lease, which will go stale instead: ${messageOf(error)}`);
    }
  }

  /** The session is idle, or the person wants the reply in its running turn. */
  get #ready(): boolean {
    return (!this.#busy || this.#now) && !this.#holdUps.size && !this.#ended.signal.aborted;
  }

  #release(holdUp: "input" | object): void {
    this.#holdUps.delete(holdUp);
    this.#watch.changed();
  }

  #join(): void {
    const [fault] = this.#faults.values();
    if (!this.#ended.signal.aborted) this.context.connection.join(this.session, { wakes: true, fault });
  }

  #setFault(kind: "lease" | "claim", error?: unknown): void {
    const known = this.#faults.has(kind);
    if (error === undefined) this.#faults.delete(kind);
    else if (!known) {
      this.#faults.set(kind, `Inbox cannot write to its ${kind}s: ${messageOf(error)}.`);
      this.context.connection.log(this.#faults.get(kind)!);
    }
    if (known === this.#faults.has(kind)) return;
    this.#join();
    this.#watch.changed();
  }

  /** Says whether this process holds the lease. */
  #renew({ touch = false } = {}): boolean {
    try {
      if (touch) this.#lease.touch();
      const holds = this.#lease.renew();
      this.#setFault("lease");
      return holds;
    } catch (error) {
      // Without a data folder there is no Inbox yet, and nothing to deliver.
      if (!(error instanceof Deno.errors.NotFound)) this.#setFault("lease", error);
      return false;
    }
  }

  /** Renews the lease, but only while there is something to deliver or another process has the session open. */
  async #keepLease(): Promise<void> {
    const { signal } = this.#ended;
    const isNeeded = (): boolean => this.#shared || this.#due.length > 0 || this.#faults.has("lease");
    while (await this.#watch.until(isNeeded, { signal })) {
      await this.#watch.until(() => !isNeeded(), { signal, timeout: this.#lease.due });
      if (isNeeded() && !signal.aborted) this.#renew();
    }
  }

  async #run(): Promise<void> {
    const { signal } = this.#ended;
    while (await this.#watch.until(() => this.#due.length && this.#ready, { signal })) {
      const touches = this.#touches;
      const { settled, outcome } = await this.#try();
      const done = new Set(settled.map(attemptKey));
      this.#due = this.#due.filter((attempt) => !done.has(attemptKey(attempt)));
      const timeout = outcome === "dropped" ? undefined : TIMES.retry;
      if (!settled.length || outcome === "dropped") {
        await this.#watch.until(() => this.#touches > touches, { signal, timeout });
      }
    }
  }

  async #try(): Promise<Result> {
    if (!this.#ready || !this.#renew()) return { settled: [] };
    try {
      const result = await deliver(this.#recipient, this.#due.slice(0, MOST_AT_ONCE));
      this.#setFault("claim");
      return result;
    } catch (error) {
      // After a cut-off, the next server says again what is due.
      if (error instanceof CutOff) this.#due = [];
      else this.#setFault("claim", error);
      return { settled: [] };
    }
  }

  /** Asks the host. An error is logged and gives undefined, which means that the host cannot tell. */
  async #ask<T>(question: () => Promise<T>): Promise<T | undefined> {
    const { hostId, connection } = this.context;
    try {
      return await question();
    } catch (error) {
      connection.log(`${hostId} failed at a wake: ${messageOf(error)}`);
    }
  }

  /** The host's answer, or undefined when it has been idle for long without giving one. */
  async #put(wake: SessionWake): Promise<PutOutcome | undefined> {
    const answered = new AbortController();
    const { signal } = answered;
    const answer = this.#ask(() => this.context.host.put({ ...wake, now: this.#busy && this.#now }))
      .finally(() => answered.abort());
    do await this.#watch.until(() => !this.#busy, { signal }); while (
      await this.#watch.until(() => this.#busy, { signal, timeout: TIMES.silence })
    );
    if (signal.aborted) return answer;
    void answer.then((late) => {
      const step = STEP_TO[STATE_AFTER[late ?? "busy"]];
      if (step === "release") return;
      for (const attempt of wake.attempts) void this.context.connection.report({ ...attempt, step });
    });
    return undefined;
  }
}
