import assert from "node:assert/strict";
import { join } from "node:path";
import { liveSession } from "../support/live_session.ts";
import { joined, scenario } from "../support/machines.ts";
import { until } from "../support/waiting.ts";

scenario(
  "a far conversation is listed, read and written to, and its prompt comes before what is stopped here",
  async (box) => {
    const far = await joined(box);
    const [here, there] = [
      await liveSession(box, "here"),
      await liveSession(far, "there", { about: { cwd: join(far.project, "src") } }),
    ];
    const subjects = async () =>
      (await box.rows("machines=true&order=wait&section=stopped")).map(({ subject }) => subject);
    await here.ask("Question here");
    await there.startTurn("Task there");
    await there.endTurn({ outcome: "failed", error: "Overloaded" });
    await here.startTurn("Task here");
    await here.endTurn({ outcome: "failed" });
    await until(async () => `${await subjects()}` === "Task there,Task here,Question here");
    await there.startTurn();
    const { key } = await there.raise();
    await until(async () => (await box.rows("machines=true&order=wait"))[0].prompts);
    await there.notify("dialog/close", { key });
    await there.endTurn({ words: "Mended" });

    const path = `machines/devbox/messages/${there.conversationId}/reply`;
    assert.equal((await box.api(path, { idempotency_key: "k", words: "Thanks" })).status, 200);
    assert.match((await there.next("wake/put", "delivered")).text, /Thanks$/);
    await there.tell("end");
    await far.untilAgent(there.conversationId, "gone");
    assert.match(
      await box.ok(["show", `devbox:${there.conversationId}`]),
      /Task there.*Failed: Overloaded.*Mended.*Thanks.*To resume it on devbox: cd \S+\/src && pi --session there/s,
    );
  },
);

scenario("an ended turn is pushed once, without its words or its prompt", async (box) => {
  const host = await liveSession(box);
  await box.ok(["notify", "--after", "0", "--", "sh", "-c", 'cat >> "$0"', join(box.root, "pushed")]);
  await host.startTurn("hunter2");
  await host.endTurn({ words: "hunter2" });
  await until(() => box.recorded("pushed").length);
  assert.deepEqual(box.recorded("pushed"), [
    "Pi in shop: Ended its turn",
    `${box.registry.url}/#thread=${host.conversationId}`,
  ]);
});
