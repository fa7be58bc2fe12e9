/** The live sessions of one joined machine. If they cannot be read, that is said, and the rest of the machine goes on working. */
import { setTimeout as sleep } from "node:timers/promises";
import { coalesced } from "../../core/coalesced.ts";
import { messageOf } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { withMachineIds } from "../../core/machines/ids.ts";
import type { HostAbilities } from "../../core/sessions/abilities.ts";
import { OtherClock } from "../../core/sessions/clock.ts";
import { SessionCopy } from "../../core/sessions/session_copy.ts";
import type { SessionList } from "../../core/sessions/session_list.ts";
import { byUrgency } from "../../core/sessions/urgency.ts";
import type { SessionChanges } from "../../core/sessions/wire.ts";
import { count } from "../../core/text.ts";
import { addResumeCommands } from "./resume_commands.ts";

/** In milliseconds. It keeps a machine whose pages never end from taking all of the server's time. */
const BETWEEN_PAGES = 50;

interface FarSessionsOptions {
  machine: string;
  hosts: HostAbilities;
  /** The sessions of all machines, in which this keeps that machine's up to date. */
  list: SessionList;
  /** Undefined while there is no link. */
  read(after: string): Promise<SessionChanges> | undefined;
  /** Called after each read, with whether `problem` has changed. */
  changed(isNewProblem: boolean): void;
}

export class FarSessions {
  /** Why some of them are not listed, as a sentence. */
  problem?: string;
  readonly #copy = new SessionCopy();
  #clock = new OtherClock();
  #isAway = true;
  /** Some sessions were dropped for the limit, and others have ended since. */
  #hasRoomAgain = false;

  constructor(readonly options: FarSessionsOptions) {}

  /** Resolves after one page, and goes on with any others. */
  readonly refresh: () => Promise<void> = coalesced(async () => {
    const { machine, read, changed } = this.options;
    const { problem } = this;
    try {
      const page = await read(this.#copy.cursor);
      if (!page) return;
      this.#apply(withMachineIds(page, machine));
      if (page.more) void sleep(BETWEEN_PAGES).then(this.refresh);
    } catch (error) {
      this.problem = `The live sessions of ${machine} could not be read. ${messageOf(error)}`;
    }
    changed(this.problem !== problem);
  });

  /** Tries again to list what is missing. A dropped session is in no later page until it changes, so all are read anew. */
  retry(): void {
    if (this.#hasRoomAgain) this.#copy.cursor = "";
    this.#hasRoomAgain = false;
    void this.refresh();
  }

  /** What was last known of a machine stays listed while it is away, with a mark. */
  setAway(isAway: boolean): void {
    this.#isAway = isAway;
    // The two clocks drift apart while either machine sleeps.
    if (isAway) this.#copy.cursor = "";
    this.#list(this.#copy.sessions.keys());
  }

  /** Takes them off the list, for a machine that is removed. */
  clear(): void {
    const ids = [...this.#copy.sessions.keys()];
    this.#copy.sessions.clear();
    this.#list(ids);
  }

  #apply(page: SessionChanges): void {
    const { machine, hosts } = this.options;
    if (page.fresh) this.#clock = new OtherClock();
    this.#clock.hear(page.clock);
    addResumeCommands(hosts, page);
    const { toOwn } = this.#clock;
    const sessions = page.sessions.map((each) => ({ ...toOwn(each), prompts: each.prompts.map(toOwn) }));
    this.#list([...this.#copy.apply({ ...page, sessions }), ...this.#dropSurplus()]);
    if (page.more) return;
    const missing = page.total - this.#copy.sessions.size;
    this.#hasRoomAgain = missing > 0 && this.#copy.sessions.size < LIMITS.farSessions;
    this.problem = missing > 0
      ? `${machine} has ${
        count(missing, "more live session")
      } than can be listed. Those that need you come first.`
      : undefined;
  }

  /** Drops the least urgent past the limit, and returns their ids. Each is weighed again at its next change. */
  #dropSurplus(): string[] {
    const { sessions } = this.#copy;
    if (sessions.size <= LIMITS.farSessions) return [];
    const ids = [...sessions.values()].sort(byUrgency).slice(LIMITS.farSessions).map(({ id }) => id);
    for (const id of ids) sessions.delete(id);
    return ids;
  }

  #list(ids: Iterable<string>): void {
    for (const id of ids) {
      const session = this.#copy.sessions.get(id);
      this.options.list.set(id, session && this.#isAway ? { ...session, away: true } : session);
    }
  }
}
