/** A prompt's card is fetched by itself, once, and nothing can be allowed before it is on screen. */
import assert from "node:assert/strict";
import { browse, button, holdBack, press, radio, replyBox, sees, SEND } from "../support/browser.ts";
import { LARGE_PERMISSION, liveSession } from "../support/live_session.ts";
import { scenario } from "../support/sandbox.ts";

scenario("a change to one session fetches that alone, beside a large prompt", async (box) => {
  const [host, blocked] = [await liveSession(box), await liveSession(box, "blocked")];
  await blocked.raise(LARGE_PERMISSION);
  const page = await (await browse(box)).tab();
  await page.locator(".row").click();
  await page.locator(".detail").waitFor();
  const responses = [];
  page.on("response", (response) => responses.push(response));
  for (const [event, state] of Array(5).fill([["busy", "working"], ["idle", "idle"]]).flat()) {
    await host.tell(event);
    await page.locator(`.agents .presence.${state}`).waitFor();
  }
  await press(page, "Escape");
  await page.locator(".detail").waitFor({ state: "detached" });
  await page.locator(".row").click();
  await page.locator(".detail").waitFor();
  const sizes = await Promise.all(responses.map(async (response) => (await response.body()).length));
  const bytes = sizes.reduce((sum, size) => sum + size);
  assert.ok(bytes < 30_000, `It fetched ${bytes} bytes.`);
  assert.ok(sizes.length < 20, `It made ${sizes.length} requests.`);
});

scenario("no key and no button allows a prompt whose card has not come", async (box) => {
  const host = await liveSession(box);
  await host.raise();
  const page = await (await browse(box, { failures: /ERR_FAILED/ })).tab();
  const fail = await holdBack(page, "**/prompts/*", { onRelease: (route) => route.abort(), times: 1 });
  await page.locator(".row").click();
  await sees(page, "Loading…");
  await page.keyboard.press(SEND);
  fail();
  await sees(page, "A prompt could not be fetched");
  await press(page, "1");
  assert.equal(await radio(page, "Allow").count(), 0);

  await replyBox(page).fill("");
  await button(page, "Retry").click();
  await sees(page.locator(".detail"), "rm -rf build");
  assert.deepEqual([await radio(page, "Allow").isChecked(), host.requests()], [false, []]);
  await press(page, "Alt+N", "1", SEND);
  assert.equal((await host.next("dialog/answer", "taken")).answer.allow, true);
});
