/** JSON-RPC on stdin and stdout, one message a line. */
import type { RpcOutcome } from "./agent_client.ts";
import { fieldsOf, isObject } from "../core/input.ts";
import { LIMITS, mebibytes } from "../core/limits.ts";
import { Watch } from "../core/watch.ts";

export type RequestId = string | number;

export const RPC_ERRORS = { parse: -32700, request: -32600, method: -32601, internal: -32603 } as const;

export interface Incoming {
  /** Left out in a notification. */
  id?: RequestId;
  method: string;
  params: Record<string, unknown>;
}

/** The lines of a stream. A line over the limit is `null`, at once, and the rest of it is dropped. */
async function* linesOf(stream: ReadableStream<Uint8Array<ArrayBuffer>>): AsyncGenerator<string | null> {
  const decoder = new TextDecoder();
  let line: string | null = "";
  for await (const chunk of stream) {
    const pieces = decoder.decode(chunk, { stream: true }).split("\n");
    for (const [i, piece] of pieces.entries()) {
      if (line !== null) line += piece;
      if (line !== null && line.length > LIMITS.requestBytes) yield line = null;
      if (i === pieces.length - 1) break;
      if (line?.trim()) yield line;
      line = "";
    }
  }
  if (line?.trim()) yield line;
}

export class Peer {
  readonly #out = Deno.stdout.writable.getWriter();
  readonly #watch = new Watch();
  /** Our open requests, each with its response once that has come. */
  readonly #asked = new Map<unknown, Record<string, unknown> | null>();
  #lastId = 0;

  /** Resolves once the message is written, with false when nobody reads any more. */
  #write(message: object): Promise<boolean> {
    const bytes = new TextEncoder().encode(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    return this.#out.write(bytes).then(() => true, () => false);
  }

  respond(id: RequestId | null, outcome: RpcOutcome<unknown>): Promise<boolean> {
    return this.#write({ ...outcome, id });
  }

  /** The other side's result, or undefined when it refuses or the time is up. */
  async request(
    method: string,
    params: object,
    timeout?: number,
  ): Promise<Record<string, unknown> | undefined> {
    const id = `inbox-${++this.#lastId}`;
    this.#asked.set(id, null);
    void this.#write({ id, method, params });
    const response = await this.#watch.until(() => this.#asked.get(id), { timeout });
    this.#asked.delete(id);
    return isObject(response?.result) ? response.result : undefined;
  }

  /** Requests and notifications, until the end of input. Bad lines are answered here. */
  async *incoming(): AsyncGenerator<Incoming> {
    for await (const line of linesOf(Deno.stdin.readable)) {
      const message = this.#read(line);
      if (message) yield message;
    }
  }

  #read(line: string | null): Incoming | undefined {
    const refuse = (code: number, message: string): undefined =>
      void this.respond(null, { error: { code, message } });
    if (line === null) {
      return refuse(
        RPC_ERRORS.request,
        `too_large: A line is over the limit of ${mebibytes(LIMITS.requestBytes)}.`,
      );
    }
    let message: Record<string, unknown>;
    try {
      message = fieldsOf(JSON.parse(line));
    } catch {
      return refuse(RPC_ERRORS.parse, "Parse error: the line is not JSON.");
    }
    const { id, method, params } = message;
    if (
      typeof method === "string" && (id === undefined || typeof id === "string" || typeof id === "number")
    ) {
      return { id, method, params: fieldsOf(params) };
    }
    if (!("result" in message || "error" in message)) {
      return refuse(RPC_ERRORS.request, "Invalid request: send one JSON-RPC object a line.");
    }
    if (this.#asked.has(id)) this.#asked.set(id, message);
    this.#watch.changed();
  }
}
