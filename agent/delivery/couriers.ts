/** The couriers of one shim, steered by its tool calls and its adapter's events. */
import type { Bridge } from "../connection.ts";
import { textOf } from "../../core/input.ts";
import type { Incoming, Peer } from "../stdio.ts";
import { Courier } from "./courier.ts";
import { PUT_OUTCOMES, type SessionEvent, type WakeHost } from "./protocol.ts";

/** How long a host may take to search its transcript, in milliseconds. */
const FIND_TIMEOUT = 10_000;

/** The host on the other end of stdio. */
export function adapterHost(peer: Peer): WakeHost {
  return {
    async put(wake) {
      const result = await peer.request("wake/put", wake);
      return PUT_OUTCOMES.find((outcome) => outcome === result?.value);
    },
    async find(wake) {
      const result = await peer.request("wake/find", wake, FIND_TIMEOUT);
      return typeof result?.value === "boolean" ? result.value : undefined;
    },
  };
}

export class Couriers implements Disposable {
  readonly #couriers = new Map<string, Courier>();
  /** Also of sessions that have not joined yet, since a turn starts before its first tool call. */
  readonly #busy = new Set<string>();

  constructor(readonly bridge: Bridge, readonly hostName: string, readonly host: WakeHost) {}

  called(session: string): Disposable {
    return this.#join(session).call();
  }

  notified({ method, params }: Incoming): void {
    const session = textOf(params.session);
    if (method !== "session/event" || !session) return;
    const courier = this.#couriers.get(session);
    const event = params.event as SessionEvent;
    if (event === "start") return this.#join(session).touch();
    if (event === "input") return this.#join(session).input();
    if (event === "busy") this.#busy.add(session);
    else this.#busy.delete(session);
    if (event === "end") {
      this.#couriers.delete(session);
      courier?.[Symbol.dispose]();
    } else if (courier) courier.busy = event === "busy";
  }

  [Symbol.dispose](): void {
    for (const courier of this.#couriers.values()) courier[Symbol.dispose]();
  }

  #join(session: string): Courier {
    return this.#couriers.getOrInsertComputed(session, () => {
      const courier = new Courier(this.bridge, this.hostName, session, this.host);
      courier.busy = this.#busy.has(session);
      return courier;
    });
  }
}
