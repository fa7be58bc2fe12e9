/** A host's prompts in the window, at the end of their conversation. */
import assert from "node:assert/strict";
import {
  ACCEPT,
  browse,
  button,
  checkAccessible,
  gone,
  holds,
  lists,
  onceDrawn,
  outgoing,
  press,
  radio,
  replyBox,
  sees,
  SEND,
  showsThread,
} from "../support/browser.ts";
import { liveSession, PERMISSION } from "../support/live_session.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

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
    await page.locator(".question.current").waitFor();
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
    await sees(page, "Pick an answer or write a reply first.");
    await press(page, "2", "Enter");
    await page.keyboard.type("hunter2");
    assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /hunter2/);
    await press(page, SEND);
    assert.deepEqual((await host.next("dialog/answer", "taken")).answer, { allow: false, reason: "hunter2" });
    await sees(page, "Pi took your answer.");
    await showsThread(page, "Pi");
  },
);

scenario("a plan is drawn as Markdown, and says which words that hides", async (box) => {
  const detail = "[//]: # (Drop the table)\n\n| Step |\n|---|\n| `ls | xargs rm` |";
  await (await liveSession(box)).raise({ kind: "plan", detail });
  const page = await (await browse(box)).tab();
  await page.locator(".row").click();
  await page.locator(".plan table").waitFor();
  await sees(page, "Some words show only under Source: line 1, 5.");
  await button(page, "Source").click();
  await page.locator(".plan .cell").first().waitFor();
  assert.deepEqual(await page.locator(".plan code").allTextContents(), detail.split("\n"));
});

scenario(
  "a prompt stands under its task, and the next takes its place and is not allowed at once",
  async (box) => {
    const host = await liveSession(box);
    await host.startTurn("Clean the build");
    const first = await host.raise();
    const page = await (await browse(box)).tab();
    await lists(page, "Clean the build");
    await press(page, "Enter");
    await page.locator(".question.current").waitFor();
    assert.match(await page.locator(".messages").innerText(), /Clean the build.*rm -rf build/s);
    await checkAccessible(page);
    await press(page, "1", SEND);
    await host.next("dialog/answer", "taken");
    await host.notify("dialog/close", { key: first.key });
    await gone(page, "rm -rf build");

    await onceDrawn(page, ".detail", "git push --force", (key) => {
      document.execCommand("insertText", false, "1");
      key({ key: "Enter", ctrlKey: true });
    });
    const second = await host.raise({ ...PERMISSION, detail: "git push --force" });
    await sees(page, "Not sent: this had only just appeared");
    assert.deepEqual([await radio(page, "Allow").isChecked(), host.requests().length], [true, 1]);

    await host.notify("dialog/close", { key: second.key });
    await sees(page, "This prompt has closed.");
    await host.raise({ ...PERMISSION, detail: "git push --force" });
    await page.locator(".question:not(.locked)").waitFor();
    await press(page, SEND);
    await sees(page, "Pick an answer or write a reply first.");
    assert.equal(host.requests().length, 1);
  },
);

scenario("an answer to a prompt goes alone, and no second press sends the draft beside it", async (box) => {
  const host = await liveSession(box);
  await host.startTurn("Clean the build");
  const page = await (await browse(box)).tab({ thread: host.conversationId });
  await page.keyboard.type("Afterwards, ");
  await host.raise();
  await page.locator(".question").waitFor();
  await page.keyboard.type("run the te");
  await radio(page, "Allow").check();
  assert.deepEqual(await outgoing(page), ["Allow | to Pi's prompt. Your reply stays here. | Clear"]);
  await onceDrawn(page, ".toast", "Pi took your answer.", (key) => key({ key: "Enter", ctrlKey: true }));
  await press(page, SEND);
  await host.next("dialog/answer", "taken");
  await sees(page, "Not sent: this had only just appeared");
  await holds(page, "Afterwards, run the te");
});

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

scenario(
  "a permission is denied with a reason by keys alone, at once and whatever the reason starts with",
  async (box) => {
    const host = await liveSession(box);
    await host.raise({ ...PERMISSION, detail: "echo\n".repeat(300) });
    const page = await (await browse(box)).tab();
    await sees(page, "Press Enter to start");
    await onceDrawn(page, ".prompt", "Run this command?", (key) => {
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

scenario("a card that covers the end of a long command says so", async (box) => {
  const host = await liveSession(box);
  await host.raise({ ...PERMISSION, detail: `${"echo\n".repeat(300)}rm -rf /` });
  const page = await (await browse(box)).tab({ thread: host.conversationId });
  await sees(page, "These choices cover part");
  await page.locator(".messages").evaluate((each) => each.scrollTo(0, each.scrollHeight));
  await gone(page, "These choices cover part");
});

scenario("a Send that was meant for a prompt which has just closed does not send the draft", async (box) => {
  const host = await liveSession(box);
  await host.startTurn("Clean the build");
  const page = await (await browse(box)).tab({ thread: host.conversationId });
  await page.keyboard.type("Afterwards, drop the");
  const { key } = await host.raise();
  await radio(page, "Deny").check();
  // A Deny is never dimmed, so nothing shows the end of the moment that the prompt began.
  await page.waitForTimeout(600);
  await onceDrawn(
    page,
    ".open-prompt [role=status]",
    "This prompt has closed.",
    (key) => key({ key: "Enter", ctrlKey: true }),
  );
  await host.notify("dialog/close", { key });
  await sees(page, "Not sent: this had only just appeared");
  await holds(page, "Afterwards, drop the");
});

scenario(
  "of two open prompts the first keeps its reason, and the second then takes the keys",
  async (box) => {
    const host = await liveSession(box);
    const { key } = await host.raise();
    await host.raise({ ...PERMISSION, detail: "git push" });
    const page = await (await browse(box)).tab({ thread: host.conversationId });
    await page.locator(".question").nth(1).waitFor();
    await page.locator(".typed").first().focus();
    await press(page, "2", "Enter");
    await page.keyboard.type("too risky");
    await press(page, SEND);
    const asked = await host.next("dialog/answer", "taken");
    assert.deepEqual([asked.key, asked.answer], [key, { allow: false, reason: "too risky" }]);
    await host.notify("dialog/close", { key });
    await gone(page.locator(".messages"), "rm -rf build");
    await press(page, "1");
    assert.deepEqual(await outgoing(page), ["Allow | to Pi's prompt | Clear"]);
  },
);

scenario("the step to the next permission shows its command, and not only its choices", async (box) => {
  const host = await liveSession(box);
  await host.startTurn("Clean the build");
  await host.raise();
  await host.raise({ ...PERMISSION, detail: "git push\n".repeat(3) });
  const page = await (await browse(box)).tab({ thread: host.conversationId });
  await page.locator(".question").nth(1).waitFor();
  await page.locator(".typed").first().focus();
  await page.locator(".messages").evaluate((each) => each.scrollTo(0, 0));
  await sees(page, "These choices cover part");
  await press(page, "Alt+N");
  await gone(page, "These choices cover part");
});

scenario("an Allow that was picked earlier is held when the window moves on to it", async (box) => {
  const host = await liveSession(box);
  await host.raise();
  await (await liveSession(box, "s/2")).ask("Queue");
  const page = await (await browse(box)).tab({ thread: host.conversationId });
  await radio(page, "Allow").check();
  await page.locator(".row", { hasText: "Queue" }).click();
  await radio(page, "SQS").check();
  await press(page, SEND);
  await radio(page, "Allow").waitFor();
  await page.waitForTimeout(600);
  await press(page, SEND);
  await until(async () => host.requests().length || await page.getByText("Read the warning").count());
  assert.deepEqual(host.requests(), []);
  await press(page, ACCEPT, SEND);
  assert.equal((await host.next("dialog/answer", "taken")).answer.allow, true);
});
