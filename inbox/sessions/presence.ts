/** Which agent sessions are here right now. It is never stored: a restart learns it again. */
import type { Watch } from "../../core/watch.ts";

/** How long a session counts as here after its connection or its last call, in milliseconds. */
const LINGER = { connection: 3_000, call: 120_000 };
/** How long a shim is kept from a reply that a tool call returned, for that call's confirmation. */
const CONFIRMATION_DUE = 5_000;

interface PresentSession {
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
  readonly #sessions = new Map<string, PresentSession>();
  readonly #handed = new Map<string, number>();
  /** Shims need a moment to come back after a start, so nobody has gone until then. */
  #starting = true;

  constructor(readonly watch: Watch) {
    this.#later(LINGER.connection, () => this.#starting = false);
  }

  isGone(session: string): boolean {
    return !this.#starting && !this.#sessions.has(session);
  }

  canWake(session: string): boolean {
    return this.#sessions.get(session)?.wakes ?? this.#starting;
  }

  isWaiting(session: string, threadId: string): boolean {
    const waits = this.#sessions.get(session)?.waits.values();
    return waits?.some((wait) => wait.threadId === null || wait.threadId === threadId) ?? false;
  }

  /** True while a tool call, not a wake, is expected to bring this reply to the session. */
  withholds(session: string, reply: { id: string; threadId: string }): boolean {
    return this.isWaiting(session, reply.threadId) || this.#handed.has(`${reply.id} ${session}`);
  }

  /** A tool call returned the reply to the session. */
  handed(session: string, replyId: string): void {
    const key = `${replyId} ${session}`;
    clearTimeout(this.#handed.get(key));
    this.#handed.set(key, this.#later(CONFIRMATION_DUE, () => this.#handed.delete(key)));
  }

  /** A tool call came in. A `connected` caller also keeps a connection open, or is about to. */
  called(session: string, { connected, wakes }: { connected: boolean; wakes: boolean }): void {
    const present = this.#present(session);
    present.wakes ||= wakes;
    this.#linger(session, present, connected ? LINGER.connection : LINGER.call);
  }

  /** The session's shim holds a connection open. */
  connect(session: string, wakes: boolean): Disposable {
    const present = this.#present(session);
    const connection = { wakes };
    present.connections.add(connection);
    present.wakes = present.connections.values().some((each) => each.wakes);
    this.#changed(session);
    return {
      [Symbol.dispose]: () => {
        present.connections.delete(connection);
        this.#linger(session, present, LINGER.connection);
      },
    };
  }

  wait(session: string, threadId: string | null): Disposable {
    const present = this.#present(session);
    const wait = { threadId };
    present.waits.add(wait);
    this.#changed(session);
    return {
      [Symbol.dispose]: () => {
        present.waits.delete(wait);
        if (present.lingering === undefined) this.#linger(session, present, LINGER.connection);
        this.#changed(session);
      },
    };
  }

  /** The session ended, so there is no need to wait and see whether it comes back. */
  left(session: string): void {
    const present = this.#sessions.get(session);
    if (present) this.#linger(session, present, 0);
  }

  #present(session: string): PresentSession {
    return this.#sessions.getOrInsertComputed(
      session,
      () => ({ connections: new Set(), waits: new Set(), wakes: false }),
    );
  }

  #linger(session: string, present: PresentSession, time: number): void {
    clearTimeout(present.lingering);
    present.lingering = undefined;
    if (present.connections.size) return;
    present.lingering = this.#later(time, () => {
      present.lingering = undefined;
      if (!present.connections.size && !present.waits.size) this.#sessions.delete(session);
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

  #changed(session?: string): void {
    this.version++;
    this.watch.changed(session ? [session] : undefined);
  }
}
