import assert from "node:assert/strict";
import * as z from "zod/mini";
import { streamChannel } from "../../core/rpc/channel.ts";
import { checked } from "../../core/rpc/checked.ts";
import { CutOff, Peer, serving } from "../../core/rpc/peer.ts";

const LIMIT = 2 ** 20;

/** A peer, and its channel to another that serves these methods. */
function connected(handlers) {
  const [out, back] = [new TransformStream(), new TransformStream()];
  const near = streamChannel({ readable: back.readable, writable: out.writable }, LIMIT);
  const far = streamChannel({ readable: out.readable, writable: back.writable }, LIMIT);
  const failures = [];
  const peer = new Peer(near.send, { incoming() {} });
  near.listen(peer);
  const incoming = serving(handlers, (_, method) => failures.push(method));
  far.listen(new Peer(far.send, { incoming, closed: far.close }));
  return { peer, near, failures };
}

const untilAborted = (signal) => new Promise((resolve) => signal.addEventListener("abort", resolve));

Deno.test("a bad line, method or parameter costs only its own message", async () => {
  const { peer, near, failures } = connected(
    checked({ echo: z.object({ text: z.string() }) }, { echo: ({ text }) => text }),
  );
  for (const line of ["{", "null", "[1]", '{"id":{}}']) await near.send(line);
  peer.notify("echo", { text: null });
  await assert.rejects(peer.request("echo", { text: 1 }), { code: -32602, message: /^text: / });
  await assert.rejects(peer.request("toString", {}), { code: -32601 });
  assert.equal(await peer.request("echo", { text: "é\n" }), "é\n");
  assert.deepEqual(failures, ["echo", "echo"]);
});

Deno.test("a request or an answer over the limit fails its call, and no other", async () => {
  const { peer } = connected({ repeat: ({ times }) => "x".repeat(times) });
  await assert.rejects(peer.request("repeat", { text: "x".repeat(LIMIT) }), /The request is over .* 1 MiB/);
  await assert.rejects(peer.request("repeat", { times: LIMIT }), /The answer is over .* 1 MiB/);
  assert.equal(await peer.request("repeat", { times: 2 }), "xx");
});

Deno.test("a cancellation reaches the handler, and the result that crosses it is not lost", async () => {
  const { peer } = connected({ wait: (_, { signal }) => untilAborted(signal).then(() => "late") });
  const { promise, resolve: late } = Promise.withResolvers();
  await assert.rejects(peer.request("wait", {}, { signal: AbortSignal.timeout(1), late }), /TimeoutError/);
  assert.equal(await promise, "late");
  await assert.rejects(peer.request("wait", {}, { timeout: 1 }), /wait: no answer came in time/);
});

Deno.test("the end of a channel cuts off the calls at one end, and aborts them at the other", async () => {
  const aborted = Promise.withResolvers();
  const { peer, near } = connected({ wait: (_, { signal }) => untilAborted(signal).then(aborted.resolve) });
  const waiting = peer.request("wait", {});
  near.close();
  await assert.rejects(waiting, CutOff);
  await aborted.promise;
  await assert.rejects(peer.request("wait", {}), CutOff);
});
