/** Carries the Worker's calls on terminals to the supervisor, and their answers back. */
import { InboxError, messageOf } from "../../core/errors.ts";
import type { Terminals } from "../../core/sessions/terminals.ts";
import type { TerminalAnswer, TerminalCall } from "../protocol.ts";

const METHODS = ["offer", "open", "look", "release", "close"] as const satisfies (keyof Terminals)[];

/** The supervisor's end. */
export async function answerCall(
  terminals: Terminals,
  { id, method, given }: TerminalCall,
): Promise<TerminalAnswer> {
  try {
    if (!METHODS.includes(method)) throw new Error("There is no such call.");
    return { type: "terminal_answer", id, result: await terminals[method](given as never) };
  } catch (cause) {
    const error = cause instanceof InboxError ? cause : new InboxError("not_supported", messageOf(cause));
    return { type: "terminal_answer", id, error: error.toJSON() };
  }
}

/** The Worker's end. */
export class TerminalCalls {
  readonly terminals: Terminals = Object.fromEntries(
    METHODS.map((method) => [method, (given: unknown) => this.#call(method, given)]),
  ) as unknown as Terminals;
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #lastId = 0;

  constructor(readonly tell: (call: TerminalCall) => void) {}

  hear({ id, result, error }: TerminalAnswer): void {
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) waiting?.reject(InboxError.fromBody(error));
    else waiting?.resolve(result);
  }

  #call(method: keyof Terminals, given: unknown): Promise<unknown> {
    const id = ++this.#lastId;
    this.tell({ type: "terminal_call", id, method, given });
    return this.#waiting.getOrInsert(id, Promise.withResolvers()).promise;
  }
}
