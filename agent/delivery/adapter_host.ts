import { ANSWER_OUTCOMES } from "../../core/sessions/report.ts";
import type { Peer } from "../stdio.ts";
import { type PutOutcome, STATE_AFTER, type WakeHost } from "./protocol.ts";

/** How long a host may take to search its transcript, and to say what became of an answer, in milliseconds. */
const FIND_TIMEOUT = 10_000;
const ANSWER_TIMEOUT = 6_000;

/** The host whose adapter is on the other end of stdio. */
export function adapterHost(peer: Peer): WakeHost {
  return {
    async put(wake) {
      const { value } = await peer.request("wake/put", wake);
      return Object.hasOwn(STATE_AFTER, `${value}`) ? value as PutOutcome : undefined;
    },
    async answer(key, answer, expires) {
      const { value } = await peer.request("dialog/answer", { key, answer, expires }, ANSWER_TIMEOUT);
      return ANSWER_OUTCOMES.find((outcome) => outcome === value) ?? "unconfirmed";
    },
    async find(wake) {
      const { value } = await peer.request("wake/find", wake, FIND_TIMEOUT);
      return typeof value === "boolean" ? value : undefined;
    },
  };
}
