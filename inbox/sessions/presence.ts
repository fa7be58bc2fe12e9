/** Which agent sessions are here right now. It is never stored: a restart learns it again. */
import type { Watch } from "../../core/watch.ts";

/** How long a session counts as here after its connection or its last call, in milliseconds. */
const LINGER = { connection: 3_000, call: 120_000 };
/** How long a shim is kept from a reply that a tool call returned, for that call's confirmation. */
const CONFIRMATION_DUE = 5_000;

interface Visit {
  connections: Set<{ wakes: boolean }>;
  /** The thread that each open wait covers; null covers all. */
  waits: Set<{ threadId: string | null }>;
  /** Whether it can be woken, as its last connection said. */
  wakes: boolean;
  lingering?: number;
}

export class Presence {
  /** Grows with every change that the window shows. */
  version = 0;
  readonly #visits = new Map<string, Visit>();
  readonly #handed = new Map<string, number>();
  /** Shims need a moment to come back after a start, so nobody has gone until then. */
  #starting = true;

  constructor(readonly watch: Watch) {
    this.#later(LINGER.connection, () => this.#starting = false);
  }

  isGone(session: string): boolean {
    return !this.#starting && !this.#visits.has(session);
  }

  canWake(session: string): boolean {
    return this.#visits.get(session)?.wakes ?? this.#starting;
  }

  isWaiting(session: string, threadId: string): boolean {
    const waits = this.#visits.get(session)?.waits.values();
    return waits?.some((wait) => wait.threadId === null || wait.threadId === threadId) ?? false;
  }

  /** True while a tool call, not a wake, is expected to bring this reply to the session. */
  withholds(session: string, reply: { id: string; thread: { id: string } }): boolean {
    return this.isWaiting(session, reply.thread.id) || this.#handed.has(`${reply.id} ${session}`);
  }

  /** A tool call returned the reply to the session. */
  handed(session: string, replyId: string): void {
    const key = `${replyId} ${session}`;
    clearTimeout(this.#handed.get(key));
    this.#handed.set(key, this.#later(CONFIRMATION_DUE, () => this.#handed.delete(key)));
  }

  /** A tool call came in. A `connected` caller also keeps a connection open, or is about to. */
  called(session: string, { connected, wakes }: { connected: boolean; wakes: boolean }): void {
    const visit = this.#visit(session);
    visit.wakes ||= wakes;
    this.#linger(session, visit, connected ? LINGER.connection : LINGER.call);
  }

  /** The session's shim holds a connection open. */
  connect(session: string, wakes: boolean): Disposable {
    const visit = this.#visit(session);
    const connection = { wakes };
    visit.connections.add(connection);
    visit.wakes = visit.connections.values().some((each) => each.wakes);
    this.#changed();
    return {
      [Symbol.dispose]: () => {
        visit.connections.delete(connection);
        this.#linger(session, visit, LINGER.connection);
      },
    };
  }

  wait(session: string, threadId: string | null): Disposable {
    const visit = this.#visit(session);
    const wait = { threadId };
    visit.waits.add(wait);
    this.#changed();
    return {
      [Symbol.dispose]: () => {
        visit.waits.delete(wait);
        if (visit.lingering === undefined) this.#linger(session, visit, LINGER.connection);
        this.#changed();
      },
    };
  }

  /** The session ended, so there is no need to wait and see whether it comes back. */
  left(session: string): void {
    const visit = this.#visits.get(session);
    if (visit) this.#linger(session, visit, 0);
  }

  #visit(session: string): Visit {
    return this.#visits.getOrInsertComputed(
      session,
      () => ({ connections: new Set(), waits: new Set(), wakes: false }),
    );
  }

  #linger(session: string, visit: Visit, time: number): void {
    clearTimeout(visit.lingering);
    visit.lingering = undefined;
    if (visit.connections.size) return;
    visit.lingering = this.#later(time, () => {
      visit.lingering = undefined;
      if (!visit.connections.size && !visit.waits.size) this.#visits.delete(session);
    });
  }

  #later(time: number, change: () => void): number {
    const timer = Number(setTimeout(() => {
      change();
      this.#changed();
    }, time));
    Deno.unrefTimer(timer);
    return timer;
  }

  #changed(): void {
    this.version++;
    this.watch.changed();
  }
}
