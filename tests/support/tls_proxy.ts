/** A real TLS proxy on loopback, for the name phone.test. */
import assert from "node:assert/strict";
import { request } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import { read } from "./sandbox.ts";

export const PHONE_HOST = "phone.test";

export async function tlsProxy(box, { rewritesHost }) {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(box.root, name));
  const made = await box.exec([
    ..."openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1".split(" "),
    ...["-subj", `/CN=${PHONE_HOST}`, "-keyout", key, "-out", cert],
  ]).finish();
  assert.equal(made.code, 0, made.stderr);
  const streams = new Set();
  const proxy = {
    /** The port that it forwards to. */
    target: 0,
    /** Open event streams fall silent without closing, as they do while a phone sleeps. */
    freeze: () => streams.forEach((answer) => answer.unpipe()),
    streams,
  };
  const server = createServer({ key: read(key), cert: read(cert) }, (asked, response) => {
    const { method, url: path } = asked;
    const headers = { ...asked.headers, ...rewritesHost && { host: `127.0.0.1:${proxy.target}` } };
    const onward = request(
      { host: "127.0.0.1", port: proxy.target, method, path, headers, agent: false },
      (answer) => {
        answer.pipe(response.writeHead(answer.statusCode, answer.headers));
        answer.on("error", () => response.destroy());
        if (path.includes("/events")) streams.add(answer);
      },
    );
    onward.on(
      "error",
      () => response.headersSent ? response.destroy() : response.writeHead(502).end("Bad Gateway"),
    );
    response.on("close", () => onward.destroy());
    asked.pipe(onward);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  box.defer(() => (server.closeAllConnections(), server.close()));
  return Object.assign(proxy, { origin: `https://${PHONE_HOST}:${server.address().port}` });
}
