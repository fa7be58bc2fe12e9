/** A reader's copy of an Inbox's live sessions, which follows it by the pages of `GET /sessions/changes`. */
import { byUrgency } from "./urgency.ts";
import type { SessionChanges, SessionSummary } from "./wire.ts";

export class SessionCopy {
  readonly sessions: Map<string, SessionSummary> = new Map();
  /** What to pass as `after` for the next page. */
  cursor = "";
  /** While the list is read again from its start, these are the sessions that no page has had yet. */
  #unconfirmed = new Set<string>();

  /** Returns the ids of the sessions that have come, changed or gone. */
  apply({ cursor, fresh, more, sessions, gone }: SessionChanges): string[] {
    if (fresh) this.#unconfirmed = new Set(this.sessions.keys());
    for (const session of sessions) {
      this.sessions.set(session.id, session);
      this.#unconfirmed.delete(session.id);
    }
    const left = [...gone.map(({ id }) => id), ...more ? [] : this.#unconfirmed];
    if (!more) this.#unconfirmed.clear();
    this.cursor = cursor;
    return [...sessions.map(({ id }) => id), ...left.filter((id) => this.sessions.delete(id))];
  }

  /** Reads pages until the copy is up to date, and resolves with its sessions in the order of the list. */
  async catchUp(read: (after: string) => Promise<SessionChanges>): Promise<SessionSummary[]> {
    let page: SessionChanges;
    do this.apply(page = await read(this.cursor)); while (page.more);
    return [...this.sessions.values()].sort(byUrgency);
  }
}
