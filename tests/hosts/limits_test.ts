/** What a host does to a long result, and to a session that ends with its turn. */
import assert from "node:assert/strict";
import { QUEUE } from "../support/questions.ts";
import { claude, codex, opencode1, opencode2, pi } from "./drivers.ts";
import { callWords } from "./model.ts";
import { hostScenario } from "./stage.ts";

const ROWS = Array.from({ length: 1_800 }, (_, i) => `row-${i}-of the table, "quoted" and é`);

for (const driver of [pi, opencode1, opencode2, claude, codex]) {
  hostScenario(driver, "a long reply reaches the model whole, and is delivered only then", async (stage) => {
    const { box, model } = stage;
    const host = await stage.open();
    const thread = await stage.ask(host);
    const from = model.requests.length;
    await host.prompt(callWords("wait_for_reply", { thread_id: thread }));
    await box.untilWaiting(thread);
    const reply = await box.reply(thread, ROWS.join("\n"));
    let { text } = await model.sees("row-0-");
    for (let offset; (offset = /read on: call read_thread.*?offset\\*":(\d+)/.exec(text)?.[1]);) {
      assert.deepEqual(await box.deliveries(thread), ["turn"]);
      await host.idle();
      ({ text } = await stage.call(host, "read_thread", {
        message_id: reply.message_id,
        offset: Number(offset),
      }));
    }
    const got = new Set(
      model.requests.slice(from).flatMap(({ text }) => text.match(/row-\d+-of the table/g) ?? []),
    );
    assert.equal(got.size, ROWS.length);
    await box.untilDeliveries(thread, "delivered");
    assert.deepEqual(model.wakes(reply), []);
  });

  hostScenario(driver, "a one-shot run is not told to end its turn and be woken", async ({ box, model }) => {
    const { code, stderr } = await driver.once(box, model, callWords("send_message", { body: QUEUE }))
      .finish();
    assert.equal(code, 0, stderr);
    const { text } = await model.sees("Sent msg_");
    // These two cannot tell such a run from a session that a program keeps open.
    const told = [claude, opencode2].includes(driver) ? /A one-shot run exits/ : /will not arrive by itself/;
    assert.match(text, told);
    assert.match(text, /call wait_for_reply/);
    assert.doesNotMatch(text, /end your turn/);
  });
}
