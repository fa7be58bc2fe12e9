/** One joined machine: the link to it, kept up, and what was last known of it. */
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { coalesced } from "../../core/coalesced.ts";
import { InboxError, messageOf } from "../../core/errors.ts";
import { HEARTBEAT } from "../../core/machines/frames.ts";
import { CutOff, NearEnd, type Pipe } from "../../core/machines/near_end.ts";
import { awayText, type MachineState } from "../../core/machines/wire.ts";
import type { HostAbilities } from "../../core/sessions/abilities.ts";
import type { Session } from "../../core/sessions/wire.ts";
import { throttle } from "../../core/throttle.ts";
import type { ProjectSummary, ThreadList } from "../../core/wire.ts";
import { type FarEvent, readEvents, readJson } from "./far_calls.ts";
import { addResumeCommands } from "./far_routes.ts";
import { projectList, sessionList, threadList } from "./shapes.ts";

/** Rows of each section that are kept, in the order `wait`. It is the window's first page. */
export const KNOWN_ROWS = 50;

/** In milliseconds. A silent machine is noticed after a heartbeat's pause and `silence` at most. */
const TIMES = { firstRetry: 250, lastRetry: 30_000, silence: 15_000, brisk: 1_500, betweenReads: 50 };

/** It is held in memory only. */
export interface Known {
  list: ThreadList;
  projects: ProjectSummary[];
  sessions: Session[];
}

export interface Surroundings {
  serverSession: string;
  hosts: HostAbilities;
  openPipe(name: string): Promise<Pipe>;
  /** Called once `known` holds what these events tell of. With none, the machine has come or gone. */
  changed(machine: Machine, events: FarEvent[]): void;
}

export class Machine {
  status: MachineState;
  known?: Known;
  #end?: NearEnd;
  /** The last record that it told of, so that those of a time away are not missed. */
  #cursor?: string;
  #ping?: Promise<boolean>;
  readonly #left = new AbortController();

  /** `stamp` stands for its command. */
  constructor(readonly name: string, readonly stamp: string, readonly around: Surroundings) {
    this.status = { name, state: "connecting", error: null, since: new Date().toISOString() };
    void this.#keepLinked();
  }

  get isConnected(): boolean {
    return this.status.state === "connected";
  }

  leave(): void {
    this.#left.abort();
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

  /** Whether it answers briskly. One that has fallen silent is waited for once, and not again by each caller. */
  isAnswering(): Promise<boolean> {
    return this.#ping ??= Promise.race([
      this.over(beat).then(() => true, () => false).finally(() => this.#ping = undefined),
      sleep(TIMES.brisk, false),
    ]);
  }

  /** Brings `known` up to date. A machine that cannot be read counts as away. */
  readonly refresh: () => Promise<void> = coalesced(async () => {
    const end = this.#end;
    if (end && this.isConnected) await this.#read(end).catch((error) => end.close(messageOf(error)));
  });

  readonly #tell = throttle<FarEvent>(TIMES.betweenReads, async (events) => {
    await this.refresh();
    this.around.changed(this, events);
  });

  async #read(end: NearEnd): Promise<void> {
    const [list, { projects }, { sessions }] = await Promise.all([
      readJson(end, `threads?order=wait&short_ids=true&limit=${KNOWN_ROWS}`, threadList),
      readJson(end, "projects", projectList),
      readJson(end, "sessions", sessionList),
    ]);
    addResumeCommands(this.around.hosts, { sessions });
    this.known = { list, projects, sessions };
  }

  async #keepLinked(): Promise<void> {
    const { signal } = this.#left;
    for (let pause = TIMES.firstRetry; !signal.aborted; pause = Math.min(pause * 2, TIMES.lastRetry)) {
      const error = await this.#connect().catch(messageOf);
      if (this.isConnected) pause = TIMES.firstRetry;
      const since = this.isConnected ? new Date().toISOString() : this.status.since;
      if (error !== this.status.error) this.#become({ name: this.name, state: "failed", error, since });
      await sleep(pause);
    }
  }

  /** Resolves with the reason once the link has ended. */
  async #connect(): Promise<string> {
    const end = this.#end = new NearEnd(await this.around.openPipe(this.name));
    const heartbeat = setInterval(() => this.isConnected && this.isAnswering(), HEARTBEAT.every);
    this.#follow(end).then(() => "Its events have ended.", messageOf).then((reason) => end.close(reason));
    return await end.ended.finally(() => clearInterval(heartbeat));
  }

  async #follow(end: NearEnd): Promise<void> {
    this.#left.signal.throwIfAborted();
    const { serverSession } = await end.greet(this.around.serverSession, { start: false });
    const events = readEvents(end, this.#cursor);
    // The events start first, so that nothing falls between them and the lists.
    const { value: first } = await end.within(TIMES.silence, events.next());
    if (first?.event === "hello") this.#cursor ??= `${first.data.cursor}`;
    await this.#read(end);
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
    this.around.changed(this, []);
  }
}

function beat(end: NearEnd): Promise<unknown> {
  return end.within(TIMES.silence, readJson(end, "health", z.unknown()));
}
