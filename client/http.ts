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
  signal?: AbortSignal;
}

/** A loopback request. A refusal is thrown as an InboxError; any other error means it was cut off. */
export async function request(url: string, { secret, json, stream, signal }: Call = {}): Promise<Response> {
  const init: RequestInit & { client: Deno.HttpClient } = {
    client: directClient(),
    method: json === undefined && !stream ? "GET" : "POST",
    headers: {
      "content-type": "application/json",
      ...(secret && { authorization: `Bearer ${secret}` }),
    },
    body: stream ?? JSON.stringify(json),
    redirect: "error",
    signal,
  };
  const response = await fetch(url, init);
  if (response.ok) return response;
  throw InboxError.fromBody(await response.json());
}

export async function requestJson<T>(url: string, call?: Call): Promise<T> {
  return (await request(url, call)).json();
}
