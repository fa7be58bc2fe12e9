/** The open file: its place in the address, the place in it, and its room on a phone. */
import assert from "node:assert/strict";
import { join } from "node:path";
import {
  browse,
  button,
  checkAccessible,
  outgoing,
  PHONE,
  press,
  replyBox,
  saved,
  sees,
} from "../support/browser.ts";
import { write } from "../support/files.ts";
import { liveSession } from "../support/live_session.ts";
import { commentOn, commit, numberOf } from "../support/review.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join("");
/** Its lines wrap, so that no estimate of a file's height is right. */
const DIFF = times(
  500,
  (file) =>
    `--- /dev/null\n+++ b/f${file}.txt\n@@ -0,0 +1,60 @@\n${
      times(60, (line) => `+${file}:${line} ${"word ".repeat(line % 3 * 20)}\n`)
    }`,
);

const opens = (page, name) => page.locator(".viewer h2").getByText(name).waitFor();
const closes = (page) => page.locator(".viewer").waitFor({ state: "detached" });

/** The first line or paragraph that shows, and how far down it is. */
const place = (page) =>
  page.locator(".viewer .content").evaluate((frame) => {
    const topOf = (each) => Math.round(each.getBoundingClientRect().top - frame.getBoundingClientRect().top);
    const first = [...frame.querySelectorAll(".cell > code, .markdown p")].find((each) => topOf(each) >= 0);
    return first && topOf(first) < 200 ? `${first.textContent.slice(0, 12)} at ${topOf(first)}` : "";
  });

async function scrollDown(page, pixels) {
  await page.locator(".viewer [data-file]").first().waitFor();
  await page.locator(".viewer .content").hover();
  const top = await until(() => place(page));
  await page.mouse.wheel(0, pixels);
  return await until(async () => {
    const before = await place(page);
    await page.evaluate(async () => {
      for (let i = 0; i < 10; i++) await new Promise(requestAnimationFrame);
    });
    return before !== top && before === await place(page) && before;
  }, "the scrolling to end");
}

const returnsTo = (page, left) => until(async () => await place(page) === left, `the place ${left}`);

scenario(
  "a reload keeps the open file and the place in it, Back closes it and Forward reopens it",
  async (box) => {
    const agent = await box.agent();
    const attachments = [
      write(join(box.project, "all.diff"), DIFF),
      write(join(box.project, "plan.md"), times(200, (i) => `Step ${i}\n\n`)),
    ];
    const { thread_id } = await agent.send("Work");
    await agent.send("Files", { attachments, reply_to: thread_id });
    const page = await (await browse(box, { failures: /404/ })).tab({ thread: thread_id });
    await page.getByRole("button", { name: "plan.md" }).click();
    const inPlan = await scrollDown(page, 2000);
    await page.reload();
    await returnsTo(page, inPlan);
    await button(page, "Source").click();
    const inSource = await scrollDown(page, 3000);
    await page.reload();
    await returnsTo(page, inSource);

    await page.getByRole("button", { name: "all.diff" }).click();
    await opens(page, "all.diff");
    const inDiff = await scrollDown(page, 400_000);
    await page.goBack();
    await closes(page);
    await sees(page, "plan.md");
    await page.goForward();
    await returnsTo(page, inDiff);
    const diffAddress = page.url();

    const chooser = page.waitForEvent("filechooser");
    await button(page, "Attach a file").click();
    await (await chooser).setFiles(write(join(box.project, "mine.txt"), "My own"));
    await page.locator(".composer .file").click();
    await saved(page);
    await page.reload();
    await sees(page, "My own");
    await press(page, "Escape");
    await button(page, "Send").click();
    await until(() => !page.url().includes("thread="), "the window to move on");
    await page.goto(diffAddress);
    await page.locator(".messages").getByRole("button", { name: "mine.txt" }).click();
    await opens(page, "mine.txt");

    for (let i = 0; i < 6; i++) {
      await box.reply(
        (await agent.send("More", { reply_to: thread_id })).message_id,
        "Yes",
      );
    }
    await agent.wait({});
    await agent.send("Last", { reply_to: thread_id });
    const { messages } = (await box.api(`threads/${thread_id}?fold=true`)).thread;
    assert.deepEqual(messages.flatMap(({ attachments }) => attachments), [], "both posts are folded away");
    await page.reload();
    await sees(page, "My own");
    await page.goto(diffAddress);
    await page.reload();
    await returnsTo(page, inDiff);
    await page.getByRole("button", { name: /^Comment on line/ }).first().waitFor();

    commit(box, { "kept.txt": "Before\n" });
    write(join(box.project, "kept.txt"), "After\n");
    const host = await liveSession(box);
    const { attachment } = await box.api(`sessions/${host.id}/changes`, {});
    await page.goto(`${box.registry.url}/#thread=${host.conversationId}&file=${attachment.id}`);
    await sees(page, "After");

    await page.goto(diffAddress.replace(/file=\w+/, "file=att_gone"));
    await sees(page, "This thread no longer has that file.");
    await until(() => !page.url().includes("file="));
  },
);

scenario("on a phone an open file has the screen, and Send is one tap away", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send("Work", {
    attachments: [write(join(box.project, "a.txt"), times(90, (i) => `Line ${i}\n`))],
  });
  const page = await (await browse(box, PHONE)).tab({ thread: thread_id });
  const hasScreen = async () => (await page.locator(".viewer").boundingBox()).height > 664 * 0.9;
  await page.getByRole("button", { name: "a.txt" }).tap();
  for (const line of [1, 3]) {
    await numberOf(page, line).tap();
    await commentOn(page, `line ${line}`).fill("Why?");
  }
  assert.ok(await hasScreen());
  await button(page, "2 to send").tap();
  assert.equal((await outgoing(page)).length, 2);
  await button(page, "a.txt:1").tap();
  await until(hasScreen);
  await checkAccessible(page);
  await page.setViewportSize(PHONE.viewport);
  await replyBox(page).tap();
  await button(page, "Send").tap();
  assert.match((await agent.wait({})).reply.body, /a\.txt:1.*a\.txt:3/s);
});
