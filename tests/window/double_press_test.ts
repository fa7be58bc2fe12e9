/** The second half of a double click or a double tap does not work what the first has moved under it. */
import assert from "node:assert/strict";
import { browse, button, PHONE, radio } from "../support/browser.ts";
import { liveSession } from "../support/live_session.ts";
import { ask } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";

async function middleOf(control) {
  const { x, y, width, height } = await control.boundingBox();
  return [x + width / 2, y + height / 2];
}

const PRESSES = {
  click: [{}, async ({ mouse }, at, clickCount) => {
    await mouse.move(...at);
    await mouse.down({ clickCount });
    await mouse.up({ clickCount });
  }],
  tap: [PHONE, ({ touchscreen }, at) => touchscreen.tap(...at)],
};

for (const [name, [screen, press]] of Object.entries(PRESSES)) {
  scenario(`a double ${name} on Allow picks it, although that moves Deny to its place`, async (box) => {
    const host = await liveSession(box);
    await host.finishTurn("A line.\n\n".repeat(40));
    await host.raise();
    const browser = await browse(box, screen);
    // However slow the machine is, time passes between presses only when the test says so.
    await browser.context.addInitScript(() =>
      Object.defineProperty(Event.prototype, "timeStamp", {
        get() {
          return this.time ??= globalThis.now ?? 0;
        },
      })
    );
    // Chromium counts only quick taps, so here it counts none.
    if (screen.hasTouch) {
      await browser.context.addInitScript(() =>
        Object.defineProperty(UIEvent.prototype, "detail", { value: 1 })
      );
    }
    const page = await browser.tab({ thread: host.conversationId });
    await radio(page, "Deny").waitFor();
    await page.locator(".messages").evaluate((frame) => frame.scrollTo(0, frame.scrollHeight));
    const at = await middleOf(page.locator(".choice", { hasText: "Allow" }));
    await press(page, at, 1);
    await button(page, "Clear").waitFor();
    await page.waitForFunction(
      ([x, y]) => document.elementFromPoint(x, y).closest(".choice")?.textContent.includes("Deny"),
      at,
    );
    await press(page, at, 2);
    assert.ok(await radio(page, "Allow").isChecked());
    await page.evaluate(() => globalThis.now = 600);
    await press(page, at, 1);
    assert.ok(await radio(page, "Deny").isChecked());
  });
}

scenario("a double click on a word of a choice selects that word, and ticks the choice once", async (box) => {
  const { thread_id } = await (await box.agent()).send(ask("Which?", ["Redis", "SQS"], "-multi"));
  const page = await (await browse(box)).tab({ thread: thread_id });
  await page.locator(".choice").getByText("Redis").dblclick({ position: { x: 10, y: 8 } });
  assert.equal(await page.evaluate(() => `${getSelection()}`.trim()), "Redis");
  assert.ok(await page.getByRole("checkbox", { name: "Redis" }).isChecked());
});
