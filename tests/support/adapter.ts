// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** A scripted adapter on a real `inbox link`. */
import assert from "node:assert/strict";
import { VERSION } from "../../core/version.ts";
import { QUEUE } from "./questions.ts";
import { until } from "./waiting.ts";

export async function adapter(
  box,
  session = "s/1",
  { command = box.command, env, cwd, name = "pi", version = VERSION } = {},
) {
  const shim = box.exec([...command, "link"], { env, cwd });
  const send = (message) => shim.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const answered = new Set();
  const initialize = {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name, version },
  };
  await send({ id: 0, method: "initialize", params: initialize });
  async function call(name, input, threadId = session) {
    const id = crypto.randomUUID();
    await send({
      id,
      method: "tools/call",
      params: { name, arguments: input, _meta: { threadId, lasting: true } },
    });
    return (await until(() => shim.messages.find((each) => each.id === id))).result.structuredContent;
  }
  return {
    shim,
    tell: (event) => send({ method: "session/event", params: { session, event } }),
    notify: (method, params) => send({ method, params: { session, ...params } }),
    /** The person types into the session's terminal. */
    type: (typed = "Go on") =>
      send({ method: "turn/start", params: { session, id: crypto.randomUUID(), typed } }),
    call,
    ask: (subject) => call("send_message", { body: QUEUE, subject }),
    /** The shim's requests so far. */
    requests: () => shim.messages.filter((each) => each.method),
    /** Waits for the shim's next request, and answers it unless `value` is left out. */
    async next(method, value) {
      const request = await until(() => shim.messages.find((each) => each.method && !answered.has(each.id)));
      answered.add(request.id);
      assert.equal(request.method, method);
      if (value !== undefined) await send({ id: request.id, result: { value } });
      return request.params;
    },
  };
}
