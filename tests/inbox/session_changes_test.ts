/** What one change to a live session costs, in bytes and memory, and how sessions fare when the clock is set back. */
import assert from "node:assert/strict";
import { SessionCopy } from "../../core/sessions/session_copy.ts";
import { LARGE_PERMISSION, liveSession, sessionsOf, startSessions } from "../support/live_session.ts";
import { followEvents } from "../support/net.ts";
import { end, memoryOf } from "../support/processes.ts";
import { LINUX, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";
import { wallClock } from "../support/wall_clock.ts";

const changesOf = (box) => (after) => box.api(`sessions/changes?after=${after}`);

scenario("one session's change is named in the event, and is all that a reader fetches", async (box) => {
  const host = await liveSession(box);
  await startSessions(box, host, 200);
  await host.notify("dialog/open", { session: "other-1", key: "large", ...LARGE_PERMISSION });
  await until(async () => (await sessionsOf(box))[0].state === "blocked");
  const copy = new SessionCopy();
  await copy.catchUp(changesOf(box));
  assert.equal(copy.sessions.size, 201);

  const { events } = await followEvents(box);
  await host.tell("busy");
  await until(() => events.some(({ data }) => data === '{"changed":["sessions"]}'));
  await host.listed(({ state }) => state === "working");
  const page = await changesOf(box)(copy.cursor);
  assert.deepEqual(copy.apply(page), [host.id]);
  assert.ok(JSON.stringify(page).length < 1_500);
});

scenario("a copy drops what left while its cursor lapsed, after many changes or a restart", async (box) => {
  const host = await liveSession(box);
  const copy = new SessionCopy();
  const lapses = [
    async () => {
      for (let i = 0; i < 1_100; i++) await host.notify("session/event", { session: `${i}`, event: "start" });
      await until(async () => (await changesOf(box)("")).total > 1_100);
      for (let i = 0; i < 1_100; i++) await host.notify("session/event", { session: `${i}`, event: "end" });
    },
    () => box.ok(["restart"]),
  ];
  for (const lapse of lapses) {
    await startSessions(box, host, 1);
    await copy.catchUp(changesOf(box));
    await host.notify("session/event", { session: "other-0", event: "end" });
    await lapse();
    await until(async () => (await sessionsOf(box)).length === 1);
    assert.equal((await changesOf(box)(copy.cursor)).fresh, true);
    await copy.catchUp(changesOf(box));
    assert.deepEqual([...copy.sessions.keys()], [host.id]);
  }
});

scenario("a shim keeps only its latest state for a server that is paused", async (box) => {
  const host = await liveSession(box);
  await host.raise(LARGE_PERMISSION);
  const [{ pid }, shim] = [box.registry, host.shim.process.pid];
  const before = memoryOf(shim);
  end(pid, "SIGSTOP");
  box.defer(() => end(pid, "SIGCONT"));
  for (let i = 1; i <= 300; i++) await host.notify("session/about", { title: `Change ${i}` });
  await host.shim.write('{"jsonrpc":"2.0","id":"read","method":"ping"}\n');
  await until(() => host.shim.messages.some(({ id }) => id === "read"));
  const grown = memoryOf(shim) - before;
  assert.ok(grown < 30, `It grew by ${grown} MiB.`);
  end(pid, "SIGCONT");
  const { prompts } = await host.listed(({ title }) => title === "Change 300");
  assert.equal(prompts[0].detail, LARGE_PERMISSION.detail);
}, { ignore: !LINUX });

scenario("a clock that is set back hides no turn and reorders no wait", async (box) => {
  const setClock = wallClock(box);
  const [first, second] = [await liveSession(box, "first"), await liveSession(box, "second")];
  const { since } = await first.finishTurn("Deploy?");
  setClock("-1h");
  const later = await second.finishTurn("Merge?");
  assert.ok(later.since < since);
  assert.equal(later.asks, true);

  await box.ok(["restart"]);
  await until(async () => (await sessionsOf(box)).length === 2);
  assert.deepEqual((await sessionsOf(box)).map(({ session }) => session), ["first", "second"]);
  assert.match(await box.ok(["list"]), /Merge.*Deploy/s);
}, { ignore: !LINUX });
