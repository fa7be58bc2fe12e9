/** The changelog's steps, taken from the last release with real hosts. */
import assert from "node:assert/strict";
import { browse, button, radio, ready, sees } from "../support/browser.ts";
import { callDevicePort, paired } from "../support/devices.ts";
import { QUEUE } from "../support/questions.ts";
import { releasedCommand, RELEASES } from "../support/released.ts";
import { scenario } from "../support/sandbox.ts";
import { claude, codexDaemon, opencode1, pi } from "./drivers.ts";
import { callWords, Model } from "./model.ts";

for (const driver of [pi, claude, codexDaemon, opencode1]) {
  scenario(
    `${driver.title}: its thread, the browser and the phone of the last release all work after the upgrade`,
    async (box) => {
      const [model, current] = [new Model(box), box.command];
      box.command = await releasedCommand(box, RELEASES.format2);
      driver.prepare?.(box, model);
      await box.ok(["connect", driver.host]);
      await box.start();
      const before = await driver.open(box, model, "A");
      await before.prompt(callWords("send_message", { body: QUEUE }));
      const [thread] = /msg_\w{26}/.exec((await model.sees("will arrive by itself")).text);
      await before.idle();
      const { tab } = await browse(box, { failures: /./ });
      const [page, phone] = [await tab({ thread }), await paired(box)];

      box.command = current;
      await box.ok(["restart"]);
      await box.ok(["connect", driver.host]);
      await before.close();
      const host = await driver.open(box, model, "A", before);
      // OpenCode tells a plugin of a resumed session only once it is used.
      if (driver.host === "opencode") await host.prompt("Hello again");

      await page.reload();
      await radio(page, "SQS").check();
      await ready(page);
      await button(page, "Send").click();
      await sees(page, "Sent");
      await model.sees("Answer: SQS");
      await box.untilDeliveries(thread, "delivered");
      assert.equal((await callDevicePort(phone.port, `threads/${thread}`, phone)).thread.messages.length, 2);
      assert.match(await box.ok(["status"]), new RegExp(`${driver.host} +connected`));
    },
  );
}
