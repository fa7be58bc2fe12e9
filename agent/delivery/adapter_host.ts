import { fieldsOf } from "../../core/input.ts";
import type { Peer } from "../../core/rpc/peer.ts";
import { type AdapterMethods, type PutOutcome, STATE_AFTER, type WakeHost } from "./protocol.ts";

/** How long a host may take to search its transcript, and to say what became of an answer, in milliseconds. */
const FIND_TIMEOUT = 10_000;
const ANSWER_TIMEOUT = 6_000;

/** The host whose adapter is on the other end of stdio. */
export function adapterHost(peer: Peer): WakeHost {
  const ask = async (method: keyof AdapterMethods, params: object, timeout?: number): Promise<unknown> =>
    fieldsOf(await peer.request(method, params, { timeout })).value;
  return {
    async put(wake) {
      const value = await ask("wake/put", wake);
      return Object.hasOwn(STATE_AFTER, `${value}`) ? value as PutOutcome : undefined;
    },
    async answer(key, answer, expires) {
      const value = await ask("dialog/answer", { key, answer, expires }, ANSWER_TIMEOUT);
      return value === "taken" || value === "gone" ? value : "unconfirmed";
    },
    async find(wake) {
      const value = await ask("wake/find", wake, FIND_TIMEOUT);
      return typeof value === "boolean" ? value : undefined;
    },
  };
}
