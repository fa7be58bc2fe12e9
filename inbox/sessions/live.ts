/** What the connected processes say of their sessions. It is kept in memory alone, and goes with each connection. */
import type { SessionReport, ShimMethods } from "../../core/sessions/report.ts";
import type { Watch } from "../../core/watch.ts";

/** One connected process. */
export interface Reporter {
  request<Method extends keyof ShimMethods>(
    method: Method,
    params: ShimMethods[Method][0],
  ): Promise<ShimMethods[Method][1]>;
}

/** The topic of every change here. */
export const LIVE_SESSIONS = "live sessions";

export class Live {
  /** Grows with every change. */
  version = 0;
  /** The last turn of each session that the person has dismissed or replied to, by its `since`. */
  readonly #settledTurns = new Map<string, string>();
  readonly #reports = new Map<string, Map<Reporter, SessionReport>>();

  constructor(readonly watch: Watch) {}

  get sessions(): string[] {
    return [...this.#reports.keys()];
  }

  /** The report of each process that has the session open. The one that changed last comes last. */
  reportsOf(session: string): [Reporter, SessionReport][] {
    return [...this.#reports.get(session) ?? []].sort(([, a], [, b]) => a.since.localeCompare(b.since));
  }

  latest(session: string): SessionReport | undefined {
    return this.reportsOf(session).at(-1)?.[1];
  }

  isBlocked(session: string): boolean {
    return this.reportsOf(session).some(([, { dialogs }]) => dialogs.length);
  }

  describe(reporter: Reporter, report: SessionReport): void {
    this.#reports.getOrInsert(report.session, new Map()).set(reporter, report);
    this.#changed(report.session);
  }

  remove(reporter: Reporter, session: string): void {
    const reports = this.#reports.get(session);
    if (!reports?.delete(reporter)) return;
    if (!reports.size) {
      this.#reports.delete(session);
      this.#settledTurns.delete(session);
    }
    this.#changed(session);
  }

  /** The session's finished turn no longer waits on the person. */
  settleTurn(session: string): void {
    const report = this.latest(session);
    if (report?.state !== "idle") return;
    this.#settledTurns.set(session, report.since);
    this.#changed(session);
  }

  isSettled({ session, since, typedAt }: SessionReport): boolean {
    return this.#settledTurns.get(session) === since || (typedAt ?? "") > since;
  }

  #changed(session: string): void {
    this.version++;
    this.watch.changed([LIVE_SESSIONS, session]);
  }
}
