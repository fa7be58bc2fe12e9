/** A pipe that keeps breaking while both of its ends work. */
import assert from "node:assert/strict";
import { joined, machineIs, pipePid, scenario } from "../support/machines.ts";
import { end } from "../support/processes.ts";
import { ask } from "../support/questions.ts";
import { FULL, seeded, size } from "../support/stress.ts";
import { sleep, until } from "../support/waiting.ts";

scenario("the pipe is killed at random moments, and nothing is lost or doubled", async (box) => {
  const far = await joined(box);
  const random = seeded(16);
  const asked = [];
  let isOver = false;
  const agent = await far.agent();
  const got = [];
  async function work() {
    while (!isOver) {
      const { thread_id } = await agent.send(ask(`Question ${asked.length}?`));
      asked.push(thread_id);
      let result;
      while (!result?.reply) result = await agent.wait({ thread_id });
      got.push([thread_id, /msg_\w+/.exec(result.reply.body)[0]]);
    }
  }
  /** As the window does: a write that got no answer is sent again, with the same key. */
  const surely = (path, body) =>
    until(async () => {
      const result = await box.api(`machines/devbox/${path}`, body);
      assert.ok([200, 503].includes(result.status), result.error);
      return result.status === 200;
    });
  const working = Promise.all([work(), work(), work()]);
  const answering = (async () => {
    while (!isOver || got.length < asked.length) {
      for (const { thread_id, waiting_on_person } of await box.rows("machines=true")) {
        if (!waiting_on_person) continue;
        const { key } = (await far.thread(thread_id)).messages[0].questions[0];
        const questions = [{ key, revision: 0, answer: { selected: ["Yes"] } }];
        await surely(`messages/${thread_id}/reply`, {
          idempotency_key: thread_id,
          words: thread_id,
          questions,
        });
      }
      await sleep(5);
    }
  })();
  for (let kills = 0; kills < size(15, 100); kills++) {
    const pid = pipePid(far);
    await sleep(random() * 400);
    end(pid);
    await until(() => pipePid(far) && pipePid(far) !== pid, "the next pipe");
    // Some kills fall on a link that is still coming up.
    if (kills % 3) await machineIs(box, "connected");
  }
  isOver = true;
  await Promise.all([working, answering]);
  assert.ok(asked.length > 3);
  if (FULL) console.log(`${asked.length} questions`);
  assert.deepEqual(got.sort(), asked.toSorted().map((id) => [id, id]));
  assert.equal(far.lines.filter(({ kind }) => kind === "reply").length, asked.length);
});
