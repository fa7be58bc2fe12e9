/** An answer that waits in the pipe of a paused host. */
import assert from "node:assert/strict";
import { ShimClient } from "../../hosts/shim_client.ts";
import { until } from "../support/waiting.ts";

Deno.test("an adapter drops an answer that it reads after its deadline, and its dialog stays in sight", async () => {
  const [sent, taken] = [[], []];
  let shim;
  const client = new ShimClient({
    hostId: "test",
    open: (handlers) => (shim = handlers, { send: (text) => sent.push(JSON.parse(text)) }),
  });
  client.tell("s", "start");
  client.showDialog("s", { kind: "permission" }, (answer) => (taken.push(answer), "taken"));
  async function outcomeOf(id, expires) {
    const params = { key: "1", answer: id, expires };
    shim.data(`${JSON.stringify({ jsonrpc: "2.0", id, method: "dialog/answer", params })}\n`);
    return (await until(() => sent.find((each) => each.id === id))).result.value;
  }
  assert.equal(await outcomeOf("late", Date.now() - 1), "unconfirmed");
  assert.equal(await outcomeOf("in time", Date.now() + 60_000), "taken");
  assert.deepEqual(taken, ["in time"]);
});
