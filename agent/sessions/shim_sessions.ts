/** The sessions of one shim. What its host says of them steers their couriers, and lists them for the person. */
import { messageOf } from "../../core/errors.ts";
import type { Incoming } from "../../core/rpc/peer.ts";
import type { Connection } from "../connection.ts";
import type { Courier } from "../delivery/courier.ts";
import { Couriers } from "../delivery/couriers.ts";
import type { ControlledHost, WakeHost } from "../delivery/protocol.ts";
import type { Client } from "../host_profile.ts";
import type { Workspaces } from "../workspace.ts";
import type { Following, SessionFeed } from "./feed.ts";
import { LiveSessions } from "./live_sessions.ts";
import { personsRequests } from "./persons_requests.ts";
import type { SessionEvent } from "./protocol.ts";

interface ShimSessionsOptions {
  dir: string;
  connection: Connection;
  workspaces: Workspaces;
  client: Client;
  wakeHost?: WakeHost | ControlledHost;
  onEnd(session: string): void;
}

export class ShimSessions implements Disposable {
  readonly #live: LiveSessions;
  readonly #couriers?: Couriers;
  readonly #ended = new AbortController();
  readonly #feed: SessionFeed = {
    hear: (session, event) => this.#hear(session, event),
    about: (session, about) => this.#live.about(session, about),
    usage: (session, usage) => this.#live.usage(session, usage),
    startTurn: (session, start) => {
      if (start.typed !== undefined && !start.isRepeat) this.#couriers?.of(session).input();
      this.#live.startTurn(session, start);
    },
    endTurn: (session, end) => this.#live.endTurn(session, end),
    step: (session, step) => this.#live.step(session, step),
    open: (dialog) => this.#live.open(dialog),
    close: (key) => this.#live.close(key),
    log: (text) => this.options.connection.log(text),
    ended: this.#ended.signal,
  };
  #takeNews?: (message: Incoming) => Promise<void>;
  #following: Following = {};
  /** The id under which a client without an adapter is listed, until one of its tool calls names the real session. */
  #presumed?: string;
  #called?: string;

  constructor(readonly options: ShimSessionsOptions) {
    const { dir, connection, workspaces, client, wakeHost } = options;
    const host: WakeHost | undefined = wakeHost && {
      put: (wake) => (this.#following.host ?? wakeHost).put(wake),
      find: (wake) => (this.#following.host ?? wakeHost).find(wake),
    };
    this.#couriers = host && new Couriers({ dir, connection, host, hostId: client.host?.id ?? "agent" });
    const name = client.host?.title ?? client.name;
    const adapter = wakeHost && "answer" in wakeHost ? wakeHost : undefined;
    const controlled = (): ControlledHost | undefined => this.#following.host ?? adapter;
    this.#live = new LiveSessions({ connection, workspaces, name, host: client.host, controlled });
    connection.served = personsRequests(this.#live);
  }

  /** Whether this is a subagent's shim, whose session another process lists and wakes. */
  get isElsewhere(): boolean {
    return this.#following.elsewhere ?? false;
  }

  /** An adapter's notification. */
  async notified(message: Incoming): Promise<void> {
    this.#takeNews ??= (await import("./adapter_news.ts")).adapterNews(this.#feed);
    await this.#takeNews(message);
  }

  /** A client without an adapter says nothing of its session until it calls a tool. It is listed all the same. */
  async find(presume: () => Promise<{ session: string; cwd: string }>): Promise<void> {
    const { client, connection, wakeHost } = this.options;
    this.#following = await client.host?.follow?.(this.#feed, wakeHost).catch((error): undefined => {
      connection.log(`failed to follow the session: ${messageOf(error)}`);
    }) ?? {};
    const { host, elsewhere, lacks } = this.#following;
    if (host || elsewhere) return;
    const { session, cwd } = await presume();
    if (this.#ended.signal.aborted) return;
    if (!this.#called) this.#live.about(this.#presumed = session, { cwd, lacks });
    else if (this.#live.has(this.#called)) this.#live.about(this.#called, { lacks });
  }

  /** Undefined when this shim does not wake the session. */
  courierOf(session: string): Courier | undefined {
    return this.isElsewhere ? undefined : this.#couriers?.of(session);
  }

  /** The session has called a tool, in that folder. */
  called(session: string, cwd: string): void {
    if (this.#presumed && this.#presumed !== session) this.#hear(this.#presumed, "end");
    [this.#presumed, this.#called] = [undefined, session];
    if (this.isElsewhere || this.#live.has(session)) return;
    this.#live.about(session, { cwd, lacks: this.#following.lacks });
  }

  [Symbol.dispose](): void {
    this.#ended.abort();
    this.#live[Symbol.dispose]();
    this.#couriers?.[Symbol.dispose]();
  }

  #hear(session: string, event: SessionEvent): void {
    // A courier that ends leaves its session at once, and a quit has to be told before that.
    this.#live.hear(session, event);
    this.#couriers?.hear(session, event);
    if (event !== "end" && event !== "quit") return;
    this.options.connection.leave(session);
    this.options.onEnd(session);
  }
}
