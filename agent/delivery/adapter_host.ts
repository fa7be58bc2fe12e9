import { fieldsOf, textOf } from "../../core/input.ts";
import { type Peer, Refused } from "../../core/rpc/peer.ts";
import { type AdapterMethods, type ControlledHost, type PutOutcome, STATE_AFTER } from "./protocol.ts";

/** How long a host may take to search its transcript, and to say what became of an answer or a request, in milliseconds. */
const FIND_TIMEOUT = 10_000;
const ANSWER_TIMEOUT = 6_000;

/** The host whose adapter is on the other end of stdio. */
export function adapterHost(peer: Peer): ControlledHost {
  const ask = async (method: keyof AdapterMethods, params: object, timeout?: number): Promise<unknown> =>
    fieldsOf(await peer.request(method, params, { timeout })).value;
  const control = (method: keyof AdapterMethods, params: object): Promise<unknown> =>
    ask(method, params, ANSWER_TIMEOUT).catch((error) => {
      throw error instanceof Refused
        ? error
        : new Error("It did not answer, so this is not confirmed. Look at its terminal.");
    });
  return {
    async put(wake) {
      const value = await ask("wake/put", wake);
      return Object.hasOwn(STATE_AFTER, `${value}`) ? value as PutOutcome : undefined;
    },
    async answer(key, answer, expires) {
      const value = await ask("dialog/answer", { key, answer, expires }, ANSWER_TIMEOUT);
      return value === "taken" || value === "gone" ? value : "unconfirmed";
    },
    interrupt: async (session, turn) => await control("turn/interrupt", { session, turn }) === true,
    commands: async (session) =>
      [await control("commands/list", { session })].flat().map(fieldsOf)
        .map(({ name, description }) => ({ name: textOf(name) ?? "", description: textOf(description) })),
    async runCommand(session, name, args) {
      const expires = Date.now() + ANSWER_TIMEOUT;
      await control("commands/run", { session, name, arguments: args, expires });
    },
    async find(wake) {
      const value = await ask("wake/find", wake, FIND_TIMEOUT);
      return typeof value === "boolean" ? value : undefined;
    },
  };
}
