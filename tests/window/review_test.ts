/** Reviewing a diff in the window. */
import assert from "node:assert/strict";
import { join } from "node:path";
import {
  browse,
  button,
  checkAccessible,
  doubled,
  holdBack,
  holds,
  outgoing,
  press,
  radio,
  repliesIn,
  saved,
  sees,
  SEND,
} from "../support/browser.ts";
import { write } from "../support/files.ts";
import {
  changesRequested,
  commentOn,
  fileOf,
  GUIDE,
  numberOf,
  quoted,
  workToReview,
  writeComments,
} from "../support/review.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const paths = (page) => page.locator(".file-diff .path").allTextContents();

async function openReview(box, options) {
  workToReview(box);
  const agent = await box.agent();
  const sent = await agent.send(GUIDE, { diff: "HEAD" });
  const browser = await browse(box, options);
  const page = await browser.tab({ thread: sent.thread_id });
  await page.getByRole("button", { name: "changes.diff" }).click();
  await fileOf(page, "src/retry.ts").waitFor();
  return { agent, sent, browser, page };
}

scenario(
  "comments on a guided diff outlive a reload and a kill, show in a second tab, and stay once sent",
  async (box) => {
    const { agent, sent, browser, page } = await openReview(box, { failures: /net::ERR_|409/ });
    assert.deepEqual(await paths(page), ["src/retry.ts", "src/backoff.ts", "deno.lock", "docs/notes.txt"]);
    assert.deepEqual(await page.locator(".chapter > h3").allTextContents(), ["Retries", "Other changes"]);
    assert.equal(await fileOf(page, "deno.lock").locator(".cell").count(), 0);
    await page.locator(".cell.added .hljs-number.changed", { hasText: "8" }).waitFor();
    await writeComments(page);
    await saved(page);
    await checkAccessible(page);

    await box.killServer();
    await commentOn(page, "line 3").fill("Eight is");
    await box.start();
    await page.reload();
    await button(page, "src/retry.ts:3").click();
    await commentOn(page, "line 3").press("End");
    await page.keyboard.type(" a lot.");
    await saved(page);
    const second = await browser.tab({ thread: sent.thread_id });
    assert.deepEqual(await outgoing(second), [
      "src/retry.ts:3 | Eight is a lot. | to test-agent",
      "src/retry.ts:12 (before the change) | Was this too quick? | to test-agent",
      "src/backoff.ts:2-4 | Cap it at 30 s. | to test-agent",
    ]);
    await press(second, "2", SEND);
    assert.ok((await agent.wait({})).reply.body.endsWith(changesRequested(sent.thread_id)));
    await until(async () => await page.locator(".comment.sent").count() === 3);
    assert.deepEqual([await outgoing(page), await page.locator(".comment textarea").count()], [[], 0]);
  },
);

scenario("a review works by keys, and the key that ends a comment sends nothing", async (box) => {
  const { agent, sent, page } = await openReview(box);
  const focused = (name) => page.locator(`:focus[aria-label="Comment on ${name}"]`).waitFor();
  await press(page, "Alt+Period");
  await focused("line 3 (before the change)");
  await press(page, "Alt+Shift+Period", "Alt+Period");
  await focused("line 1");
  await press(page, "Alt+Comma");
  await focused("line 12 (before the change)");
  await press(page, "ArrowDown");
  await focused("line 12");
  await press(page, "Shift+ArrowDown");
  await focused("line 13");
  await page.keyboard.type("every one");
  await doubled(page, SEND);
  await press(page, "Alt+Shift+V");
  await sees(page, "1 viewed");
  assert.deepEqual(await repliesIn(box, sent), []);
  await press(page, SEND);
  assert.match((await agent.wait({})).reply.body, /### src\/retry\.ts:12-13\n.*\nevery one$/s);
});

scenario(
  "side by side, a drag over the numbers makes a range, and a quote has the file's own lines",
  async (box) => {
    const { page } = await openReview(box);
    await page.locator(".cell.added .hljs-title", { hasText: "backoff" }).last().waitFor();
    assert.equal(await quoted(page, "Runs a job"), "In src/retry.ts, line 5:\n> Runs a job");
    await button(page, "Side by side").click();
    const retry = fileOf(page, "src/retry.ts");
    const row = retry.locator(".cells", { hasText: "MOST_TRIES = 3" });
    assert.deepEqual(await row.locator("code").allTextContents(), [
      "const MOST_TRIES = 3;",
      "const MOST_TRIES = 8;",
    ]);
    await numberOf(retry, 13, "old").hover();
    await page.mouse.down();
    await numberOf(retry, 12, "old").hover();
    await page.mouse.up();
    await commentOn(page, "lines 12–13 (before the change)").fill("Old");
    await button(page, "Delete the comment on lines 12–13 (before the change)").click();
    await until(async () => (await outgoing(page)).length === 1);
  },
);

scenario("at phone width a review is read, commented on and sent", async (box) => {
  const phone = {
    viewport: { width: 375, height: 667 },
    hasTouch: true,
    isMobile: true,
    colorScheme: "dark",
  };
  const { agent, page } = await openReview(box, phone);
  await button(page, "4 files").tap();
  await page.getByRole("navigation", { name: "Files" }).getByText("backoff.ts").tap();
  for (const line of [2, 4]) await numberOf(fileOf(page, "src/backoff.ts"), line).tap();
  await commentOn(page, "lines 2–4").fill("Cap it.");
  await button(page, "Approve").tap();
  await button(page, "Close the file").tap();
  assert.ok(await radio(page, "Approve").isChecked());
  await button(page, "src/backoff.ts:2-4").tap();
  await commentOn(page, "lines 2–4").waitFor();
  await button(page, "2 to send").tap();
  await checkAccessible(page);
  await button(page, "Send").tap();
  assert.match((await agent.wait({})).reply.body, /Answer: Approve\n.*backoff\.ts:2-4\n.*\nCap it\.$/s);
});

scenario("in a second diff, only the files that have not changed stay ticked", async (box) => {
  const { agent, sent, page } = await openReview(box);
  for (const path of ["src/retry.ts", "src/backoff.ts"]) {
    await fileOf(page, path).getByRole("checkbox").check();
  }
  write(join(box.project, "src/backoff.ts"), "export const backoff = () => 1;\n");
  await agent.send("Again", { diff: "HEAD", reply_to: sent.thread_id });
  await page.reload();
  await sees(page.locator(".messages"), "Again");
  await press(page, "Alt+O");
  await sees(page, "1 viewed");
  assert.ok(await fileOf(page, "src/retry.ts").getByRole("checkbox").isChecked());
});

scenario(
  "a diff of 50,000 lines is drawn where it is looked at, and its code comes only then",
  async (box) => {
    const lines = (file) => Array.from({ length: 100 }, (_, i) => `+line ${i + 1} of ${file}\n`).join("");
    const patch = Array.from(
      { length: 500 },
      (_, i) => `--- /dev/null\n+++ b/f${i}.txt\n@@ -0,0 +1,100 @@\n${lines(i)}`,
    );
    write(join(box.project, "big.PATCH"), patch.join(""));
    const { thread_id } = await (await box.agent()).send("Big", { attachments: ["big.PATCH"] });
    const browser = await browse(box);
    const scripts = [];
    browser.context.on(
      "response",
      (response) => response.url().endsWith(".js") && scripts.push(response.text()),
    );
    const page = await browser.tab({ thread: thread_id });
    const fetched = async () =>
      /rename from|Side by side|flowchart/.test((await Promise.all(scripts)).join());
    assert.equal(await fetched(), false);
    await press(page, "Alt+O");
    await sees(page, "line 1 of 0");
    await until(async () => {
      await page.locator(".viewer .content").evaluate((each) => each.scrollTop = each.scrollHeight);
      return page.getByText("line 100 of 499").isVisible();
    });
    await until(async () => await page.locator(".cell").count() < 300);
    assert.equal(await fetched(), true);
  },
);

scenario(
  "Shift extends the comment that is being written, and never moves it to another hunk",
  async (box) => {
    const { page } = await openReview(box);
    const retry = fileOf(page, "src/retry.ts");
    for (const line of [3, 9, 14]) {
      await numberOf(retry, line).click();
      await commentOn(page, `line ${line}`).fill(`At ${line}`);
    }
    for (const [line, to] of [[9, 11], [3, 15]]) {
      await commentOn(page, `line ${line}`).click();
      await numberOf(retry, to).click({ modifiers: ["Shift"] });
    }
    await commentOn(page, "line 15").waitFor();
    await sees(page, "so this is a comment of its own");
    assert.deepEqual((await outgoing(page)).map((each) => each.split(" | ", 2).join(" ")), [
      "src/retry.ts:3 At 3",
      "src/retry.ts:9-11 At 9",
      "src/retry.ts:14 At 14",
    ]);
  },
);

scenario("two tabs' comments on different lines are both kept", async (box) => {
  const { sent, page } = await openReview(box, { failures: /409/ });
  const release = await holdBack(page, "**/draft");
  await numberOf(fileOf(page, "src/retry.ts"), 3).click();
  await commentOn(page, "line 3").fill("Mine");
  const { sha256 } = (await box.thread(sent.thread_id)).messages[0].attachments[0];
  const comments = [{ sha256, path: "src/retry.ts", from: 12, to: 12, text: "Theirs" }];
  await box.api(`threads/${sent.thread_id}/draft`, { revision: 0, text: "Words", comments });
  release();
  await until(async () =>
    `${(await box.thread(sent.thread_id)).draft.comments.map(({ text }) => text)}` === "Theirs,Mine"
  );
  await holds(page, "Words");
});

scenario("a jump in a diff of many files with wrapped lines lands on its file", async (box) => {
  const patch = Array.from(
    { length: 300 },
    (_, i) => `--- /dev/null\n+++ b/f${i}.txt\n@@ -0,0 +1,120 @@\n${`+${"word ".repeat(40)}\n`.repeat(120)}`,
  );
  const attachments = [write(join(box.project, "wide.diff"), patch.join(""))];
  const page = await (await browse(box)).tab({
    thread: (await (await box.agent()).send("Wide", { attachments })).thread_id,
  });
  await press(page, "Alt+O");
  for (const name of ["f14.txt", "f8.txt"]) {
    await page.getByRole("navigation", { name: "Files" }).getByText(name, { exact: true }).click();
    await page.evaluate(async () => {
      for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
    });
    const [file, pane] = [
      await fileOf(page, name).boundingBox(),
      await page.locator(".viewer .content").boundingBox(),
    ];
    assert.ok(Math.abs(file.y - pane.y) < 2, `${name} is ${file.y - pane.y} px down`);
  }
});
