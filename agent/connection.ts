/** The shim's one connection to the server. It outlasts the server's restarts, and tells each new one what it missed. */
import type { ConnectedShim, Due, Membership, Report, ServerMethods, TurnNews } from "../core/connection.ts";
import { messageOf } from "../core/errors.ts";
import type { Channel } from "../core/rpc/channel.ts";
import { CutOff, type Handlers, Peer, type RequestOptions, serving } from "../core/rpc/peer.ts";
import type { ShimMethods } from "../core/sessions/report.ts";
import { Watch } from "../core/watch.ts";
import { TurnQueue } from "./sessions/turn_queue.ts";

/** The pauses between tries while the Inbox is away, in milliseconds. */
const RETRY = { first: 25, longest: 1_000 };
/** How long an exit waits for reports and turns that are on their way. */
const CLOSE_TIMEOUT = 1_500;
/** How many lines for inbox.log are kept while the Inbox is away. */
const MOST_LOG_LINES = 20;

export interface Dialer {
  /** Undefined when no Inbox answers. */
  dial(): Promise<Channel | undefined>;
  dialOrStart(): Promise<Channel>;
  /** The pid of the last Inbox, unless the person has stopped or removed it. */
  unstoppedPid?(): number | undefined;
}

export class Connection {
  /** Told what is due to a session, for each session that is joined with `wakes`. */
  onDue?: (due: Due) => void;
  /** Told of each new connection, once the sessions have been joined on it. */
  onOpen?: () => void;
  /** Set before the first connection by a process that describes sessions. No other is asked any of this. */
  served?: Handlers<ShimMethods>;
  readonly #watch = new Watch();
  readonly #members = new Map<string, Membership>();
  /** The reports that no server has saved yet, in order. `accept` is called once a server has received the report. */
  readonly #reports = new Map<Report, { accept(): void; accepted: boolean }>();
  readonly #turns = new TurnQueue({
    send: (news) => this.request("turn", news),
    log: (text) => this.log(text),
    onStored: () => this.#watch.changed(),
  });
  #logLines: string[] = [];
  #open?: { channel: Channel; peer: Peer<ServerMethods> };
  #starting?: Promise<void>;
  #revivedPid?: number;
  #redialing = false;
  #ended = false;

  constructor(readonly dialer: Dialer) {}

  /** Resolves once it is open, starting the Inbox if need be. A launch and a tool call do that. */
  async open(): Promise<void> {
    if (this.#open) return;
    await (this.#starting ??= this.dialer.dialOrStart().then((channel) => this.#attach(channel))
      .finally(() => this.#starting = undefined));
  }

  /** A session has news for the person, which a crashed Inbox would tell nobody. Each crash is tried once. */
  revive(): void {
    const pid = this.#open ? undefined : this.dialer.unstoppedPid?.();
    if (!pid || pid === this.#revivedPid) return;
    this.#revivedPid = pid;
    this.open().catch((error) => this.log(`failed to start the Inbox again: ${messageOf(error)}`));
  }

  /** Throws CutOff when the connection is not open, or ends first. */
  request<Method extends keyof ServerMethods>(
    method: Method,
    params: ServerMethods[Method][0],
    options?: RequestOptions<ServerMethods[Method][1]>,
  ): Promise<ServerMethods[Method][1]> {
    return this.#open?.peer.request(method, params, options) ??
      Promise.reject(new CutOff("The Inbox is not connected."));
  }

  notify<Method extends keyof ServerMethods>(method: Method, params: ServerMethods[Method][0]): void {
    this.#open?.peer.notify(method, params);
  }

  /** Says that this process has the session open, now and after every restart. */
  join(session: string, membership: Membership): void {
    if (JSON.stringify(this.#members.get(session)) === JSON.stringify(membership)) return;
    this.#members.set(session, membership);
    this.notify("join", { session, ...membership });
    void this.#redial();
  }

  /** A session that already has a courier here keeps it. */
  joinWithoutWakes(session: string): void {
    if (!this.#members.has(session)) this.join(session, { wakes: false });
  }

  leave(session: string): void {
    if (this.#members.delete(session)) this.notify("leave", { session });
  }

  /** Resolves once a server has heard of it, however long the Inbox is away. Reports keep their order. */
  report(report: Report): Promise<void> {
    return new Promise((accept) => {
      this.#reports.set(report, { accept, accepted: false });
      void this.#sendReport(report);
      void this.#redial();
    });
  }

  /** Has it stored in its session's conversation, now or when the Inbox is back. Nobody waits for that. */
  store(news: TurnNews): void {
    this.#turns.add(news);
    this.revive();
    void this.#redial();
  }

  /** For inbox.log, and for the host's own log of this process. Never pass anybody's text. */
  log(text: string): void {
    console.error(`inbox: ${text}`);
    if (this.#open) this.notify("log", { text });
    else this.#logLines = [...this.#logLines, text].slice(-MOST_LOG_LINES);
  }

  /** Gives reports and turns a moment to arrive, and then leaves every session. */
  async close(): Promise<void> {
    const deadline = { signal: AbortSignal.timeout(CLOSE_TIMEOUT) };
    await this.#watch.until(
      () => !this.#turns.size && this.#reports.values().every(({ accepted }) => accepted),
      deadline,
    );
    for (const session of [...this.#members.keys()]) this.leave(session);
    this.#ended = true;
    this.#open?.channel.close();
    await this.#watch.until(() => !this.#open, deadline);
  }

  async #sendReport(report: Report): Promise<void> {
    const entry = this.#reports.get(report)!;
    try {
      if ((await this.request("report", report)).saved) this.#reports.delete(report);
    } catch (error) {
      if (error instanceof CutOff) return;
      // The report is kept, and sent again on the next connection.
      this.log(`failed to report a delivery: ${messageOf(error)}`);
    }
    entry.accepted = true;
    entry.accept();
    this.#watch.changed();
  }

  #attach(channel: Channel): void {
    if (this.#open || this.#ended) return channel.close();
    const peer = new Peer<ServerMethods>(channel.send, {
      incoming: serving<ConnectedShim>({
        ...this.served!,
        due: (due) => this.onDue?.(due),
      }, (error, method) => this.log(`failed at the Inbox's ${method}: ${messageOf(error)}`)),
      closed: () => {
        this.#open = undefined;
        this.#turns.disconnected();
        channel.close();
        this.#watch.changed();
        void this.#redial();
      },
    });
    channel.listen(peer);
    this.#open = { channel, peer };
    // First, so that the server offers nothing that this process has already delivered.
    for (const report of this.#reports.keys()) void this.#sendReport(report);
    for (const [session, membership] of this.#members) this.notify("join", { session, ...membership });
    this.onOpen?.();
    this.#turns.connected();
    for (const text of this.#logLines.splice(0)) this.notify("log", { text });
    this.#watch.changed();
  }

  /** Keeps trying for as long as there is something to tell the server. It never starts one. */
  async #redial(): Promise<void> {
    const isNeeded = (): boolean =>
      !this.#open && !this.#ended && this.#members.size + this.#reports.size + this.#turns.size > 0;
    if (this.#redialing) return;
    this.#redialing = true;
    for (let delay = RETRY.first, failing = false; isNeeded(); delay = Math.min(delay * 2, RETRY.longest)) {
      const channel = await this.dialer.dial().catch((error) => {
        if (!failing) this.log(`failed to look for the Inbox: ${messageOf(error)}`);
        failing = true;
      });
      if (channel) this.#attach(channel);
      else await this.#watch.until(() => !isNeeded(), { timeout: delay });
    }
    this.#redialing = false;
  }
}
