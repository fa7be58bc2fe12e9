import type { Peer } from "../stdio.ts";
import { type PutOutcome, STATE_AFTER, type WakeHost } from "./protocol.ts";

/** How long a host may take to search its transcript, in milliseconds. */
const FIND_TIMEOUT = 10_000;

/** The host whose adapter is on the other end of stdio. */
export function adapterHost(peer: Peer): WakeHost {
  return {
    async put(wake) {
      const { value } = await peer.request("wake/put", wake);
      return Object.hasOwn(STATE_AFTER, `${value}`) ? value as PutOutcome : undefined;
    },
    async find(wake) {
      const { value } = await peer.request("wake/find", wake, FIND_TIMEOUT);
      return typeof value === "boolean" ? value : undefined;
    },
  };
}
