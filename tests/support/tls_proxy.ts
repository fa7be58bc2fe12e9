/** A real TLS proxy on loopback, for the name phone.test. */
import assert from "node:assert/strict";
import { read } from "./files.ts";
import { join } from "node:path";

export const PHONE_HOST = "phone.test";

export async function tlsProxy(box, { rewritesHost }) {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(box.root, name));
  const made = await box.exec([
    ..."openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1".split(" "),
    ...["-subj", `/CN=${PHONE_HOST}`, "-keyout", key, "-out", cert],
  ]).finish();
  assert.equal(made.code, 0, made.stderr);
  const proxy = {
    /** The port that it forwards to. */
    target: 0,
    /** How many event streams it has carried. */
    streams: 0,
    /** That many of them have fallen silent without closing, as they do while a phone sleeps. */
    frozen: 0,
    /** While this is set, no new request gets through. */
    asleep: false,
  };
  const client = Deno.createHttpClient({ allowHost: !rewritesHost });
  async function forward(request) {
    if (proxy.asleep) throw new Error("The phone sleeps.");
    const { host, pathname, search } = new URL(request.url);
    const { method, body, signal } = request;
    const headers = { ...Object.fromEntries(request.headers), host };
    const answer = await fetch(`http://127.0.0.1:${proxy.target}${pathname}${search}`, {
      client,
      method,
      headers,
      body,
      signal,
    });
    if (!pathname.endsWith("/events")) return answer;
    const number = ++proxy.streams;
    const gate = new TransformStream({
      transform: (chunk, out) => number > proxy.frozen && out.enqueue(chunk),
    });
    return new Response(answer.body.pipeThrough(gate), answer);
  }
  const server = Deno.serve({
    hostname: "127.0.0.1",
    port: 0,
    key: read(key),
    cert: read(cert),
    onListen() {},
    onError: () => new Response("Bad Gateway", { status: 502 }),
  }, forward);
  box.defer(() => server.shutdown());
  return Object.assign(proxy, { origin: `https://${PHONE_HOST}:${server.addr.port}` });
}
