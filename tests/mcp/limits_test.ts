/** Every result stays under the limit of the host that gets it. */
import assert from "node:assert/strict";
import { HOSTS } from "../../hosts/hosts.ts";
import { ask } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";

const bytes = (text) => new TextEncoder().encode(text).length;

for (const { id, limits: { result: limit } } of HOSTS.filter(({ limits }) => limits)) {
  scenario(`no result is over the limit of ${id}, and pages add up to the whole`, async (box) => {
    const agent = await box.agent({ name: id });
    async function call(name, input) {
      const { content: [{ text }], structuredContent: data } = await agent.raw(name, input);
      assert.ok(
        Math.max(bytes(text), bytes(JSON.stringify(data))) <= limit.bytes,
        `${name}: ${bytes(text)} bytes`,
      );
      assert.ok(text.split("\n").length <= (limit.lines ?? Infinity));
      assert.deepEqual([text.split("\n\n")[1], Object.keys(data)[0]], [data.next, "next"]);
      return data;
    }
    const body = Array.from({ length: 100 }, (_, i) => ask(`${i} ${"長い質問".repeat(200)}?`)).join("\n");
    const { thread_id } = await call("send_message", { body });
    for (let i = 0; i < 30; i++) {
      await agent.send(`${i} ${"subject ".repeat(60)}`, { subject: "件名".repeat(250) });
    }
    await call("read_thread", { limit: 100 });
    await call("read_thread", { thread_id });

    for (const words of [`${"x\n".repeat(25_000)}end`, `"😀\u0001`.repeat(20_000)]) {
      await box.reply(thread_id, words);
      await box.reply(thread_id, "Afterwards");
      let { reply: { body: got }, more } = await call("wait_for_reply", {});
      while (more) {
        assert.deepEqual((await box.deliveries(thread_id)).slice(-2), ["no_wake", "no_wake"]);
        const page = await call("read_thread", more);
        [got, more] = [got + page.thread.messages[0].body, page.more];
      }
      assert.equal(got, words);
      assert.equal((await call("wait_for_reply", {})).reply.body, "Afterwards");
    }
    await box.untilDeliveries(thread_id, ...Array(4).fill("delivered"));
  });
}
