/** Which agent sessions are here right now. It is never stored: a restart learns it again. */
import type { Membership } from "../../core/connection.ts";
import type { Reach } from "../../core/delivery/status.ts";
import type { Watch } from "../../core/watch.ts";

/** How long a session still counts as here, in milliseconds. */
export const GRACE = {
  /** After its last connection dropped. */
  drop: 3_000,
  /** After a start, when every shim has yet to come back. One waiter must not take over another's reply meanwhile. */
  start: 5_000,
  /** After a call to `/mcp`, whose caller keeps no connection. */
  direct: 120_000,
} as const;

/** The watch's topic for a session that has gone, whichever it is. */
export const SOMEONE_GONE = "a session has gone";

export interface OpenWait {
  /** Undefined covers every thread. */
  threadId?: string;
  /** The seqs of the replies that another call of the session got during this wait. */
  passed: Set<number>;
}

interface PresentSession {
  /** By connection. */
  members: Map<object, Membership>;
  waits: Set<OpenWait>;
  /** The last membership that a connection reported. It is used during the grace period, when no connection is open. */
  lastMember?: Membership;
  grace?: number;
}

export class Presence {
  /** Grows with every change that the window shows. */
  version = 0;
  /**
   * Called when a session has gone. When the start's grace ends, it is called with no session, for all that did not
   * return. `awaySince` is undefined for a session that has not been here since the start.
   */
  onGone?: (session: string | undefined, awaySince: (session: string) => number | undefined) => void;
  /** Told that a process has joined or left a session, or has changed what it is to it. */
  onMembersChanged?: (session: string) => void;
  /** When each session left, for those that connected and left again during the start's grace period. */
  readonly #leftEarly = new Map<string, number>();
  readonly #sessions = new Map<string, PresentSession>();
  #starting = true;

  /** The moment at which a session leaves is noted as `lastSeq`, since the wall clock can be set back. */
  constructor(readonly watch: Watch, readonly lastSeq: () => number) {
    this.#later(GRACE.start, () => {
      this.#starting = false;
      this.onGone?.(undefined, (session) => this.#leftEarly.get(session));
      this.#changed(SOMEONE_GONE);
    });
  }

  isHere(session: string): boolean {
    return this.#sessions.has(session);
  }

  /** Just after a start, a session is neither here nor gone. */
  isGone(session: string): boolean {
    return !this.#starting && !this.isHere(session);
  }

  /** The membership of each process that has the session open. */
  members(session: string): Membership[] {
    const { members, lastMember } = this.#sessions.get(session) ?? {};
    return members?.size ? [...members.values()] : lastMember ? [lastMember] : [];
  }

  waits(session: string): OpenWait[] {
    return [...this.#sessions.get(session)?.waits ?? []];
  }

  isWaiting(session: string, threadId: string): boolean {
    return this.waits(session).some((wait) => (wait.threadId ?? threadId) === threadId);
  }

  canWake(session: string): boolean {
    return this.members(session).some(({ wakes, fault }) => wakes && !fault);
  }

  takesOwnOnly(session: string): boolean {
    return this.members(session).some(({ ownOnly }) => ownOnly);
  }

  faultOf(session: string): string | undefined {
    return this.members(session).find(({ fault }) => fault)?.fault;
  }

  /** The distinct faults that keep sessions from being woken. */
  faults(): string[] {
    return [...new Set([...this.#sessions.keys()].flatMap((session) => this.faultOf(session) || []))];
  }

  reach(session: string, threadId: string): Reach {
    if (!this.#sessions.has(session)) return this.#starting ? "reachable" : "gone";
    return this.canWake(session) || this.isWaiting(session, threadId) ? "reachable" : "must_ask";
  }

  /** Records that the process on this connection has the session open, or that its membership has changed. */
  join(session: string, connection: object, membership: Membership): void {
    const present = this.#present(session);
    present.members.set(connection, present.lastMember = membership);
    this.onMembersChanged?.(session);
    this.#changed(session);
  }

  /** That connection no longer has the session, which goes unless some process is back within `grace`. */
  part(session: string, connection: object, grace: number): void {
    const present = this.#sessions.get(session);
    if (!present?.members.delete(connection)) return;
    this.linger(session, grace);
    this.onMembersChanged?.(session);
    this.#changed(session);
  }

  /** The session counts as here for that long from now, or for as long as it has a connection or a wait. */
  linger(session: string, grace: number): void {
    const present = this.#present(session);
    clearTimeout(present.grace);
    const since = this.lastSeq();
    present.grace = this.#later(grace, () => {
      present.grace = undefined;
      this.#removeIfEmpty(session, present, since);
    });
  }

  openWait(session: string, threadId: string | undefined): OpenWait & Disposable {
    const present = this.#present(session);
    const wait = {
      threadId,
      passed: new Set<number>(),
      [Symbol.dispose]: () => {
        present.waits.delete(wait);
        this.#removeIfEmpty(session, present, this.lastSeq());
        this.#changed(session);
      },
    };
    present.waits.add(wait);
    this.#changed(session);
    return wait;
  }

  #present(session: string): PresentSession {
    return this.#sessions.getOrInsertComputed(session, () => ({ members: new Map(), waits: new Set() }));
  }

  #removeIfEmpty(session: string, { members, waits, grace }: PresentSession, awaySince: number): void {
    if (members.size || waits.size || grace !== undefined) return;
    this.#sessions.delete(session);
    if (this.#starting) this.#leftEarly.set(session, awaySince);
    else this.onGone?.(session, () => awaySince);
    this.#changed(SOMEONE_GONE);
  }

  #later(time: number, change: () => void): number {
    const timer = Number(setTimeout(change, time));
    Deno.unrefTimer(timer);
    return timer;
  }

  #changed(topic: string): void {
    this.version++;
    this.watch.changed([topic]);
  }
}
