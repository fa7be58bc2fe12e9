/** Reviewing a diff or a plan in the window. */
import assert from "node:assert/strict";
import { join } from "node:path";
import {
  browse,
  button,
  checkAccessible,
  holdBack,
  holds,
  outgoing,
  press,
  radio,
  repliesIn,
  replyBox,
  saved,
  sees,
  SEND,
  think,
} from "../support/browser.ts";
import { liveSession } from "../support/live_session.ts";
import { COMMENTS_TEXT, fileOf, GUIDE, numberOf, workToReview, writeComments } from "../support/review.ts";
import { scenario, until, write } from "../support/sandbox.ts";

const paths = (page) => page.locator(".file-diff .path").allTextContents();
const commentOn = (page, lines) => page.getByRole("textbox", { name: `Comment on ${lines}` });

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

/** Selects from the start of one text to the end of another, in the open file. */
async function select(page, from, to = from) {
  await page.locator(".viewer [data-file]").first().getByText(to).first().waitFor();
  await page.evaluate(([from, to]) => {
    const walker = document.createTreeWalker(
      document.querySelector(".viewer .content"),
      NodeFilter.SHOW_TEXT,
    );
    const nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    const [start, end] = [from, to].map((text) => nodes.find(({ data }) => data.includes(text)));
    getSelection().setBaseAndExtent(start, start.data.indexOf(from), end, end.data.indexOf(to) + to.length);
  }, [from, to]);
  await page.locator(".quoting").waitFor();
}

async function quoted(page, from, to) {
  await replyBox(page).fill("");
  await select(page, from, to);
  await button(page, "Quote").click();
  return (await replyBox(page).inputValue()).trimEnd();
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
    assert.ok((await agent.wait({})).reply.body.endsWith(`Answer: Request changes\n\n${COMMENTS_TEXT}`));
    await until(async () => await page.locator(".comment.sent").count() === 3);
    assert.deepEqual([await outgoing(page), await page.locator(".comment textarea").count()], [[], 0]);
  },
);

scenario("a review works by keys, and the key that ends a comment sends nothing", async (box) => {
  const { agent, sent, page } = await openReview(box);
  const focused = (name) => page.locator(`:focus[aria-label="Comment on ${name}"]`).waitFor();
  await press(page, ".");
  await focused("line 3 (before the change)");
  await press(page, "]", ".");
  await focused("line 1");
  await press(page, ",");
  await focused("line 12 (before the change)");
  await press(page, "ArrowDown");
  await focused("line 12");
  await press(page, "Shift+ArrowDown");
  await focused("line 13");
  await press(page, "c");
  await page.keyboard.type("every one");
  await press(page, SEND, SEND, "v");
  await sees(page, "1 viewed");
  await think(page);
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
  await button(page, "Close the file").tap();
  await radio(page, "Approve").tap();
  await button(page, "src/backoff.ts:2-4").tap();
  await commentOn(page, "lines 2–4").waitFor();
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
  await press(page, "o");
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
    await press(page, "o");
    await sees(page, "line 1 of 0");
    await until(async () => {
      await page.locator(".viewer .content").evaluate((each) => each.scrollTop = each.scrollHeight);
      return page.getByText("line 100 of 499").isVisible();
    });
    await until(async () => await page.locator(".cell").count() < 300);
    assert.equal(await fetched(), true);
  },
);

const PLAN = `---
owner: payments
---
# The plan

A paragraph with \`code that
wraps\` and goes
on to a third line.

- Outer item
  - Nested item

\`\`\`
first of code
second of code
\`\`\`

| Step | Cost |
| --- | --- |
| Copy rows | an hour |
`;

scenario("quotes and comments have the source's lines, in a plan and in a log", async (box) => {
  const agent = await box.agent();
  const files = {
    "docs/plan.md": `\ufeff${PLAN.replaceAll("\n", "\r\n")}`,
    "web/plan.md": "Other",
    "run.log": "1%\r99%\nfailed here\n",
  };
  const attachments = Object.entries(files).map(([name, text]) => write(join(box.project, name), text));
  const { thread_id } = await agent.send("Plans", { attachments });
  const page = await (await browse(box)).tab({ thread: thread_id });
  await page.getByRole("button", { name: "run.log" }).click();
  assert.equal(await quoted(page, "failed"), "In run.log, line 2:\n> failed");
  await page.getByRole("button", { name: "docs/plan.md" }).click();
  for (
    const [text, line] of [["payments", 2], ["and goes", 7], ["third", 8], ["Outer", 10], ["Nested", 11], [
      "second of",
      15,
    ], ["an hour", 20]]
  ) {
    assert.equal(await quoted(page, text), `In docs/plan.md, line ${line}:\n> ${text}`);
  }
  assert.match(
    await quoted(page, "second of", "Step"),
    /^In docs\/plan\.md, lines 15–18:\n> second of code\n[>\s]*Step$/,
  );

  await replyBox(page).fill("");
  await holds(page, "");
  await numberOf(page, 15).click();
  await page.keyboard.type("In code");
  await select(page, "Outer", "Nested");
  await button(page, "Comment").click();
  await page.keyboard.type("On the list");
  await checkAccessible(page);
  await button(page, "Send").click();
  assert.equal(
    (await agent.wait({})).reply.body,
    "## Comments\n\n### docs/plan.md:15\n```\nsecond of code\n```\nIn code\n\n" +
      "### docs/plan.md:10-11\n```\n- Outer item\n  - Nested item\n```\nOn the list",
  );
});

scenario("a new version of a plan shows as its changes, also when the first is folded away", async (box) => {
  const agent = await box.agent();
  const attachments = [write(join(box.project, "plan.md"), "Keep\nBack up first\n")];
  const { thread_id } = await agent.send("First", { attachments });
  for (let i = 0; i < 6; i++) {
    await box.reply((await agent.send("More", { reply_to: thread_id })).message_id, "Yes");
  }
  await agent.wait({});
  write(attachments[0], "Keep\nJust do it\n");
  await agent.send("Second", { attachments, reply_to: thread_id });
  const page = await (await browse(box)).tab({ thread: thread_id });
  assert.equal(await page.getByRole("button", { name: "plan.md" }).count(), 1);
  await press(page, "o");
  await button(page, "Changes since the last version").click();
  await numberOf(page, 2, "old").click();
  await page.keyboard.type("Keep this");
  await until(async () => `${await outgoing(page)}` === "plan.md:2 | Keep this | to test-agent");
  await button(page, "Send").click();
  assert.equal(
    (await agent.wait({})).reply.body,
    "## Comments\n\n### plan.md:2 (an earlier version)\n```\nBack up first\n```\nKeep this",
  );
});

scenario(
  "comments on a plan prompt stay in the page, stop an Allow, and are the reason of a Deny",
  async (box) => {
    const host = await liveSession(box);
    await host.raise({ kind: "plan", detail: "1. Copy\n2. Drop the table\n" });
    const page = await (await browse(box)).tab();
    await page.locator(".row").click();
    await numberOf(page, 2).click();
    await page.keyboard.type("hunter2 needs it");
    await radio(page, "Allow").check();
    await button(page, "Send").click();
    await sees(page, "Comments go only with Deny");
    await radio(page, "Deny").check();
    await button(page, "Send").click();
    await until(() => host.requests().length);
    assert.partialDeepStrictEqual(host.requests().map(({ params }) => params), [
      {
        answer: {
          allow: false,
          reason: "## Comments\n\n### plan:2\n```\n2. Drop the table\n```\nhunter2 needs it",
        },
      },
    ]);
    assert.deepEqual([
      box.holding("hunter2"),
      /hunter2/.test(await page.evaluate(() => JSON.stringify(localStorage))),
    ], [[], false]);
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
  await press(page, "o");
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

scenario(
  "a plan says what it does not draw, takes a drag, and opens the fold that a comment is in",
  async (box) => {
    const plan =
      "Intro [a]\n\n| a | b |\n|-|-|\n| 1 | `ps | rm` |\n\n<details><summary>More</summary>\n\nInside\n\n</details>\n\n[a]: https://example.invalid\n[^b]: Drop it\n";
    const attachments = [write(join(box.project, "plan.md"), plan)];
    const page = await (await browse(box)).tab({
      thread: (await (await box.agent()).send("Plan", { attachments })).thread_id,
    });
    await press(page, "o");
    await sees(page, "Some words show only under Source: line 5, 14.");
    await numberOf(page, 1).hover();
    await page.mouse.down();
    await numberOf(page, 3).hover();
    await page.mouse.up();
    await commentOn(page, "lines 1–3").waitFor();
    await page.evaluate(() =>
      getSelection().selectAllChildren(document.querySelector(".document .markdown"))
    );
    await button(page, "Comment").click();
    await page.keyboard.type("All of it");
    assert.equal(await commentOn(page, "lines 1–9").inputValue(), "All of it");
  },
);
