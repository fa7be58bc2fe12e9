// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** Raw TCP, for requests that fetch would refuse or correct, and an event stream reader. */
const encoder = new TextEncoder();

export async function rawRequest(port, { method = "GET", path, headers = {}, body = "" }) {
  const connection = await Deno.connect({ hostname: "127.0.0.1", port });
  const all = {
    host: `127.0.0.1:${port}`,
    connection: "close",
    "content-length": encoder.encode(body).length,
    ...headers,
  };
  const lines = Object.entries(all).filter(([, value]) => value !== undefined).map(([name, value]) =>
    `${name}: ${value}`
  );
  const writer = connection.writable.getWriter();
  await writer.write(encoder.encode([`${method} ${path} HTTP/1.1`, ...lines, "", body].join("\r\n")));
  let text = "";
  for await (const chunk of connection.readable.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (/\r\n\r\n.*\}\s*$/s.test(text)) break;
  }
  return { status: Number(text.split(" ")[1]), code: /"code":"(\w+)"/.exec(text)?.[1], text };
}

/** A loopback listener that hands each connection to `handle`. */
export function listener(box, handle, port = 0) {
  const server = Deno.listen({ hostname: "127.0.0.1", port });
  let open = true;
  const close = () => open && (open = false, server.close());
  box.defer(close);
  void (async () => {
    for await (const connection of server) handle(connection);
  })();
  return { port: server.addr.port, close };
}

/** For a program that has to be told its port. Nothing accepts here, since that would keep the port for a moment after the close. */
export function freePort() {
  using probe = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return probe.addr.port;
}

/** A loopback HTTP server. */
export function httpServer(box, handle, port = 0) {
  const stop = new AbortController();
  const server = Deno.serve({ hostname: "127.0.0.1", port, signal: stop.signal, onListen() {} }, handle);
  const close = () => (stop.abort(), server.finished);
  box.defer(close);
  return { port: server.addr.port, url: `http://127.0.0.1:${server.addr.port}`, close };
}

/** The events of a stream, collected as they come. */
export async function followEvents(box, { query = "", headers } = {}) {
  const stop = new AbortController();
  box.defer(() => stop.abort());
  const response = await fetch(`${box.registry.url}/api/inbox/events${query}`, {
    headers: { authorization: `Bearer ${box.key}`, ...headers },
    signal: stop.signal,
  });
  const stream = {
    events: [],
    closed: false,
    get ids() {
      return this.events.filter(({ event }) => event === "record").map(({ id }) => Number(id));
    },
  };
  void (async () => {
    let rest = "";
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const blocks = (rest + text).split("\n\n");
      rest = blocks.pop();
      for (const block of blocks) {
        stream.events.push(
          Object.fromEntries([...block.matchAll(/^(\w+): (.*)$/gm)].map((match) => match.slice(1))),
        );
      }
    }
  })().catch(() => {}).finally(() => stream.closed = true);
  return stream;
}
