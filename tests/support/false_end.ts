/** A far end that answers each request with whatever the HTTP server at its argument says, and tells that server all it hears. */
import { PART, PIPE_PROTOCOL, pipeChannel } from "../../core/machines/frames.ts";

const [url] = Deno.args;
const calls = new Map();

async function nextPart({ response, reader, rest }, id) {
  let done = false;
  const isEvents = response.headers.get("content-type") === "text/event-stream";
  while (!done && rest.length <= (isEvents ? 0 : PART)) {
    const read = await reader?.read() ?? { done: true };
    [done, rest] = [read.done, Buffer.concat([rest, read.value ?? Buffer.alloc(0)])];
  }
  calls.set(id, { response, reader, rest: rest.subarray(PART) });
  return { status: response.status, bytes: rest.toString("base64", 0, PART), more: !done };
}

async function answerTo(method, { call: id, path, bytes }) {
  if (method === "more") return nextPart(calls.get(id), id);
  const body = bytes === undefined ? undefined : Buffer.from(bytes, "base64");
  const response = await fetch(`${url}/${path}`, { method: body ? "POST" : "GET", body, redirect: "manual" });
  return nextPart({ response, reader: response.body?.getReader(), rest: Buffer.alloc(0) }, id);
}

const channel = pipeChannel({ readable: Deno.stdin.readable, writable: Deno.stdout.writable });
const send = (message) => channel.send(JSON.stringify(message));

async function hear(line) {
  await (await fetch(`${url}/heard`, { method: "POST", body: line })).text();
  const { step, id, method, params } = JSON.parse(line);
  if (step === "hello") send({ protocol: PIPE_PROTOCOL, version: "1", serverSession: "false" });
  else if (id) void answerTo(method, params).then((result) => send({ id, result }));
}

let heard = Promise.resolve();
channel.listen({ message: (line) => heard = heard.then(() => hear(line)), closed: () => Deno.exit() });
