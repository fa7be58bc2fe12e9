/** The parts of JSON-RPC's messages. */

export type RequestId = string | number;

export const RPC_ERRORS = {
  parse: -32700,
  request: -32600,
  method: -32601,
  params: -32602,
  internal: -32603,
  /** These two are MCP's own. */
  headers: -32020,
  revision: -32022,
} as const;

export type RpcOutcome<Result = object> = { result: Result } | {
  error: { code: number; message: string; data?: object };
};

export function rpcError(kind: keyof typeof RPC_ERRORS, message: string, data?: object): RpcOutcome {
  return { error: { code: RPC_ERRORS[kind], message, data } };
}

/** MCP's notification that a request is no longer wanted. Every channel of Inbox's uses it. */
export const CANCELLED = "notifications/cancelled";

/** Writes the response to one message, and says whether it was written. Without one, that message gets none. */
export type Responder = (response?: object) => Promise<boolean>;

/** A batch is answered in one line, once each of its members has its response or is known to get none. */
export function batchOf(size: number, write: Responder): Responder {
  const responses: object[] = [];
  const written = Promise.withResolvers<boolean>();
  return async (response) => {
    if (response) responses.push(response);
    if (!--size) written.resolve(write(responses.length ? responses : undefined));
    return response !== undefined && await written.promise;
  };
}

const ID = String.raw`"id"\s*:\s*(-?\d+|"[^"\\\p{Cc}]*")`;
const SHORT_FIELD = String.raw`"(?:jsonrpc|method)"\s*:\s*"[^"]*"`;
const ID_AT_START = String.raw`^\s*\{\s*(?:${SHORT_FIELD}\s*,\s*)*${ID}`;
const ID_AT_END = String.raw`${ID}(?:\s*,\s*${SHORT_FIELD})*\s*\}\s*$`;

function idIn(pattern: string, text: string): RequestId | null {
  const id = new RegExp(pattern, "u").exec(text)?.[1];
  return id === undefined ? null : id.startsWith('"') ? id.slice(1, -1) : Number(id);
}

/** What the edges of a line that was too long to keep say of it. Clients write the id before or after the params. */
export async function readEdges(
  start: string,
  end: Promise<string>,
): Promise<{ id: RequestId | null; isResponse: boolean }> {
  const id = idIn(ID_AT_START, start) ?? (/^\s*\{/.test(start) ? idIn(ID_AT_END, await end) : null);
  return { id, isResponse: /^\s*\{[^{[]*"(?:result|error)"\s*:/.test(start) };
}
