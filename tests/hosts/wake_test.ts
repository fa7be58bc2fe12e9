/** What holds on every host. */
import assert from "node:assert/strict";
import { end } from "../support/processes.ts";
import { sleep } from "../support/waiting.ts";
import { copilot } from "./copilot.ts";
import { claude, codex, DRIVERS, pi } from "./drivers.ts";
import { mainJob } from "./main_job.ts";
import { callWords } from "./model.ts";
import { ended, hostScenario, shimsOf } from "./stage.ts";

for (const driver of DRIVERS) {
  hostScenario(
    driver,
    mainJob("a reply wakes an idle session once, and waits for a held turn"),
    async (stage) => {
      const { box, model, handedOver } = stage;
      const host = await stage.open();
      const thread = await stage.ask(host);
      const { tools } = model.requests[0];
      assert.match(JSON.stringify(tools), /They read it cold/, "the first request has the description");
      const { parameters, input_schema } = tools.find(({ name }) => /inbox.send_message$/.test(name)) ?? {};
      if (driver.host === "codex") assert.match(JSON.stringify(tools), /\\n {2}body: string;/);
      else assert.deepEqual((parameters ?? input_schema).required, ["body"]);
      assert.partialDeepStrictEqual((await box.rows())[0], {
        project: { root: box.project },
        author: { host: driver.host },
      });

      const first = await box.reply(thread, "Use $(Redis), 'please'");
      await model.sees("\\n\\nUse $(Redis), 'please'");
      await box.untilDeliveries(thread, handedOver);
      await host.idle();

      await host.prompt("HOLD");
      await model.held();
      const second = await box.reply(thread, "And SQS");
      await (await box.direct("other")).read({ thread_id: thread });
      await box.ok(["restart"]);
      // Time for a wake to come too early.
      await sleep(2_000);
      assert.deepEqual(model.wakes(second), []);
      model.release();
      await model.woken(second);
      await box.untilDeliveries(thread, handedOver, handedOver);
      await stage.settle(host);
      assert.deepEqual([model.wakes(first), model.wakes(second)], [["A"], ["A"]]);

      const shims = shimsOf(host.pid);
      assert.equal(shims.length, 1);
      if (host.child) end(host.pid);
      else await host.close();
      await ended(shims);
    },
  );

  hostScenario(driver, "a reply that a wait returned does not wake the session", async (stage) => {
    const { box, model } = stage;
    const host = await stage.open();
    const thread = await stage.ask(host);
    await host.prompt(callWords("wait_for_reply", { thread_id: thread }));
    await box.untilWaiting(thread);
    const reply = await box.reply(thread, "By the wait");
    await model.sees("By the wait");
    await box.untilDeliveries(thread, "delivered");
    await model.woken(await box.reply(thread, "By a wake"));
    assert.deepEqual(model.wakes(reply), []);
  });

  hostScenario(
    driver,
    "a reply sent while it was closed arrives on resume, with the Inbox stopped",
    async (stage) => {
      const { box, model } = stage;
      const before = await stage.open();
      const thread = await stage.ask(before);
      await before.close();
      const reply = await box.reply(thread, "While closed");
      await box.untilDeliveries(thread, "gone");
      await box.ok(["stop"]);
      const host = await stage.open("A", before);
      if (driver === codex) await stage.call(host, "read_thread", {});
      else if (driver.host === "opencode") await host.prompt("Hello again");
      await model.woken(reply);
      await stage.settle(host);
      assert.deepEqual(model.wakes(reply), ["A"]);
    },
  );

  hostScenario(driver, "an Inbox that cannot start does not break the host", async (stage) => {
    // The data folder cannot be made, so the shim runs but the Inbox never does.
    Deno.writeTextFileSync(stage.box.dir, "in the way");
    await stage.settle(await stage.open());
  });
}

for (const driver of [pi, claude, copilot]) {
  hostScenario(driver, "after /clear the new session takes the thread over", async (stage) => {
    const { box, model } = stage;
    const host = await stage.open();
    const thread = await stage.ask(host);
    await host.clear();
    await box.untilAgent(thread, "gone");
    const reply = await box.reply(thread, "For whoever comes");
    assert.match((await stage.call(host, "wait_for_reply", { thread_id: thread })).text, /For whoever comes/);
    await box.untilDeliveries(thread, "delivered");
    await model.woken(await box.reply(await stage.ask(host), "New session"));
    assert.deepEqual(model.wakes(reply), []);
  });
}
