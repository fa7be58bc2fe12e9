/** A far end that answers each request with whatever the HTTP server at its argument says, and tells that server all it hears. */
import { frameOf, framesOf, PART, PIPE_PROTOCOL } from "../../core/machines/frames.ts";
import { writeStdout } from "../../system/stdout.ts";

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

async function answerTo({ step, id, path, bytes }) {
  if (step === "hello") return { protocol: PIPE_PROTOCOL, version: "1", serverSession: "false" };
  if (step === "more") return nextPart(calls.get(id), id);
  const body = bytes === undefined ? undefined : Buffer.from(bytes, "base64");
  const response = await fetch(`${url}/${path}`, { method: body ? "POST" : "GET", body, redirect: "manual" });
  return nextPart({ response, reader: response.body?.getReader(), rest: Buffer.alloc(0) }, id);
}

for await (const step of framesOf(Deno.stdin.readable)) {
  await (await fetch(`${url}/heard`, { method: "POST", body: JSON.stringify(step) })).text();
  if (step.step !== "drop") {
    void answerTo(step).then((answer) => writeStdout(frameOf({ id: step.id, ...answer })));
  }
}
Deno.exit();
