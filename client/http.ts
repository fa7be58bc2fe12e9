import { InboxError } from "../core/errors.ts";

let client: Deno.HttpClient | undefined;

/** Deno would send a loopback call to HTTP_PROXY, token and all. A client reads NO_PROXY when it is made. */
function directClient(): Deno.HttpClient {
  if (client) return client;
  const before = Deno.env.get("NO_PROXY");
  Deno.env.set("NO_PROXY", "127.0.0.1");
  client = Deno.createHttpClient({});
  if (before === undefined) Deno.env.delete("NO_PROXY");
  else Deno.env.set("NO_PROXY", before);
  return client;
}

export interface Call {
  /** Sent as a bearer token. */
  secret?: string;
  /** Sent with POST. */
  json?: unknown;
  stream?: ReadableStream<Uint8Array>;
  bytes?: Uint8Array<ArrayBuffer>;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** A loopback request, whatever its answer. */
export function send(
  url: string,
  { secret, json, stream, bytes, headers, signal }: Call = {},
): Promise<Response> {
  const body = stream ?? bytes ?? JSON.stringify(json);
  const init: RequestInit & { client: Deno.HttpClient } = {
    client: directClient(),
    method: body === undefined ? "GET" : "POST",
    headers: {
      "content-type": "application/json",
      ...headers,
      ...(secret && { authorization: `Bearer ${secret}` }),
    },
    body,
    redirect: "error",
    signal,
  };
  return fetch(url, init);
}

/** A refusal is thrown as an InboxError; any other error means it was cut off. */
export async function request(url: string, call?: Call): Promise<Response> {
  const response = await send(url, call);
  if (response.ok) return response;
  throw InboxError.fromBody(await response.json());
}

export async function requestJson<T>(url: string, call?: Call): Promise<T> {
  return (await request(url, call)).json();
}
