/** One joined machine: the link to it, kept up, and what was last known of it. */
import { setTimeout as sleep } from "node:timers/promises";
import { coalesced } from "../../core/coalesced.ts";
import { InboxError, messageOf } from "../../core/errors.ts";
import { HEARTBEAT } from "../../core/machines/frames.ts";
import { NearEnd, type Pipe } from "../../core/machines/near_end.ts";
import { awayText } from "../../core/machines/text.ts";
import type { MachineState } from "../../core/machines/wire.ts";
import { CutOff } from "../../core/rpc/peer.ts";
import type { HostAbilities } from "../../core/sessions/abilities.ts";
import type { SessionList } from "../../core/sessions/session_list.ts";
import { throttle } from "../../core/throttle.ts";
import type { ProjectSummary, ThreadList } from "../../core/wire.ts";
import { askFar, type FarEvent, readEvents } from "./far_calls.ts";
import { FarSessions } from "./far_sessions.ts";

/** Rows of each section that are kept, in the order `wait`. It is the window's first page. */
export const KNOWN_ROWS = 50;

/** In milliseconds. A silent machine is noticed after a heartbeat's pause and `silence` at most. */
const TIMES = { silence: 15_000, brisk: 1_500, betweenReads: 50 };

/** In milliseconds: the pauses between tries. A link that works, but not for `steady`, gets no more than `shaky`. */
const RETRY = { first: 250, last: 30_000, steady: 10_000, shaky: 1_000 };

/**
 * The bytes of each list that is kept, and the milliseconds that it may take. On a slow link it waits behind parts of large
 * answers, and a machine must not count as away for that.
 */
const KEPT = { most: 2 * 1024 * 1024, timeout: 120_000 };

/** The machine's lists as they were last read. They are held in memory only. */
export interface Known {
  list: ThreadList;
  projects: ProjectSummary[];
}

export interface MachineOptions {
  serverSession: string;
  hosts: HostAbilities;
  /** The live sessions of all machines. */
  sessions: SessionList;
  openPipe(name: string): Promise<Pipe>;
  /** Called once `known` holds what these events tell of. With none, its state has changed. */
  changed(machine: Machine, events: FarEvent[]): void;
  sessionsChanged(): void;
}

export class Machine {
  status: MachineState;
  known?: Known;
  /** Grows when it says that its waits have changed. */
  waitsVersion = 0;
  readonly #sessions: FarSessions;
  #end?: NearEnd;
  /** The seq of the last record that it told of. After a cut, its events are read on from there. */
  #cursor?: string;
  #connectedAt = 0;
  #ping?: Promise<boolean>;
  /** How many calls were given up on as too slow, and have not ended yet. */
  #overdue = 0;
  #resting?: PromiseWithResolvers<void>;
  readonly #left = new AbortController();

  /** `stamp` is a hash of the machine's command, which the Worker may not see. */
  constructor(readonly name: string, readonly stamp: string, readonly options: MachineOptions) {
    this.status = { name, state: "connecting", error: null, since: new Date().toISOString() };
    this.#sessions = new FarSessions({
      machine: name,
      hosts: options.hosts,
      list: options.sessions,
      read: (after) => this.#end && askFar(this.#end, "GET /sessions/changes", { query: { after } }),
      changed: (isNewProblem) => isNewProblem ? options.changed(this, []) : options.sessionsChanged(),
    });
    void this.#keepLinked();
  }

  get sessionsProblem(): string | undefined {
    return this.isConnected ? this.#sessions.problem : undefined;
  }

  get isConnected(): boolean {
    return this.status.state === "connected";
  }

  /** Cuts the pause before its next try short. */
  tryNow(): void {
    this.#resting?.resolve();
  }

  leave(): void {
    this.#left.abort();
    this.#sessions.clear();
    this.#end?.close("It has been removed.");
  }

  /** Throws while it is away. */
  get link(): NearEnd {
    if (this.#end && this.isConnected) return this.#end;
    throw new InboxError("machine_unreachable", awayText(this.status));
  }

  /** Does some work on the link, and makes any failure one that a route can answer with. */
  async over<T>(work: (end: NearEnd) => Promise<T>): Promise<T> {
    try {
      return await work(this.link);
    } catch (error) {
      if (error instanceof InboxError) throw error;
      throw new InboxError("machine_unreachable", `${this.name} was cut off. ${messageOf(error)}`, {
        cut_off: error instanceof CutOff,
      });
    }
  }

  /** Undefined when the work takes longer. A machine that is late or silent is waited for once, and not again by each caller. */
  async ifInTime<T>(patience: number, work: (end: NearEnd) => Promise<T>): Promise<T | undefined> {
    if (this.#overdue) return undefined;
    const working = this.over(work);
    const giveUp = this.#isAnswering().then((isThere) => isThere ? sleep(patience, undefined) : undefined);
    const result = await Promise.race([working, giveUp]);
    if (result !== undefined) return result;
    this.#overdue++;
    void Promise.allSettled([working]).then(() => this.#overdue--);
  }

  #isAnswering(): Promise<boolean> {
    return this.#ping ??= Promise.race([
      this.over(beat).then(() => true, () => false).finally(() => this.#ping = undefined),
      sleep(TIMES.brisk, false),
    ]);
  }

  /** Brings all that is known of it up to date. */
  async refresh(): Promise<void> {
    await Promise.all([this.#refreshLists(), this.#sessions.refresh()]);
  }

  /** A machine whose lists cannot be read counts as away. */
  readonly #refreshLists: () => Promise<void> = coalesced(async () => {
    const end = this.#end;
    if (end && this.isConnected) await this.#read(end).catch((error) => end.close(messageOf(error)));
  });

  readonly #tell = throttle<FarEvent>(TIMES.betweenReads, async (events) => {
    if (events.some((event) => names(event, "sessions"))) void this.#sessions.refresh();
    if (events.some((event) => names(event, "waits"))) {
      this.waitsVersion++;
      this.options.sessionsChanged();
    }
    const others = events.filter(changesLists);
    if (!others.length) return;
    await this.#refreshLists();
    this.options.changed(this, others);
  });

  async #read(end: NearEnd): Promise<void> {
    const [list, { projects }] = await Promise.all([
      askFar(end, "GET /threads", {
        query: { order: "wait", short_ids: true, limit: KNOWN_ROWS },
        ...KEPT,
      }),
      askFar(end, "GET /projects", KEPT),
    ]);
    this.known = { list, projects };
  }

  async #keepLinked(): Promise<void> {
    const { signal } = this.#left;
    for (let pause = RETRY.first; !signal.aborted; pause = Math.min(pause * 2, RETRY.last)) {
      const { error, wasRefused } = await this.#connect().catch((error) => ({
        error: messageOf(error),
        wasRefused: false,
      }));
      if (this.isConnected && !wasRefused) {
        const wasSteady = performance.now() - this.#connectedAt > RETRY.steady;
        pause = wasSteady ? RETRY.first : Math.min(pause, RETRY.shaky);
      }
      // The same record would be refused again.
      if (wasRefused) this.#cursor = undefined;
      const since = this.isConnected ? new Date().toISOString() : this.status.since;
      if (error !== this.status.error) this.#become({ name: this.name, state: "failed", error, since });
      this.#resting = Promise.withResolvers();
      await Promise.race([sleep(pause), this.#resting.promise]);
    }
  }

  /** Resolves once the link has ended. `wasRefused` is whether that was for something that it sent. */
  async #connect(): Promise<{ error: string; wasRefused: boolean }> {
    const end = this.#end = new NearEnd(await this.options.openPipe(this.name));
    const heartbeat = setInterval(() => {
      if (this.isConnected) void this.#isAnswering();
      if (this.sessionsProblem) this.#sessions.retry();
    }, HEARTBEAT.every);
    const failure = await this.#follow(end).then(
      () => new CutOff("Its events have ended."),
      (error) => error,
    );
    clearInterval(heartbeat);
    this.#end = undefined;
    end.close(messageOf(failure));
    return { error: messageOf(failure), wasRefused: !(failure instanceof CutOff) };
  }

  async #follow(end: NearEnd): Promise<void> {
    this.#left.signal.throwIfAborted();
    const { serverSession } = await end.greet(this.options.serverSession, { start: false });
    const events = readEvents(end, this.#cursor);
    // The events start first, so that nothing falls between them and the lists.
    const { value: first } = await end.within(TIMES.silence, events.next());
    if (first?.event === "hello") this.#cursor ??= `${first.data.cursor}`;
    await end.within(TIMES.silence, Promise.all([this.#read(end), this.#sessions.refresh()]));
    this.#connectedAt = performance.now();
    this.#become({
      name: this.name,
      state: "connected",
      error: null,
      since: new Date().toISOString(),
      serverSession,
    });
    for await (const event of events) {
      if (event.event === "record") this.#cursor = `${event.data.seq}`;
      this.#tell(event);
    }
  }

  #become(status: MachineState): void {
    this.status = status;
    this.#sessions.setAway(!this.isConnected);
    this.options.changed(this, []);
  }
}

function names({ event, data }: FarEvent, name: string): boolean {
  return event === "state" && data.changed.includes(name);
}

function changesLists({ event, data }: FarEvent): boolean {
  return event !== "state" || data.changed.some((name) => name !== "sessions" && name !== "waits");
}

function beat(end: NearEnd): Promise<unknown> {
  return end.within(TIMES.silence, askFar(end, "GET /health"));
}
