import assert from "node:assert/strict";
import { answer, remember } from "../support/decisions.ts";
import { ask } from "../support/questions.ts";
import { DRIVERS } from "./drivers.ts";
import { hostScenario } from "./stage.ts";

for (const driver of DRIVERS) {
  hostScenario(
    driver,
    "a new session's first request holds a decision, until that is deleted",
    async (stage) => {
      const { box, model } = stage;
      const other = await box.agent();
      await remember(box, other);
      await answer(box, await other.send(ask("Wipe the zebra table?")), { selected: ["Yes"] });
      async function firstRequest(label) {
        const [from, host] = [model.requests.length, await stage.open(label)];
        await stage.settle(host);
        await host.close();
        return JSON.stringify(model.requests.slice(from).find(({ tools }) => tools.length).body);
      }
      const first = await firstRequest("A");
      assert.deepEqual([first.includes("Which queue? → SQS"), first.includes("zebra")], [true, false]);
      await box.api(`decisions/${(await box.api("decisions")).decisions[0].id}/delete`, {});
      assert.doesNotMatch(await firstRequest("B"), /→ SQS/);
    },
  );
}
