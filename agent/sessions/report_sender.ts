/**
 * Tells the server how a shim's sessions stand. One report is on its way at a time, and the next is made only when that has been
 * answered. So however long the server is paused or away, nothing piles up here, and it then hears the latest state.
 */
import { messageOf } from "../../core/errors.ts";
import { CutOff } from "../../core/rpc/peer.ts";
import type { SessionReport } from "../../core/sessions/report.ts";
import type { Connection } from "../connection.ts";

export class ReportSender {
  /** Each session, with the JSON of the last report of it that went on this connection. */
  readonly #sent = new Map<string, string | undefined>();
  /** The sessions that may have changed since then. */
  readonly #unchecked = new Set<string>();
  #isSending = false;

  constructor(readonly connection: Connection, readonly reportOf: (session: string) => SessionReport) {
    connection.onOpen = () => {
      for (const session of this.#sent.keys()) this.#sent.set(session, undefined);
      this.checkAll();
    };
  }

  /** Sends the session's report, if that has changed. */
  check(session: string): void {
    this.#sent.getOrInsert(session, undefined);
    this.#unchecked.add(session);
    if (!this.#isSending) void this.#sendAll();
  }

  checkAll(): void {
    for (const session of this.#sent.keys()) this.check(session);
  }

  forget(session: string): void {
    this.#sent.delete(session);
    this.#unchecked.delete(session);
  }

  async #sendAll(): Promise<void> {
    this.#isSending = true;
    // The loop also takes the sessions that are added while it waits.
    for (const session of this.#unchecked) {
      this.#unchecked.delete(session);
      await this.#send(session).catch((error) => {
        // A new connection gets every report anyway.
        if (error instanceof CutOff) return;
        if (this.#sent.has(session)) this.#sent.set(session, undefined);
        this.connection.log(`failed to describe a session: ${messageOf(error)}`);
      });
    }
    this.#isSending = false;
  }

  async #send(session: string): Promise<void> {
    const report = this.reportOf(session);
    const json = JSON.stringify(report);
    if (json === this.#sent.get(session)) return;
    this.#sent.set(session, json);
    if (report.dialogs.length) this.connection.revive();
    await this.connection.request("describe", { report, clock: performance.now() });
  }
}
