// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** A scripted adapter on a real `inbox link`. */
import assert from "node:assert/strict";
import { QUEUE, until } from "./sandbox.ts";

export async function adapter(box, session = "s/1") {
  const link = box.spawn(["link"]);
  const send = (message) => link.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const answered = new Set();
  await send({ id: 0, method: "initialize", params: { clientInfo: { name: "pi", title: "Pi" } } });
  async function call(name, input) {
    const id = crypto.randomUUID();
    await send({
      id,
      method: "tools/call",
      params: { name, arguments: input, _meta: { threadId: session } },
    });
    return (await until(() => link.messages.find((each) => each.id === id))).result.structuredContent;
  }
  return {
    link,
    tell: (event) => send({ method: "session/event", params: { session, event } }),
    call,
    ask: (subject) => call("send_message", { body: QUEUE, subject }),
    /** Waits for the link's next request, and answers it unless `value` is left out. */
    async next(method, value) {
      const request = await until(() => link.messages.find((each) => each.method && !answered.has(each.id)));
      answered.add(request.id);
      assert.equal(request.method, method);
      if (value !== undefined) await send({ id: request.id, result: { value } });
      return request.params;
    },
  };
}
