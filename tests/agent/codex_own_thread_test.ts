/** How Codex's shim finds its thread, with a stand-in for the daemon. */
import assert from "node:assert/strict";
import { ownThread } from "../../hosts/codex/own_thread.ts";

Deno.test("a shim finds its Codex thread though its own first answer came too late", async () => {
  let reads = 0;
  const answers = {
    "thread/loaded/list": () => ({ data: ["first", "second"] }),
    "thread/read": ({ threadId }) => ({ thread: { id: threadId } }),
    "mcpServer/resource/read"({ threadId }) {
      if (threadId === "second" && !reads++) throw new Error("no answer came in time");
      return { contents: [{ text: threadId === "second" ? `${Deno.pid}` : "1" }] };
    },
  };
  const daemon = { request: (method, params) => Promise.try(answers[method], params) };
  assert.deepEqual(await ownThread(daemon), { id: "second" });
});
