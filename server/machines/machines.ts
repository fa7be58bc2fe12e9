/** The joined machines, and the news from them. */
import { InboxError } from "../../core/errors.ts";
import type { MachineList } from "../../core/machines/wire.ts";
import { SessionList } from "../../core/sessions/session_list.ts";
import { oneLine } from "../../core/text.ts";
import type { Watch } from "../../core/watch.ts";
import type { CommandFacts } from "../protocol.ts";
import type { FarEvent } from "./far_calls.ts";
import { Machine, type MachineOptions } from "./machine.ts";

/** The watch's topic for any change here. */
export const MACHINES = "machines";

const KEPT_RECORDS = 1_000;

/** A line that another machine has stored. */
export type FarRecord = Extract<FarEvent, { event: "record" }>["data"] & { machine: string };

export class Machines {
  all: Machine[] = [];
  /** The live sessions of this machine and all the others. A far one has its machine in its ids. */
  readonly sessions: SessionList = new SessionList();
  /** Grows when something changes that no record tells of. */
  version = 0;
  /** How many records have come. */
  cursor = 0;
  #records: FarRecord[] = [];
  #problem: string | null = null;
  readonly #options: MachineOptions;

  constructor(
    readonly watch: Watch,
    ownSessions: SessionList,
    options: Pick<MachineOptions, "serverSession" | "hosts" | "openPipe">,
  ) {
    this.#options = {
      ...options,
      sessions: ownSessions.mirror = this.sessions,
      changed: (machine, events) => this.#hear(machine, events),
      sessionsChanged: () => watch.changed([MACHINES]),
    };
  }

  get list(): MachineList {
    const machines = this.all.map(({ status, sessionsProblem }) => ({
      ...status,
      sessions_problem: sessionsProblem,
    }));
    return { machines, machines_problem: this.#problem };
  }

  /** Joins and leaves, so that the machines are these. */
  set({ machines, problem }: CommandFacts): void {
    const before = this.all;
    this.all = machines.map(({ name, stamp }) =>
      before.find((each) => each.name === name && each.stamp === stamp) ??
        new Machine(name, stamp, this.#options)
    );
    for (const machine of before) if (!this.all.includes(machine)) machine.leave();
    this.#problem = problem;
    this.version++;
    this.watch.changed([MACHINES]);
  }

  find(name: string): Machine {
    const machine = this.all.find((each) => each.name === name);
    if (machine) return machine;
    throw new InboxError(
      "machine_not_found",
      `No machine is called "${oneLine(name, 64)}". "inbox machine list" has their names.`,
    );
  }

  /** The records that came after a cursor, as far as they are still kept. */
  recordsAfter(cursor: number): FarRecord[] {
    return cursor < this.cursor ? this.#records.slice(cursor - this.cursor) : [];
  }

  #hear({ name }: Machine, events: FarEvent[]): void {
    const records = events.flatMap(({ event, data }) => event === "record" ? { ...data, machine: name } : []);
    this.#records = this.#records.concat(records).slice(-KEPT_RECORDS);
    this.cursor += records.length;
    if (!records.length || records.length < events.length || records.length > KEPT_RECORDS) this.version++;
    this.watch.changed([MACHINES]);
  }
}
