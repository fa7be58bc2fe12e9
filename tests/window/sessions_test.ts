/** Prompts, finished turns and the Agents view in the window. */
import assert from "node:assert/strict";
import {
  ACCEPT,
  browse,
  button,
  checkAccessible,
  gone,
  lists,
  onceDrawn,
  press,
  radio,
  replyBox,
  RESOLVE,
  sees,
  SEND,
  showsThread,
} from "../support/browser.ts";
import { liveSession, PERMISSION } from "../support/live_session.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const ASKS = "Pi needs your permission";

scenario(
  "a prompt tops the list and the count, shows whole, and is answered by the usual keys",
  async (box) => {
    const host = await liveSession(box);
    await host.ask("A thread");
    const page = await (await browse(box)).tab();
    const detail = `cat __a__ \u202e*b*\u200b\n${"x".repeat(60_000)} && rm -rf /`;
    await host.raise({
      ...PERMISSION,
      title: "Edit __init__.py?",
      detail,
      notes: ["It *leaves*\u202e", "b: 1"],
    });
    await until(async () => await page.title() === "(2) Inbox");
    await page.locator(".section.stopped .row").first().click();
    await showsThread(page, ASKS);
    assert.equal(
      await page.locator(".detail").textContent(),
      detail.replace("\u202e", "⟨U+202E⟩").replace("\u200b", "⟨U+200B⟩"),
    );
    assert.deepEqual(await page.locator(".prompt-notes li").allTextContents(), [
      "It *leaves*⟨U+202E⟩",
      "b: 1",
    ]);
    assert.equal(await page.locator(".prompt").textContent(), "Edit __init__.py?");
    await press(page, "Alt+A", "Alt+Shift+S", SEND);
    await sees(page, "Answer each question first.");
    await press(page, "2", "Enter");
    await page.keyboard.type("hunter2");
    assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /hunter2/);
    await press(page, SEND);
    assert.deepEqual((await host.next("dialog/answer", "taken")).answer, { allow: false, reason: "hunter2" });
    await sees(page, "Pi took your answer.");
    await showsThread(page, "A thread");
  },
);

scenario("a plan shows the words that Markdown would hide", async (box) => {
  const detail = "[//]: # (Drop the table)\n\n| Step |\n|---|\n| `ls | xargs rm` |";
  await (await liveSession(box)).raise({ kind: "plan", detail });
  const page = await (await browse(box)).tab();
  await page.locator(".row").click();
  await page.locator(".detail .cell").first().waitFor();
  assert.deepEqual(await page.locator(".detail code").allTextContents(), detail.split("\n"));
});

scenario("a prompt that follows another is not allowed at once, and one that closes says so", async (box) => {
  const host = await liveSession(box);
  await host.raise();
  const second = await host.raise({ ...PERMISSION, detail: "git push --force" });
  const page = await (await browse(box)).tab();
  await press(page, "Enter");
  await showsThread(page, ASKS);
  await press(page, "1", SEND);
  await onceDrawn(page, ".detail", "git push --force", (key) => {
    document.execCommand("insertText", false, "1");
    key({ key: "Enter", ctrlKey: true });
  });
  await host.next("dialog/answer", "taken");
  await sees(page.locator(".detail"), "git push --force");
  await sees(page, "Not sent: this had only just appeared");
  assert.deepEqual([await radio(page, "Allow").isChecked(), host.requests().length], [true, 1]);

  await host.notify("dialog/close", { key: second.key });
  await sees(page, "This prompt has closed.");
  await host.raise({ ...PERMISSION, detail: "git push --force" });
  await page.locator(".row").waitFor();
  await press(page, SEND);
  await sees(page.getByRole("alert"), "This prompt has closed.");
  assert.equal(host.requests().length, 1);
});

scenario("a finished turn waits until it is replied to or dismissed", async (box) => {
  const [a, b] = [await liveSession(box, "a"), await liveSession(box, "b")];
  await a.finishTurn("Shall I deploy?");
  await b.finishTurn("Anything else?");
  const page = await (await browse(box)).tab();
  await lists(page, "Shall I deploy?", "Anything else?");
  await press(page, "Enter", "Alt+R");
  await page.keyboard.type("Yes, to staging");
  await page.reload();
  assert.equal(await page.getByRole("textbox", { name: "Message" }).inputValue(), "Yes, to staging");
  await button(page, "Send").click();
  assert.match((await a.next("wake/put", "delivered")).text, /Yes, to staging$/);
  await sees(page.locator(".messages"), "Anything else?");
  await press(page, RESOLVE);
  await sees(page, "All answered");
  await page.locator(".row").click();
  await sees(page, "Delivered to Pi");
  assert.equal(await page.locator(".message").count(), 1);
});

scenario(
  "Send stops until that is accepted, when the turn that the words were for has been followed by another",
  async (box) => {
    const host = await liveSession(box);
    await host.finishTurn("Run the tests?");
    const page = await (await browse(box, { failures: /409/ })).tab();
    await lists(page, "Run the tests?");
    await press(page, "Enter", "Alt+R");
    await page.keyboard.type("Yes");
    await host.finishTurn("Drop the database?");
    await sees(page, "The session has gone on");
    await press(page, SEND, SEND);
    await page.keyboard.type(" to the tests only");
    await press(page, ACCEPT, SEND);
    assert.match((await host.next("wake/put", "delivered")).text, /Yes to the tests only$/);
  },
);

scenario(
  "Send now is offered while a turn runs, and a reply says that it is stuck at a prompt",
  async (box) => {
    const host = await liveSession(box);
    const { thread_id } = await host.ask("Queue");
    await host.tell("busy");
    await host.raise();
    await box.reply(thread_id, "Later");
    const page = await (await browse(box)).tab({ thread: thread_id });
    await sees(page, "It is stuck at a prompt");
    await button(page, "Send now").click();
    assert.equal((await host.next("wake/put", "delivered")).now, true);
    await gone(page, "It is stuck at a prompt");
    await replyBox(page).fill("STOP");
    await button(page, "Send now").click();
    assert.match((await host.next("wake/put", "delivered")).text, /STOP$/);
  },
);

for (const colorScheme of ["light", "dark"]) {
  scenario(
    `the Agents view lists every session, and a closed one offers its resume command, in ${colorScheme}`,
    async (box) => {
      const host = await liveSession(box, "abc", { about: { title: "Fix the importer" } });
      await host.raise({ ...PERMISSION, detail: "--- a\n+++ b\n@@ -1 +1 @@\n-old\n+new\n" });
      const page = await (await browse(box, { colorScheme })).tab();
      await button(page, "Agents").click();
      await lists(page, "Fix the importer");
      await checkAccessible(page, "the sessions");
      await press(page, "Alt+J");
      await showsThread(page, "Fix the importer");
      await checkAccessible(page, "a session");
      await button(page, "Open the prompt").click();
      await showsThread(page, ASKS);
      await checkAccessible(page, "a prompt");
      await page.goBack();
      await host.tell("end");
      await sees(page, "pi --session abc");
      await sees(page, "No agent is running");
    },
  );
}

scenario(
  "a permission is denied with a reason by keys alone, at once and whatever the reason starts with",
  async (box) => {
    const host = await liveSession(box);
    await host.raise({ ...PERMISSION, detail: "echo\n".repeat(300) });
    const page = await (await browse(box)).tab();
    await sees(page, "Press Enter to start");
    await onceDrawn(page, ".head h2", ASKS, (key) => {
      for (const letter of "1 file is enough") document.execCommand("insertText", false, letter);
      key({ key: "Enter", ctrlKey: true });
    });
    await press(page, "Enter");
    await page.getByPlaceholder("Type a number, or a reason to deny").waitFor();
    assert.deepEqual((await host.next("dialog/answer", "taken")).answer, {
      allow: false,
      reason: "1 file is enough",
    });
  },
);
