/** A scripted adapter on a real `inbox link`. */
import assert from "node:assert/strict";
import { QUEUE, until } from "./sandbox.ts";

export async function adapter(box, session = "s/1") {
  const link = box.spawn(["link"]);
  const send = (message) => link.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const answered = new Set();
  await send({ id: 0, method: "initialize", params: { clientInfo: { name: "pi", title: "Pi" } } });
  return {
    link,
    tell: (event) => send({ method: "session/event", params: { session, event } }),
    async ask(subject) {
      const params = {
        name: "send_message",
        arguments: { body: QUEUE, subject },
        _meta: { threadId: session },
      };
      await send({ id: 1, method: "tools/call", params });
      return (await until(() => link.messages.find(({ id }) => id === 1))).result.structuredContent;
    },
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
