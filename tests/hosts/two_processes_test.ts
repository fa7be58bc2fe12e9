/** Two processes on one session: the one that the person used last gets the reply. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { LEASE } from "../../store/lease.ts";
import { read, write } from "../support/files.ts";
import { end } from "../support/processes.ts";
import { commandOf } from "../support/sandbox.ts";
import { sleep } from "../support/waiting.ts";
import { claude, codexDaemon, opencode1, opencode2, pi } from "./drivers.ts";
import { hostScenario, shimsOf } from "./stage.ts";

/** The names of the claims that are made from now on. */
function watchClaims(box) {
  const folder = join(box.dir, "claims");
  Deno.mkdirSync(folder, { recursive: true });
  const [watcher, names] = [Deno.watchFs(folder), new Set()];
  box.defer(() => watcher.close());
  void (async () => {
    for await (const { kind, paths } of watcher) if (kind === "create") names.add(paths[0]);
  })();
  return names;
}

async function lastUsedWins(stage) {
  const { box, model } = stage;
  const a = await stage.open("A");
  const thread = await stage.ask(a);
  const b = await stage.open("B", a);
  await b.prompt("HOLD");
  await model.held();
  const claims = watchClaims(box);
  const first = await box.reply(thread, "For B");
  // Longer than a lease's renewal, so that A has had its chance to go wrong.
  await sleep(8_000);
  assert.deepEqual(model.wakes(first), [], "woken during the held turn");
  model.release();
  await model.woken(first);
  await box.untilDeliveries(thread, "delivered");
  await b.idle();
  assert.equal(claims.size, 1);

  const second = await box.reply(await stage.ask(a), "For A");
  await model.woken(second);
  await stage.settle(a);
  await stage.settle(b);
  assert.deepEqual([model.wakes(first), model.wakes(second)], [["B"], ["A"]]);
}

for (const driver of [pi, opencode1, opencode2, claude]) {
  hostScenario(driver, "of two processes, the one used last gets the reply", lastUsedWins);
}

hostScenario(
  pi,
  "with the lease taken out, that test fails",
  (stage) => assert.rejects(lastUsedWins(stage), /woken during the held turn/),
  {
    before(box) {
      const copy = box.copyOfSource("no lease");
      const path = join(copy, "store", "lease.ts");
      write(path, read(path).replace("renew(): boolean {", "$& return true;"));
      box.command = commandOf(join(copy, "main.ts"));
    },
  },
);

for (const driver of [pi, opencode2]) {
  hostScenario(
    driver,
    "after kill -9 of the holder, the other delivers once the lease is stale",
    async (stage) => {
      const { box, model } = stage;
      const a = await stage.open("A");
      const thread = await stage.ask(a);
      const b = await stage.open("B", a);
      await stage.settle(b);
      for (const pid of [...shimsOf(b.pid), b.pid]) end(pid);
      const [{ name }] = Deno.readDirSync(join(box.dir, "leases"));
      const lease = () => JSON.parse(read(join(box.dir, "leases", name)));
      const left = lease();
      const reply = await box.reply(thread, "For whoever lives");
      await model.woken(reply);
      const taken = lease();
      await stage.settle(a);
      assert.deepEqual(model.wakes(reply), ["A"]);
      assert.ok(taken.at - left.at < LEASE.stale + LEASE.renewal, "it did not wait for a round beyond that");
    },
  );
}

hostScenario(codexDaemon, "with two terminals on one session, a reply runs once", async (stage) => {
  const { box, model } = stage;
  const a = await stage.open();
  const thread = await stage.ask(a);
  const b = await stage.open("A", a);
  await stage.call(b, "read_thread", {});
  const reply = await box.reply(thread, "For both terminals");
  await Promise.all([a, b].map(({ tty }) => tty.shows("For both terminals")));
  await stage.settle(b);
  assert.deepEqual(model.wakes(reply), ["A"]);
});
