/** An upgrade leaves processes of the earlier version running. Each is replaced, or the person is told of it. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { VERSION } from "../../core/version.ts";
import { adapter } from "../support/adapter.ts";
import { read, write } from "../support/files.ts";
import { PERMISSION, sessionsOf } from "../support/live_session.ts";
import { QUEUE } from "../support/questions.ts";
import { HAS_HISTORY, releasedCommand, RELEASES } from "../support/released.ts";
import { commandOf, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const faultsOf = async (box) => (await box.api("threads")).faults;

async function untilTold(box, pattern) {
  await until(async () => pattern.test(`${await faultsOf(box)}`), "the notice");
  assert.match(await box.ok(["status"]), pattern);
}

/** Ends the outdated process and resumes its session, which then gets the reply once and as new. */
async function restart(box, outdated, thread_id) {
  await outdated.shim.finish();
  assert.deepEqual(outdated.requests(), []);
  const resumed = await adapter(box);
  await resumed.tell("start");
  const { text } = await resumed.next("wake/put", "delivered");
  assert.match(text, /Kept for you/);
  assert.doesNotMatch(text, /may have had/);
  await box.untilDeliveries(thread_id, "delivered");
  await until(async () => !(await faultsOf(box)).length, "the notice to go");
  assert.equal(resumed.requests().length, 1);
}

/** A copy of this program under another version. `install` changes that version on disk. */
function copyAs(box, version) {
  const copy = box.copyOfSource(version);
  const manifest = read(join(copy, "package.json"));
  const install = (next) => write(join(copy, "package.json"), manifest.replace(VERSION, next));
  install(version);
  return { command: commandOf(join(copy, "main.ts")), install };
}

const EARLIER = {
  [RELEASES.format1]: (box) => releasedCommand(box, RELEASES.format1),
  [RELEASES.format2]: (box) => releasedCommand(box, RELEASES.format2),
  "this code under an earlier version": (box) => copyAs(box, "0.1.10").command,
};

for (const [name, commandIn] of Object.entries(EARLIER)) {
  scenario(`the server of ${name} is replaced, and its shims are named until they end`, async (box) => {
    const current = box.command;
    box.command = await commandIn(box);
    const [waiter, pi] = [await box.agent(), await adapter(box)];
    const [waited, woken] = [await waiter.send(QUEUE), await pi.ask("Wake me")];
    const waiting = waiter.refused("wait_for_reply", { thread_id: waited.thread_id });
    await box.untilWaiting(waited.thread_id);
    const { port } = box.registry;

    box.command = current;
    await (await box.agent()).send("From the new version");
    assert.partialDeepStrictEqual(box.registry, { version: VERSION, port });
    const { pid } = box.registry;
    assert.match(await waiting, /^inbox_unavailable.*restart/);
    assert.match(await waiter.refused("read_thread", {}), /^inbox_unavailable.*restart/);
    await waiter.close();

    // The other shim makes no call, and is noticed all the same. A new server knows nothing of the calls above.
    assert.equal(box.registry.pid, pid, "no earlier process has replaced the server");
    await box.ok(["restart"]);
    await untilTold(box, /earlier version of Inbox.*restart each agent/);
    await box.reply(woken.thread_id, "Kept for you");
    await box.untilDeliveries(woken.thread_id, "gone");
    await restart(box, pi, woken.thread_id);
  }, { ignore: !HAS_HISTORY });
}

scenario("an adapter of another version keeps the tools, and is named until it ends", async (box) => {
  // Every released adapter gives this as its version.
  const pi = await adapter(box, "s/1", { version: "1", env: { INBOX_PROMPTS: "answer" } });
  await pi.tell("start");
  await pi.notify("dialog/open", { key: "1", ...PERMISSION });
  const { thread_id } = await pi.ask("Wake me");
  await untilTold(box, /Pi runs the adapter of another version.*"inbox connect", then restart Pi/);
  assert.deepEqual((await sessionsOf(box)).flatMap(({ prompts }) => prompts), []);
  await box.reply(thread_id, "Kept for you");
  await box.untilDeliveries(thread_id, "no_wake");
  await restart(box, pi, thread_id);
});

scenario("after a rollback, a later shim that still runs leaves the server alone", async (box) => {
  const { command, install } = copyAs(box, "99.0.0");
  box.command = command;
  const later = await box.agent();
  await later.read({});
  install(VERSION);
  await box.ok(["restart"]);
  const { pid, version } = box.registry;
  assert.match(await later.refused("read_thread", {}), /99\.0\.0, which is no longer installed/);
  assert.deepEqual([box.registry.pid, version], [pid, VERSION]);
});
