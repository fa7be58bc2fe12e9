import assert from "node:assert/strict";
import FakeTimers from "@sinonjs/fake-timers";
import { Connection } from "../../agent/connection.ts";
import { Courier } from "../../agent/delivery/courier.ts";

Deno.test("reports do not pile up while the Inbox is away", async () => {
  const dir = Deno.makeTempDirSync({ prefix: "inbox-test-" });
  using _dir = { [Symbol.dispose]: () => Deno.removeSync(dir, { recursive: true }) };
  const clock = FakeTimers.install({ toFake: ["setTimeout", "clearTimeout", "Date", "performance"] });
  using _clock = { [Symbol.dispose]: () => clock.uninstall() };
  const heard = [];
  const connection = new Connection({ dial: () => Promise.resolve() });
  using courier = new Courier({ dir, connection, hostId: "pi", host: {} }, "s");
  courier.touch();
  courier.due = { attempts: [{ session: "s", reply_id: "msg_1", attempt: 0 }], shared: false };
  await clock.tickAsync(60_000);
  const channel = { send: (text) => heard.push(JSON.parse(text).method), listen() {} };
  connection.dialer.dial = () => Promise.resolve(channel);
  await clock.tickAsync(1_000);
  assert.deepEqual(heard, ["report", "join"]);
});
