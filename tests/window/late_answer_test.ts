/** An answer that is held up between the window and the Inbox, as a phone's is while the laptop sleeps. */
import assert from "node:assert/strict";
import { browse, button, intercept, radio, sees } from "../support/browser.ts";
import { liveSession } from "../support/live_session.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

scenario("an Allow that the window has given up on is not carried out when it arrives", async (box) => {
  const host = await liveSession(box);
  const { id } = await host.raise();
  const page = await (await browse(box, { failures: /net::ERR_/ })).tab();
  let held;
  await intercept(page, "**/answer", (route) => {
    held = route.request().postDataJSON();
    return route.abort();
  });
  await page.locator(".section.stopped .row").click();
  await radio(page, "Allow").check();
  await button(page, "Send").click();
  await until(() => held);
  await sees(page, "Your answer may not have arrived");
  assert.match((await box.api(`prompts/${id}/answer`, held)).error, /took too long/);
  assert.deepEqual(host.requests(), []);
});
