/**
 * Tells the person once of each wait, by one outlet, and later runs their command for what is still unseen. It reaches
 * the clock, the disk and the outlets only through its ports.
 */
import { notificationOf } from "../../core/attention/text.ts";
import { DELAYS } from "../../core/attention/waits.ts";
import {
  MOST_WAITS,
  type News,
  type Notification,
  type Taken,
  type Wait,
  WAIT_KINDS,
} from "../../core/attention/wire.ts";
import { onMachine } from "../../core/machines/names.ts";
import type { Settings } from "../../core/requests.ts";
import type { Ledger } from "../../store/pushed.ts";
import type { Clock } from "./clock.ts";
import { type Outcome, Schedule } from "./schedule.ts";
import { WaitList, type WaitListener } from "./wait_list.ts";
import { Windows } from "./windows.ts";

export interface Ports {
  clock: Clock;
  ledger: Pick<Ledger, "has" | "add">;
  settings(): Settings;
  /** Brings the list up to date for that wait of this machine, before it is told. */
  recheck(wait: Wait): void;
  newsOf(wait: Wait): News;
  takeFar(machine: string, keys: string[], claim: boolean): Promise<Taken>;
  /** Each outlet resolves with why it failed, or with null. */
  desktop(notification: Notification): Promise<string | null>;
  command(notification: Notification): Promise<string | null>;
  /** The windows have something to fetch. */
  changed(): void;
  fault(error: unknown): void;
}

function nameOf({ machine, key }: Wait): string {
  return onMachine(machine, key);
}

function byUrgency(a: Wait, b: Wait): number {
  return WAIT_KINDS.indexOf(a.kind) - WAIT_KINDS.indexOf(b.kind);
}

export class Notifier implements WaitListener {
  readonly own: WaitList;
  readonly windows: Windows;
  readonly failures: Record<"desktop" | "command", string | null> = { desktop: null, command: null };
  /** The seconds before the notify command runs. Null without one. */
  after: number | null = null;
  /** Grows when the windows have something to fetch. */
  version = 0;
  /** The waits of all machines, by their names. */
  readonly #all = new Map<string, { wait: Wait; since: number }>();
  readonly #notifications: Schedule;
  readonly #commands: Schedule;
  /** How many other Inboxes have joined this one and have their link up. */
  #joiners = 0;

  constructor(readonly ports: Ports) {
    const { clock } = ports;
    this.own = new WaitList(clock, this);
    this.#notifications = new Schedule(clock, (due) => this.#notify(due), ports.fault);
    this.#commands = new Schedule(clock, (due) => this.#runCommand(due), ports.fault);
    this.windows = new Windows(clock, {
      lookEnded: () => this.#release((wait) => DELAYS[wait.kind]),
      outletAdded: () => this.#notifications.revive(),
      offered: () => this.#changed(),
    });
  }

  add(wait: Wait, waited: number): void {
    const [{ ledger, clock }, name] = [this.ports, nameOf(wait)];
    this.#all.set(name, { wait, since: clock.now() - waited });
    const isSettled = ledger.has("told", name) || ledger.has("waived", name);
    if (!isSettled) this.#notifications.add(wait, DELAYS[wait.kind] - waited);
    this.#planCommand(wait, waited);
  }

  remove(wait: Wait): void {
    this.#all.delete(nameOf(wait));
    this.#notifications.remove(wait);
    this.#commands.remove(wait);
  }

  /** The notify command has been set, changed or removed. */
  setCommand(after: number | null): void {
    this.after = after;
    this.#setFailure("command", null);
    for (const { wait, since } of this.#all.values()) {
      this.#commands.remove(wait);
      this.#planCommand(wait, this.ports.clock.now() - since);
    }
  }

  /** Leaves the telling to an Inbox that has joined this one, until the returned function is called. */
  leaveToJoiner(): () => void {
    this.#joiners++;
    return () => {
      this.#joiners--;
      this.#release(() => 0);
    };
  }

  /** A failure of the desktop is no news to someone who has switched it off. */
  settingsChanged(): void {
    if (!this.ports.settings().desktop_notifications) this.#setFailure("desktop", null);
  }

  /**
   * Hands waits to an Inbox that has joined this one. A claim can be repeated, since its answer may be lost, and that Inbox
   * keeps its own record of what it has told.
   */
  async take(keys: string[], claim: boolean): Promise<Taken> {
    if (!claim) return this.#takeOwn(keys);
    await this.#notifications.telling;
    const taken = this.#takeOwn(keys.filter((key) => !this.ports.ledger.has("told", key)));
    const waits = taken.keys.map((key) => this.own.get(key)!);
    this.#record("waived", waits);
    for (const wait of waits) this.#notifications.remove(wait);
    return taken;
  }

  /** Resolves with why the outlet failed, or with null. */
  async test(outlet: "desktop" | "command", notification: Notification): Promise<string | null> {
    const failure = await this.ports[outlet](notification);
    if (outlet === "command" || !failure) this.#setFailure(outlet, failure);
    if (!failure) (outlet === "command" ? this.#commands : this.#notifications).revive();
    return failure;
  }

  #planCommand(wait: Wait, waited: number): void {
    if (this.after === null || this.ports.ledger.has("pushed", nameOf(wait))) return;
    this.#commands.add(wait, this.after * 1000 - waited);
  }

  #isHeld({ machine, thread }: Wait): boolean {
    if (!machine && this.#joiners) return true;
    return thread !== null && this.windows.isLookedAt(onMachine(machine, thread));
  }

  #release(delayOf: (wait: Wait) => number): void {
    this.#notifications.release((wait) => this.#isHeld(wait) ? undefined : delayOf(wait));
  }

  #takeOwn(keys: string[]): Taken {
    for (const wait of keys.flatMap((key) => this.own.get(key) ?? [])) this.ports.recheck(wait);
    const waits = keys.flatMap((key) => this.own.get(key) ?? []);
    return { keys: waits.map(({ key }) => key), news: waits[0] ? this.ports.newsOf(waits[0]) : null };
  }

  /** Asks each machine which of its waits still stand, and words one notification for all of those. */
  async #gather(
    due: Wait[],
    claim: boolean,
  ): Promise<{ waits: Wait[]; failed: Wait[]; notification?: Notification }> {
    // Among waits of one kind, the newest is the one that is named.
    const byMachine = Map.groupBy(due.toReversed().sort(byUrgency), ({ machine }) => machine);
    const failed: Wait[] = [];
    const takeFrom = async (machine: string | undefined, all: Wait[]): Promise<[Wait[], News | null][]> => {
      const parts: [Wait[], News | null][] = [];
      for (let i = 0; i < all.length; i += MOST_WAITS.taken) {
        const asked = all.slice(i, i + MOST_WAITS.taken);
        const keys = asked.map(({ key }) => key);
        try {
          const taken = machine ? await this.ports.takeFar(machine, keys, claim) : this.#takeOwn(keys);
          const standing = new Set(taken.keys);
          parts.push([asked.filter(({ key }) => standing.has(key)), taken.news]);
        } catch (error) {
          this.ports.fault(error);
          failed.push(...asked);
        }
      }
      return parts;
    };
    const parts = (await Promise.all([...byMachine].map(([machine, all]) => takeFrom(machine, all)))).flat()
      .filter(([waits, news]) => waits.length && news).sort(([a], [b]) => byUrgency(a[0]!, b[0]!));
    const waits = parts.flatMap(([each]) => each);
    return { waits, failed, notification: waits[0] && notificationOf(waits[0], parts[0]![1]!, waits.length) };
  }

  /** A wait that left the list and came back while it was being told has been planned a second time. */
  #without(list: "told" | "pushed", due: Wait[]): Wait[] {
    return due.filter((wait) => !this.ports.ledger.has(list, nameOf(wait)));
  }

  /** Records those that are switched off, so that switching on later does not bring them up, and returns the others. */
  #wanted(due: Wait[], list: "waived" | "pushed", isOn = true): Wait[] {
    const { finished_turn_notifications: wantsTurns } = this.ports.settings();
    const { wanted = [], off = [] } = Object.groupBy(
      due,
      ({ kind }) => isOn && (wantsTurns || kind !== "turn") ? "wanted" : "off",
    );
    this.#record(list, off);
    return wanted;
  }

  async #notify(due: Wait[]): Promise<Outcome> {
    const { windows, ports } = this;
    const untold = this.#without("told", due);
    const { held = [], free = [] } = Object.groupBy(untold, (wait) => this.#isHeld(wait) ? "held" : "free");
    const hasOutlet = ports.settings().desktop_notifications ||
      [...windows.notifying(false), ...windows.notifying(true)].length > 0;
    const { waits, failed, notification } = await this.#gather(this.#wanted(free, "waived", hasOutlet), true);
    if (notification && await this.#show(notification)) this.#record("told", waits);
    else for (const wait of waits) failed.push(wait);
    // A look may have ended while this burst was on its way, when its waits were not held yet.
    if (held.length) ports.clock.after(0, () => this.#release((wait) => DELAYS[wait.kind]));
    return { told: Boolean(notification), held, failed };
  }

  /** A phone's tab comes last, since the person may be at their desk. */
  async #show(notification: Notification): Promise<boolean> {
    const inWindow = async (isDevice: boolean): Promise<boolean> => {
      for (const window of this.windows.notifying(isDevice)) {
        if (await this.windows.show(window, notification)) return true;
      }
      return false;
    };
    let failure: string | null = null;
    const onDesktop = async (): Promise<boolean> =>
      this.ports.settings().desktop_notifications && !(failure = await this.ports.desktop(notification));
    const isShown = await inWindow(false) || await onDesktop() || await inWindow(true);
    this.#setFailure("desktop", isShown ? null : failure);
    return isShown;
  }

  async #runCommand(due: Wait[]): Promise<Outcome> {
    const wanted = this.#wanted(this.#without("pushed", due), "pushed");
    const { waits, failed, notification } = await this.#gather(wanted, false);
    if (!notification) return { told: false, held: [], failed };
    const failure = await this.ports.command(notification);
    this.#setFailure("command", failure);
    if (!failure) this.#record("pushed", waits);
    return { told: true, held: [], failed: failure ? failed.concat(waits) : failed };
  }

  #record(list: Parameters<Ledger["add"]>[0], waits: Wait[]): void {
    try {
      if (waits.length) this.ports.ledger.add(list, waits.map(nameOf), this.#all);
    } catch (error) {
      this.ports.fault(error);
    }
  }

  #setFailure(outlet: "desktop" | "command", failure: string | null): void {
    if (this.failures[outlet] === failure) return;
    this.failures[outlet] = failure;
    this.#changed();
  }

  #changed(): void {
    this.version++;
    this.ports.changed();
  }
}
