/** How the window takes part in telling the person: what it counts as seen, its own notifications, and failures. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { browse, button, checkAccessible, gone, press, sees, showsThread } from "../support/browser.ts";
import { recordNotifications } from "../support/desktop.ts";
import { write } from "../support/files.ts";
import { scenario } from "../support/machines.ts";
import { QUEUE } from "../support/questions.ts";
import { until } from "../support/waiting.ts";

/** Headless Chromium shows no notification and never loses the focus, so the page gets stand-ins for both. */
async function backgroundTab(box, where) {
  const browser = await browse(box);
  await browser.context.addInitScript(() => {
    document.hasFocus = () => globalThis.isFocused ?? false;
    globalThis.shown = [];
    globalThis.Notification = class {
      static permission = "granted";
      static requestPermission() {}
      constructor(title, { body }) {
        shown.push(Object.assign(this, { title, body }));
        queueMicrotask(() => globalThis.refuses ? this.onerror() : this.onshow());
      }
      close() {}
    };
  });
  return browser.tab(where);
}

const shownIn = (page) => page.evaluate(() => shown.map(({ body }) => body));
const onDesktop = (box) => until(() => box.recorded("notified").length && box.recorded("notified"));
const reported = (page, isSo) =>
  page.waitForResponse((response) =>
    response.url().includes("/windows/") && isSo(response.request().postDataJSON())
  );

async function switchBrowserOn(page) {
  await button(page, "Settings").click();
  const told = reported(page, ({ notifies }) => notifies);
  await page.getByRole("checkbox", { name: "Browser notifications" }).check();
  await told;
  await press(page, "Escape");
}

scenario(
  "with no setting touched, a thread that is open without the focus is unseen, and told",
  async (box) => {
    recordNotifications(box);
    const agent = await box.agent();
    const subject = '--help $(touch pwned) "q"';
    const page = await backgroundTab(box);
    const { thread_id } = await agent.send("Unread", { subject });
    await page.evaluate((id) => location.hash = `thread=${id}`, thread_id);
    await sees(page.locator(".messages"), "Unread");
    assert.deepEqual(await onDesktop(box), ["test-agent in shop", subject]);
    assert.deepEqual([await shownIn(page), (await box.rows())[0].unseen], [[], true]);

    const looking = reported(page, ({ looks_at }) => looks_at === thread_id);
    await page.evaluate(() => (globalThis.isFocused = true, dispatchEvent(new Event("focus"))));
    await looking;
    await until(async () => !(await box.api("waits")).waits.length, "the message to be seen");
    const away = reported(page, ({ looks_at }) => looks_at === null);
    await page.evaluate(() => (globalThis.isFocused = false, dispatchEvent(new Event("blur"))));
    await away;
  },
);

scenario(
  "a browser that is switched on tells in place of the desktop, and a click opens the thread",
  async (box) => {
    const agent = await box.agent();
    const page = await backgroundTab(box);
    await switchBrowserOn(page);
    const confirmed = reported(page, ({ shown }) => shown);
    await agent.send(QUEUE);
    await confirmed;
    assert.deepEqual(await shownIn(page), ["Which queue?"]);
    await page.evaluate(() => shown[0].onclick());
    await showsThread(page, "Which queue?");
    assert.deepEqual(box.recorded("notified"), []);
  },
);

scenario("what the browser refuses goes to the desktop", async (box) => {
  recordNotifications(box);
  const agent = await box.agent();
  const page = await backgroundTab(box);
  await switchBrowserOn(page);
  await page.evaluate(() => globalThis.refuses = true);
  await agent.send(QUEUE);
  assert.deepEqual(await onDesktop(box), ["test-agent in shop", "Which queue?"]);
});

scenario("an outlet that fails shows in the window, and Settings tests each one", async (box) => {
  const [mended, pushed] = [join(box.root, "mended"), join(box.root, "pushed")];
  const untilMended = `test -e '${mended}' || { echo No such topic >&2; exit 1; }`;
  for (const name of ["notify-send", "osascript"]) {
    write(join(box.bin, name), `#!/bin/sh\n${untilMended}`, 0o755);
  }
  await box.ok(["notify", "--after", "0", "--", "sh", "-c", `${untilMended}; cat >> '${pushed}'`]);
  const page = await backgroundTab(box);
  await (await box.agent()).send(QUEUE);
  await sees(page, "The notify command failed: No such topic");
  await sees(page, "could not show a notification");

  await button(page, "Settings").click();
  async function test(outlet, result) {
    await button(page, `Test the ${outlet}`).click();
    await sees(page.locator(".line", { has: button(page, `Test the ${outlet}`) }), result);
  }
  await test("browser", "Not sent. Browser notifications are off.");
  await test("desktop", /^Not sent\. .* code 1/);
  await test("notify command", "Not sent. No such topic");
  await checkAccessible(page);
  await page.getByRole("checkbox", { name: "Desktop notifications" }).uncheck();
  await gone(page, "could not show a notification");

  write(mended, "");
  await page.getByRole("checkbox", { name: "Browser notifications" }).check();
  for (const outlet of ["browser", "desktop", "notify command"]) await test(outlet, /^Sent/);
  assert.ok((await shownIn(page)).includes("This is a test."));
  assert.ok(box.recorded("pushed").includes("Inbox: This is a test."));
  await gone(page, "The notify command failed");
});
