/** JSON-RPC on stdin and stdout. It is not a library's, because a delivery has to know that its result was written. */
import { fieldsOf, isObject } from "../core/input.ts";
import { LIMITS, mebibytes } from "../core/limits.ts";
import { RPC_ERRORS, type RpcOutcome } from "../core/tools/mcp.ts";
import { Watch } from "../core/watch.ts";
import { writeStdout } from "../system/stdout.ts";
import { linesOf, type RequestId, type TooLong } from "./lines.ts";

export interface Incoming {
  /** Left out in a notification. */
  id?: RequestId;
  method: string;
  params: Record<string, unknown>;
  /** Answers a request, and says whether that was written. Call it once, and with nothing for a cancelled one. */
  respond(outcome?: RpcOutcome): Promise<boolean>;
}

type Send = (response?: object) => Promise<boolean>;

function write(message?: object): Promise<boolean> {
  return message ? writeStdout(`${JSON.stringify(message)}\n`) : Promise.resolve(false);
}

/** A batch is answered in one line, once each of its members has its response or is known to get none. */
function batchOf(size: number): Send {
  const responses: object[] = [];
  const written = Promise.withResolvers<boolean>();
  return async (response) => {
    if (response) responses.push(response);
    if (!--size) written.resolve(write(responses.length ? responses : undefined));
    return response !== undefined && await written.promise;
  };
}

function refuse(send: Send, id: RequestId | null, code: number, message: string): undefined {
  void send({ jsonrpc: "2.0", error: { code, message }, id });
}

export class Peer {
  /** Only some versions of MCP have batches. */
  takesBatches = false;
  readonly #watch = new Watch();
  /** Our open requests, each with its response once that has come. */
  readonly #asked = new Map<unknown, Record<string, unknown> | null>();
  #lastId = 0;

  /** The other side's result. It throws when that refuses, or the time is up. */
  async request(method: string, params: object, timeout?: number): Promise<Record<string, unknown>> {
    const id = `inbox-${++this.#lastId}`;
    this.#asked.set(id, null);
    void write({ jsonrpc: "2.0", id, method, params });
    const response = await this.#watch.until(() => this.#asked.get(id), { timeout });
    this.#asked.delete(id);
    if (isObject(response?.result)) return response.result;
    throw new Error(`${method}: ${response ? fieldsOf(response.error).message : "no answer came in time"}`);
  }

  /** Requests and notifications, until the end of input. Bad lines are answered here. */
  async *incoming(): AsyncGenerator<Incoming> {
    for await (const line of linesOf(Deno.stdin.readable)) yield* this.#readLine(line) ?? [];
  }

  #readLine(line: string | TooLong): Incoming[] | undefined {
    if (typeof line !== "string") {
      const message = `too_large: The request is over the limit of ${
        mebibytes(LIMITS.requestBytes)
      }. Send less.`;
      return refuse(write, line.id, RPC_ERRORS.request, message);
    }
    let json: unknown;
    try {
      json = JSON.parse(line);
    } catch {
      return refuse(write, null, RPC_ERRORS.parse, "Parse error: the line is not JSON.");
    }
    if (!Array.isArray(json) || !json.length) return [this.#read(json, write) ?? []].flat();
    if (!this.takesBatches) {
      return refuse(write, null, RPC_ERRORS.request, "Invalid request: this version of MCP has no batches.");
    }
    const send = batchOf(json.length);
    return json.flatMap((member) => this.#read(member, send) ?? []);
  }

  /** `send` is called exactly once for each message, now or when a request is answered. */
  #read(json: unknown, send: Send): Incoming | undefined {
    const message = fieldsOf(json);
    const { id, method, params } = message;
    const hasId = typeof id === "string" || typeof id === "number";
    if (typeof method === "string" && (hasId || id === undefined)) {
      if (!hasId) void send();
      return {
        id,
        method,
        params: fieldsOf(params),
        respond: (outcome) => send(outcome && { jsonrpc: "2.0", ...outcome, id }),
      };
    }
    if (!("result" in message || "error" in message)) {
      return refuse(
        send,
        hasId ? id : null,
        RPC_ERRORS.request,
        "Invalid request: a message is an object with a method.",
      );
    }
    void send();
    if (this.#asked.has(id)) this.#asked.set(id, message);
    this.#watch.changed();
  }
}
