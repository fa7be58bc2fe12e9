/** The near end of a pipe, with the test itself as the far end. */
import assert from "node:assert/strict";
import FakeTimers from "@sinonjs/fake-timers";
import { NearEnd } from "../../core/machines/near_end.ts";
import { CutOff } from "../../core/rpc/peer.ts";

const never = new Promise(() => {});
const frame = (message) => `inbox-pipe ${JSON.stringify(message)}\n`;
const lastPart = (id) => frame({ id, result: { status: 200, bytes: "", more: false } });

function linked() {
  const { readable, writable } = new TransformStream();
  const writer = writable.getWriter();
  const link = {
    isClosed: false,
    say: (text) => writer.write(Buffer.from(text)),
    near: new NearEnd({
      readable,
      writable: new WritableStream(),
      ended: never,
      close: () => link.isClosed = true,
    }),
  };
  return link;
}

Deno.test("a link that is busy with other answers does not count as silent", async () => {
  const clock = FakeTimers.install({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  using _clock = { [Symbol.dispose]: () => clock.uninstall() };
  const link = linked();
  const download = link.near.call("blobs/x").next();
  void link.near.within(15_000, never);
  clock.tick(10_000);
  await link.say(lastPart(1));
  await download;
  clock.tick(14_000);
  assert.equal(link.isClosed, false);
  clock.tick(2_000);
  assert.equal(link.isClosed, true);
});

Deno.test("a frame that is still coming does not count as silence, and a login script's chatter does", async () => {
  const clock = FakeTimers.install({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  using _clock = { [Symbol.dispose]: () => clock.uninstall() };
  for (const [start, isClosed] of [['inbox-pipe {"id":1,"result":{"bytes":"', false], ["Loading", true]]) {
    const link = linked();
    void link.near.within(15_000, never);
    for (const text of [start, "AAAA", "AAAA"]) {
      void link.say(text).catch(() => {});
      await clock.tickAsync(10_000);
    }
    assert.equal(link.isClosed, isClosed, start);
  }
});

Deno.test("a far end that does anything but answer is cut off", async () => {
  for (
    const [text, reason] of [
      [lastPart(2), /nobody asked/],
      [frame({ id: 1, method: "ask" }), /no Inbox/],
      [frame({ id: 1 }), /garbled/],
      ["inbox-pipe {\n", /garbled/],
      ["inbox-pipe \n".repeat(100_000), /without end/],
      [`inbox-pipe {${" ".repeat(2 ** 20)}`, /without end/],
      [frame({ id: 1, error: { message: `\x1b[2J${"x".repeat(9_000)}` } }), /^\ufffd\[2Jx{1,300}…$/],
    ]
  ) {
    const link = linked();
    void link.say(text);
    const error = await link.near.call("health").next().catch((error) => error);
    assert.match(error.message, reason);
    assert.ok(error instanceof CutOff && link.isClosed);
  }
});

Deno.test("the answer to a step that was given up leaves the link open", async () => {
  const link = linked();
  await assert.rejects(link.near.call("events", { signal: AbortSignal.timeout(1) }).next(), /TimeoutError/);
  const next = link.near.call("health").next();
  await link.say(lastPart(1) + lastPart(2));
  assert.equal((await next).value.status, 200);
});
