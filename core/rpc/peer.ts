/**
 * One end of JSON-RPC. It is not a library's, because a delivery has to know that its result was written. Adapters run
 * it inside their hosts, so it touches a timer or an AbortController only for a caller that asks for one.
 */
import { hasCode, messageOf } from "../errors.ts";
import { fieldsOf, textOf } from "../input.ts";
import { mebibytes, tooLarge } from "../limits.ts";
import type { Channel, LineHandlers } from "./channel.ts";
import {
  batchOf,
  CANCELLED,
  readEdges,
  type RequestId,
  type Responder,
  rpcError,
  type RpcOutcome,
} from "./messages.ts";

/** The channel ended before the answer came. The message says why. */
export class CutOff extends Error {}

/** The other side answered with an error. */
export class Refused extends Error {
  constructor(message: string, readonly code: unknown) {
    super(message);
  }
}

/** Methods by name, each with its params and its result. */
export type Methods<Table> = { [Method in keyof Table]: [params: unknown, result: unknown] };
export type AnyMethods = Record<string, [object, unknown]>;

export interface Incoming {
  /** Left out in a notification. */
  id?: RequestId;
  method: string;
  params: Record<string, unknown>;
  /** Aborts when the request is cancelled or the channel ends. Read it before the first `await`. */
  readonly signal: AbortSignal;
  /** Answers a request, and says whether that was written. Call it once, and with nothing to send no answer. */
  respond(outcome?: RpcOutcome<unknown>): Promise<boolean>;
}

export type Handlers<Table extends Methods<Table>> = {
  [Method in keyof Table]: (
    params: Table[Method][0],
    call: Incoming,
  ) => Table[Method][1] | Promise<Table[Method][1]>;
};

export interface PeerOptions {
  /** Takes each request and notification, in order. `serving` makes one from a table of methods. */
  incoming(message: Incoming): void;
  /** Told of a line that is no message. Without this, the other side is answered with an error. */
  garbled?(): void;
  /** Told of an answer that no request awaits. */
  stray?(): void;
  closed?(): void;
}

export interface RequestOptions<Result> {
  /** When it aborts, the other side is told, and the request fails with its reason. */
  signal?: AbortSignal;
  /** In milliseconds. The other side is not told when it passes. */
  timeout?: number;
  /** Takes a result that comes after the request was given up. Give it only if the other side always answers. */
  late?(result: Result): void;
}

/** Answers with what a method's handler returns. A handler that throws costs that one message, and `failed` is told. */
export function serving<Table extends Methods<Table>>(
  handlers: Handlers<Table>,
  failed: (error: unknown, method: string) => void,
): (message: Incoming) => Promise<void> {
  return async (message) => {
    const { id, method, params, respond } = message;
    let outcome: RpcOutcome<unknown> = rpcError("method", "Method not found");
    try {
      if (Object.hasOwn(handlers, method)) {
        outcome = { result: await handlers[method as keyof Table](params, message) ?? null };
      }
    } catch (error) {
      failed(error, method);
      outcome = rpcError(hasCode(error, "validation_error") ? "params" : "internal", messageOf(error));
    }
    if (id !== undefined) void respond(outcome);
  };
}

/** `Remote` has the methods of the other side. Give a peer to its channel's `listen`. */
export class Peer<Remote extends Methods<Remote> = AnyMethods> implements LineHandlers {
  /** Only some versions of MCP have batches. */
  takesBatches = false;
  readonly #asked = new Map<unknown, { resolve(result: unknown): void; reject(error: unknown): void }>();
  /** The other side's open requests whose `signal` has been read. */
  readonly #served = new Map<unknown, AbortController>();
  #lastId = 0;
  #endedFor?: string;

  constructor(readonly send: Channel["send"], readonly options: PeerOptions) {}

  /** Fails with Refused, with CutOff, with the signal's reason, or with a plain error when the time is up. */
  request<Method extends keyof Remote & string>(
    method: Method,
    params: Remote[Method][0],
    { signal, timeout, late }: RequestOptions<Remote[Method][1]> = {},
  ): Promise<Remote[Method][1]> {
    if (this.#endedFor !== undefined) return Promise.reject(new CutOff(this.#endedFor));
    if (signal?.aborted) return Promise.reject(signal.reason);
    const id = ++this.#lastId;
    const { promise, resolve, reject } = Promise.withResolvers<Remote[Method][1]>();
    const giveUp = (reason: unknown): void => {
      if (this.#asked.delete(id) && late) this.#asked.set(id, { resolve: late, reject() {} });
      reject(reason);
    };
    const cancel = (): void => {
      // The answer may have come a moment ago, with the clean-up below still to run.
      if (this.#asked.has(id)) {
        void this.#write({ jsonrpc: "2.0", method: CANCELLED, params: { requestId: id } });
      }
      giveUp(signal?.reason);
    };
    const timer = timeout &&
      setTimeout(() => giveUp(new Error(`${method}: no answer came in time`)), timeout);
    signal?.addEventListener("abort", cancel);
    this.#asked.set(id, { resolve, reject });
    void this.#write({ jsonrpc: "2.0", id, method, params });
    return promise.finally(() => {
      if (timer) clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
    });
  }

  notify<Method extends keyof Remote & string>(method: Method, params: Remote[Method][0]): void {
    void this.#write({ jsonrpc: "2.0", method, params });
  }

  message(line: string): void {
    if (this.#endedFor !== undefined || !line.trim()) return;
    let json: unknown;
    try {
      json = JSON.parse(line);
    } catch {
      return this.#refuse(null, rpcError("parse", "Parse error: the line is not JSON."));
    }
    if (!Array.isArray(json) || !json.length) return this.#read(json, this.#write);
    if (!this.takesBatches) {
      return this.#refuse(null, rpcError("request", "Invalid request: this version of MCP has no batches."));
    }
    const send = batchOf(json.length, this.#write);
    for (const member of json) this.#read(member, send);
  }

  async tooLong(start: string, end: Promise<string>, limit: number): Promise<void> {
    const { id, isResponse } = await readEdges(start, end);
    const { code, message } = tooLarge(isResponse ? "The answer" : "The request", mebibytes(limit));
    if (isResponse) this.#settle({ id, error: { message } });
    else this.#refuse(id, rpcError("request", `${code}: ${message}`));
  }

  closed(): void {
    this.end("The connection ended.");
  }

  /** Fails our open requests and all later ones with CutOff, and aborts the other side's. */
  end(reason: string): void {
    if (this.#endedFor !== undefined) return;
    this.#endedFor = reason;
    for (const { reject } of this.#asked.values()) reject(new CutOff(reason));
    for (const call of this.#served.values()) call.abort();
    this.options.closed?.();
  }

  readonly #write: Responder = (message) =>
    message ? this.send(JSON.stringify(message)) : Promise.resolve(false);

  #refuse(id: RequestId | null, error: RpcOutcome, send: Responder = this.#write): void {
    if (this.options.garbled) this.options.garbled();
    else void send({ jsonrpc: "2.0", id, ...error });
  }

  /** `send` is called exactly once for each message, now or when a request is answered. */
  #read(json: unknown, send: Responder): void {
    const message = fieldsOf(json);
    const { id, method } = message;
    const hasId = typeof id === "string" || typeof id === "number";
    if (typeof method === "string" && (hasId || id === undefined)) {
      const [params, served] = [fieldsOf(message.params), this.#served];
      if (!hasId) void send();
      if (method === CANCELLED) served.get(params.requestId)?.abort();
      this.options.incoming({
        id,
        method,
        params,
        get signal(): AbortSignal {
          return served.getOrInsertComputed(id, () => new AbortController()).signal;
        },
        respond(outcome) {
          served.delete(id);
          return send(outcome && { jsonrpc: "2.0", id, ...outcome });
        },
      });
    } else if ("result" in message || "error" in message) {
      void send();
      this.#settle(message);
    } else {
      const error = rpcError("request", "Invalid request: a message is an object with a method.");
      this.#refuse(hasId ? id : null, error, send);
    }
  }

  #settle({ id, result, error }: Record<string, unknown>): void {
    const asked = this.#asked.get(id);
    if (!asked) return this.options.stray?.();
    this.#asked.delete(id);
    const { message, code } = fieldsOf(error);
    if (error) asked.reject(new Refused(textOf(message) ?? "It gave no reason.", code));
    else asked.resolve(result);
  }
}
