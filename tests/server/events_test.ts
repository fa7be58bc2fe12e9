import assert from "node:assert/strict";
import { followEvents } from "../support/net.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const range = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => from + i);

scenario("events replay from a cursor and go live in order, while writes race the replay", async (box) => {
  const agent = await (await box.start()).direct();
  const projects = [box.project, box.repository("other")];
  const send = (i) => agent.send(`Message ${i}`, { project_path: projects[i % 2] });
  for (const i of range(1, 450)) await send(i);
  await box.ok(["restart"]);
  const writer = await box.direct();

  const racing = Promise.all(
    range(0, 3).map(async () => {
      for (const i of range(1, 25)) await writer.send(`Racing ${i}`);
    }),
  );
  const [fromQuery, fromHeader, live] = await Promise.all([
    followEvents(box, { query: "?cursor=5" }),
    followEvents(box, { query: "?cursor=5", headers: { "last-event-id": "440" } }),
    followEvents(box),
  ]);
  await racing;
  await writer.send("Last");
  await until(() => [fromQuery, fromHeader, live].every(({ ids }) => ids.at(-1) === 551));
  assert.deepEqual(fromQuery.ids, range(6, 551));
  assert.deepEqual(fromHeader.ids, range(441, 551));
  const [hello] = live.events;
  assert.deepEqual([hello.event, JSON.parse(hello.data).serverSession], [
    "hello",
    box.registry.serverSession,
  ]);
  assert.deepEqual(live.ids, range(JSON.parse(hello.data).cursor + 1, 551));
});
