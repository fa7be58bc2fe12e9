/** kill -9 and SIGSTOP at the worst moments. */
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { probe } from "../../client/find.ts";
import { listDir } from "../../system/files.ts";
import { LEASE } from "../../store/lease.ts";
import { adapter } from "../support/adapter.ts";
import { read, write } from "../support/files.ts";
import { seedHistory } from "../support/history.ts";
import { end } from "../support/processes.ts";
import { ask } from "../support/questions.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { FULL, seeded, size } from "../support/stress.ts";
import { sleep, until } from "../support/waiting.ts";

scenario("with the server killed at random moments, all that was acknowledged is there once", async (box) => {
  const random = seeded(7);
  const agents = [];
  while (agents.length < size(6, 50)) agents.push(await box.agent());
  const acknowledged = { messages: new Map(), picks: new Map(), replies: new Map() };
  const patient = { timeout: 600_000 };
  let [kills, working] = [0, true];

  async function agentLoop(agent, number) {
    for (let round = 0; kills < size(8, 200); round++) {
      const body = ask(`Agent ${number}, round ${round}?`);
      const { thread_id } = await agent.call("send_message", { body }, patient);
      acknowledged.messages.set(thread_id, body);
      let result;
      do result = await agent.wait({ thread_id }, patient); while (result.status === "waiting");
      assert.ok(result.reply.body.endsWith(`Note: for ${thread_id}`));
    }
  }

  /** The person tries again until there is an answer, as the window does. */
  const call = (path, body) => until(() => box.api(path, body).catch(() => null), path);
  async function personLoop() {
    while (working) {
      const { sections } = await call("threads");
      for (
        const { thread_id } of sections.flatMap(({ threads }) => threads).filter((row) =>
          row.waiting_on_person
        )
      ) {
        const [{ key }] = (await call(`threads/${thread_id}`)).thread.messages[0].questions;
        const answer = { selected: ["Yes"], note: `for ${thread_id}` };
        const picked = await call(`messages/${thread_id}/picks`, {
          questions: [{ key, revision: 0, answer }],
        });
        // A conflict is with the same pick, whose answer a kill cut off.
        assert.ok(picked.status === 200 || picked.current_revision === 1, picked.error);
        acknowledged.picks.set(thread_id, key);
        const sent = await call(`messages/${thread_id}/reply`, {
          idempotency_key: "k",
          questions: [{ key, revision: 1 }],
        });
        assert.equal(sent.status, 200, sent.error);
        acknowledged.replies.set(thread_id, sent.reply.message_id);
      }
      await sleep(5);
    }
  }

  async function killLoop() {
    for (; kills < size(8, 200); kills++) {
      const { pid } = await until(async () => (await probe(box.dir)).health);
      await sleep(random() * 400);
      end(pid);
      await until(() => box.registry.pid !== pid, "a shim to start the Inbox again");
    }
  }

  await Promise.all([
    personLoop(),
    Promise.all([killLoop(), ...agents.map(agentLoop)]).finally(() => working = false),
  ]);
  for (const id of acknowledged.messages.keys()) await box.untilDeliveries(id, "delivered");
  const ofKind = Object.groupBy(box.lines, ({ kind }) => kind);
  const stored = (kind, value) => ofKind[kind].map((line) => [line.record.thread_id, value(line)]).sort();
  assert.deepEqual(stored("message", ({ record }) => record.body), [...acknowledged.messages].sort());
  // Each Send named only its saved pick, so a reply with that answer shows that the pick was kept.
  assert.deepEqual(
    stored("reply", ({ record }) => record.answers[0].answer.key),
    [...acknowledged.picks].sort(),
  );
  assert.equal(new Set(box.lines.map(({ seq }) => seq)).size, box.lines.length);
  assert.deepEqual(stored("reply", ({ id }) => id), [...acknowledged.replies].sort());
  assert.deepEqual((await box.api("threads")).damaged, []);
  if (FULL) console.log(`${kills} kills, ${acknowledged.messages.size} questions asked and answered`);
});

scenario("a kill in the middle of a delete's rewrite loses no other thread", async (box) => {
  const messages = 20_000;
  seedHistory(box.dir, { messages, projects: 1 });
  const folder = dirname(box.logFiles[0]);
  const [{ thread_id }] = await (await box.start()).rows();
  const deleting = box.api(`threads/${thread_id}/delete`, {}).catch(() => "cut off");
  await until(async () => {
    for (let i = 0; i < 500; i++, await sleep(0)) if (listDir(folder).length > 1) return true;
  });
  await box.killServer();
  assert.deepEqual([await deleting, listDir(folder).length], ["cut off", 2]);
  await box.start();
  assert.deepEqual([(await box.api("projects")).projects[0].threads, listDir(folder).length], [messages, 1]);
});

scenario("after a sleep the same server answers, and the shim takes its lease again", async (box) => {
  const pi = await adapter(await box.start());
  const { thread_id } = await pi.ask("Before the sleep");
  const { registry } = box;
  const lease = join(box.dir, "leases", listDir(join(box.dir, "leases"))[0].name);
  const signal = (name) => [registry.pid, pi.shim.pid].forEach((pid) => end(pid, name));
  signal("SIGSTOP");
  box.defer(() => signal("SIGCONT"));
  const starting = box.ok(["--background"]);
  if (FULL) await sleep(LEASE.stale + 1_000);
  else write(lease, JSON.stringify({ ...JSON.parse(read(lease)), at: 0 }));
  assert.match((await box.run(["status"])).stdout, /is busy/);
  const awake = Date.now();
  signal("SIGCONT");
  await starting;
  await box.reply(thread_id, "Good morning");
  await pi.next("wake/put", "delivered");
  await box.untilDeliveries(thread_id, "delivered");
  assert.deepEqual(box.registry, registry);
  assert.ok(JSON.parse(read(lease)).at >= awake);
}, { ignore: !POSIX });
