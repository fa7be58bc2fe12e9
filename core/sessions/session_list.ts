/** The server's list of live sessions. It numbers its changes, so that a reader's copy fetches only what it has not seen. */
import { LIMITS } from "../limits.ts";
import type { SessionChanges, SessionSummary } from "./wire.ts";

/** How many outdated changes are kept, beyond one for each session. */
const SPARE_CHANGES = 1_000;

export class SessionList {
  /** Grows with every change. */
  version = 0;
  /** Another list, which gets every change of this one too. */
  mirror?: SessionList;
  readonly #sessions = new Map<string, SessionSummary>();
  /** The session that each change was to, by the change's number. */
  #changes: SessionChanges["gone"] = [];
  /** The number of each session's last change, by the session's id. */
  #lastChanges = new Map<string, number>();
  /** Names this numbering. A cursor from another, as after a restart, reads the list from its start. */
  #series = crypto.randomUUID();

  get(id: string): SessionSummary | undefined {
    return this.#sessions.get(id);
  }

  get all(): SessionSummary[] {
    return [...this.#sessions.values()];
  }

  /** Lists or replaces the session with that id. Without `session`, it takes it off the list. */
  set(id: string, session?: SessionSummary): void {
    const before = this.#sessions.get(id);
    if (JSON.stringify(before) === JSON.stringify(session)) return;
    if (session) this.#sessions.set(id, session);
    else this.#sessions.delete(id);
    if (this.#changes.length > 2 * this.#sessions.size + SPARE_CHANGES) this.#renumber();
    this.#lastChanges.set(id, this.#changes.push({ id, machine: (session ?? before)?.machine }) - 1);
    this.version++;
    this.mirror?.set(id, session);
  }

  /** One page of what has changed since an earlier answer gave that cursor. */
  changesAfter(cursor = ""): SessionChanges {
    const [, series, number] = /^(.*)_(\d+)$/.exec(cursor) ?? [];
    const fresh = series !== this.#series;
    const changed: SessionChanges["gone"] = [];
    let next = fresh ? 0 : Number(number);
    for (; next < this.#changes.length && changed.length < LIMITS.sessionChanges; next++) {
      const change = this.#changes[next]!;
      if (this.#lastChanges.get(change.id) === next) changed.push(change);
    }
    return {
      cursor: `${this.#series}_${next}`,
      fresh,
      more: next < this.#changes.length,
      total: this.#sessions.size,
      clock: performance.now(),
      sessions: changed.flatMap(({ id }) => this.#sessions.get(id) ?? []),
      gone: changed.filter(({ id }) => !this.#sessions.has(id)),
    };
  }

  /** Forgets the outdated changes, so that the numbering does not grow without end. */
  #renumber(): void {
    this.#series = crypto.randomUUID();
    this.#changes = this.all.map(({ id, machine }) => ({ id, machine }));
    this.#lastChanges = new Map(this.#changes.map(({ id }, number) => [id, number]));
  }
}
