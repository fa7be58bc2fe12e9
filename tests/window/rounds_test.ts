/** A session's changes in the window, and the later rounds of a review. */
import assert from "node:assert/strict";
import { join } from "node:path";
import {
  ACCEPT,
  browse,
  button,
  checkAccessible,
  gone,
  holdBack,
  outgoing,
  press,
  radio,
  ready,
  repliesIn,
  saved,
  sees,
  SEND,
} from "../support/browser.ts";
import { read, write } from "../support/files.ts";
import { liveSession } from "../support/live_session.ts";
import {
  commentAt,
  commentOn,
  commit,
  earlierComments,
  editsIn,
  fileOf,
  numberOf,
  quoted,
  select,
} from "../support/review.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const numbered = (name) => Array.from({ length: 90 }, (_, i) => `${name} line ${i + 1}\n`).join("");

/** Commits files of numbered lines, and returns a way to replace a line of one. */
function filesToEdit(box, ...names) {
  commit(box, Object.fromEntries(names.map((name) => [name, numbered(name)])));
  return (name, from, to) =>
    write(join(box.project, name), read(join(box.project, name)).replace(`${from}\n`, `${to}\n`));
}

/** Waits until a reading of the page is as expected, and shows the difference if it never is. */
async function shows(reading, expected) {
  await until(async () => `${await reading()}` === `${expected}`).catch(async () =>
    assert.deepEqual(await reading(), expected)
  );
}

const places = async (page) => (await outgoing(page)).map((each) => each.split(" | ")[0]);

scenario(
  "Changes takes comments on any line, which outlive a reload, newer snapshots and the session",
  async (box) => {
    const edit = filesToEdit(box, "a", "b");
    const host = await liveSession(box);
    const page = await (await browse(box, { failures: /status of [45]/ })).tab({
      thread: host.conversationId,
    });
    await button(page, "Changes").click();
    await sees(page, "Nothing differs");
    const [gitFolder, aside] = [join(box.project, ".git"), join(box.home, "aside")];
    Deno.renameSync(gitFolder, aside);
    await button(page, "Changes").click();
    await sees(page, "Its changes could not be read");
    Deno.renameSync(aside, gitFolder);
    box.git(box.project, "checkout", "-q", "-b", "work");
    edit("a", "a line 40", "a forty");
    commit(box, {});
    edit("b", "b line 10", "b ten");
    await press(page, "Alt+U");
    await button(page, "2 files").waitFor();
    const base = page.getByRole("combobox", { name: "Which changes" });
    await base.selectOption("Uncommitted");
    await shows(() => editsIn(page), ["b line 10", "b ten"]);
    await base.selectOption("Whole branch");
    await button(page, "2 files").waitFor();

    await button(page, "Show more above line 37").click();
    await button(page, "Show 16 unchanged lines").waitFor();
    await commentAt(page, "a", 20, "Far above");
    await button(page, "Show more below line 43").click();
    await button(page, "Show 27 unchanged lines").waitFor();
    await button(fileOf(page, "a"), "Show the whole file").click();
    await fileOf(page, "a").locator(".gap").first().waitFor({ state: "detached" });
    await saved(page);
    await page.reload();
    await button(page, "a:20").click();
    assert.equal(await commentOn(page, "line 20").inputValue(), "Far above");
    await sees(page, "a line 17");

    edit("b", "b ten", "b 10");
    write(join(box.project, "huge.log"), "x".repeat(30_000_000));
    await host.finishTurn("Edited");
    await sees(page, "The working tree has changed");
    await button(page, "Show it as it is now").click();
    await sees(page.locator(".snapshot-notes"), "huge.log");
    await sees(page, "Send also holds 1 comment on another snapshot");
    await commentAt(page, "b", 10, "Words");
    const { name } = await host.listed();
    assert.deepEqual(await outgoing(page), [`a:20 | Far above | to ${name}`, `b:10 | Words | to ${name}`]);
    await checkAccessible(page);
    await press(page, SEND);
    const { text } = await host.next("wake/put", "delivered");
    assert.match(text, /### a:20\n```\na line 20\n```\nFar above\n\n### b:10\n```\nb 10\n```\nWords/);

    await host.tell("end");
    await page.goto("about:blank");
    await page.goto(`${box.registry.url}/#thread=${host.conversationId}`);
    await button(page, "a:20").click();
    await sees(page, "Its session has closed");
    await sees(page.locator(".comment.sent"), "Far above");
    assert.equal(await button(page, "Changes").count(), 0);
  },
);

scenario(
  "a second diff opens as what has changed since the review, with the earlier comments",
  async (box) => {
    const edit = filesToEdit(box, "a", "b", "c", "d");
    for (const name of "abcd") edit(name, `${name} line 10`, `${name} ten`);
    const agent = await box.agent();
    const { thread_id } = await agent.send("First", { diff: "HEAD" });
    const page = await (await browse(box, { viewport: { width: 1280, height: 1600 } })).tab({
      thread: thread_id,
    });
    await press(page, "Alt+O");
    for (const name of "abc") await commentAt(page, name, 10, `On ${name}`);
    for (const name of "bd") await fileOf(page, name).getByRole("checkbox").check();
    await press(page, SEND);
    await agent.wait({});
    await page.locator(".messages").waitFor({ state: "detached" });
    edit("a", "a ten", "a 10");
    edit("a", "a line 1", "a top\na line 1");
    edit("c", "c ten", "c line 10");
    await agent.send("Second", { diff: "HEAD", reply_to: thread_id });
    await page.locator(".row").first().click();
    await sees(page.locator(".messages"), "Second");
    const release = await holdBack(page, "**/since");
    await Promise.all([page.waitForRequest("**/since"), press(page, "Alt+O")]);
    assert.equal(await page.locator(".file-diff").count(), 0);
    release();
    await shows(() => editsIn(page), ["a top", "a ten", "a 10", "c ten", "c line 10"]);
    const [onA, onB] = ["a 10 | Changed since | On a", "b ten | Not changed since | On b"];
    assert.deepEqual(await earlierComments(page), [onA, onB, "c ten | Changed since | On c"]);
    assert.equal(await fileOf(page, "b").locator(".cell").count(), 7);
    await commentAt(page, "a", 10, "Was better", "old");
    await commentAt(page, "a", 11, "Is worse");
    await checkAccessible(page);

    await button(page, "All changes").click();
    await shows(() => earlierComments(page), [onA, onB, "top | Changed since | On c"]);
    assert.ok(await fileOf(page, "c").getByText("c ten").isVisible());
    assert.ok(await fileOf(page, "b").getByRole("checkbox").isChecked());
    assert.equal(await fileOf(page, "d").locator(".cell").count(), 0);
    await press(page, SEND);
    assert.equal(
      (await agent.wait({})).reply.body,
      "## Comments\n\n### a:10 (an earlier version)\n```\na ten\n```\nWas better\n\n### a:11\n```\na 10\n```\nIs worse",
    );
  },
);

scenario("a plan's second version has the comments on its first, in a file and in a prompt", async (box) => {
  const [first, second] = ["Copy\n\nDrop the table\n", "Back up\n\nCopy\n\nRename the table\n"];
  const carried = ["Copy | Not changed since | How?", "Rename the table | Changed since | No"];
  const browser = await browse(box);
  async function comment(page) {
    for (const [line, text] of [[1, "How?"], [3, "No"]]) {
      await numberOf(page, line).click();
      await commentOn(page, `line ${line}`).fill(text);
    }
  }
  async function checkSecond(page, whole) {
    await shows(() => earlierComments(page), carried);
    assert.deepEqual(await editsIn(page), ["Back up", "", "Drop the table", "Rename the table"]);
    await button(page, whole).click();
    await page.locator(".document").waitFor();
    await shows(() => earlierComments(page), carried);
  }

  const agent = await box.agent();
  const attachments = [write(join(box.project, "plan.md"), first)];
  const { thread_id } = await agent.send("First", { attachments });
  const page = await browser.tab({ thread: thread_id });
  await press(page, "Alt+O");
  await comment(page);
  await button(page, "Send").click();
  await agent.wait({});
  await page.locator(".messages").waitFor({ state: "detached" });
  write(attachments[0], second);
  await agent.send("Second", { attachments, reply_to: thread_id });
  await page.locator(".row").first().click();
  await sees(page.locator(".messages"), "Second");
  await press(page, "Alt+O");
  await checkSecond(page, "Whole file");

  const host = await liveSession(box);
  await host.raise({ kind: "plan", detail: first });
  const other = await browser.tab({ thread: host.conversationId });
  await comment(other);
  await radio(other, "Deny").check();
  await button(other, "Send").click();
  await host.next("dialog/answer", "taken");
  await gone(other, "Drop the table");
  await host.raise({ kind: "plan", detail: second });
  await checkSecond(other, "Whole plan");
});

scenario("Approve names its diff, and a newer one stops it, also from inside a fold", async (box) => {
  const edit = filesToEdit(box, "a");
  edit("a", "a line 10", "a ten");
  const agent = await box.agent();
  const sent = await agent.send(":::review\nMerge?\n:::", { diff: "HEAD" });
  const browser = await browse(box);
  const page = await browser.tab({ thread: sent.thread_id });
  await press(page, "Alt+O");
  await button(page, "Approve").click();
  await saved(page);
  assert.match((await outgoing(page))[0], /^Merge\? \| Approve \| changes\.diff of \d+:\d+/);
  const more = async () => {
    for (let i = 0; i < 12; i++) await agent.send("More", { reply_to: sent.thread_id });
  };
  await more();
  edit("a", "a ten", "a 10");
  await agent.send("Newer", { diff: "HEAD", reply_to: sent.thread_id });
  const stop = "A newer version of changes.diff has come";
  await sees(page, stop);
  await more();
  await box.api(`threads/${sent.thread_id}/seen`, {
    seq: (await box.thread(sent.thread_id)).messages.at(-1).seq,
  });

  const later = await browser.tab({ thread: sent.thread_id });
  assert.equal(await later.getByText("Newer", { exact: true }).count(), 0);
  await press(later, SEND);
  await sees(later, "Not sent. Read the warning");
  assert.deepEqual(await repliesIn(box, sent), []);
  await button(later, "Open it").click();
  await sees(later, "a 10");
  await press(later, ACCEPT);
  await ready(later);
  await press(later, SEND);
  assert.match((await agent.wait({})).reply.body, /Answer: Approve\n.*It does not cover the newer version/);
});

scenario(
  "a selection over hunks and files is not cut in silence, and Shift keeps to the side of both ends",
  async (box) => {
    const edit = filesToEdit(box, "a", "b");
    for (const [name, line] of [["a", 10], ["a", 40], ["b", 10]]) edit(name, `${name} line ${line}`, "new");
    const { thread_id } = await (await box.agent()).send("Look", { diff: "HEAD" });
    const page = await (await browse(box)).tab({ thread: thread_id });
    await press(page, "Alt+O");
    assert.equal(
      await quoted(page, "a line 43", "b line 7"),
      "In a, line 43:\n> a line 43\n\nIn b, line 7:\n> b line 7",
    );
    for (
      const [from, to, place] of [["a line 13", "a line 38", "a:37-38"], ["a line 43", "b line 7", "b:7"]]
    ) {
      await select(page, from, to);
      await button(page, "Comment").click();
      await sees(page, `this one is only on ${place}.`);
      await page.keyboard.press("Escape");
    }
    const a = fileOf(page, "a");
    for (const [from, to] of [[[8], [10, "old"]], [[40, "old"], [40]]]) {
      await numberOf(a, ...from).click();
      await page.keyboard.type("Range");
      await numberOf(a, ...to).click({ modifiers: ["Shift"] });
    }
    await shows(async () => (await places(page)).slice(0, 2), ["a:8-10 (before the change)", "a:40"]);
  },
);

scenario(
  "the next round opens also once it is committed, and leads to a comment that is still open",
  async (box) => {
    const edit = filesToEdit(box, "a", "b");
    box.git(box.project, "checkout", "-q", "-b", "work");
    const host = await liveSession(box);
    for (const name of "ab") edit(name, `${name} line 10`, `${name} ten`);
    const page = await (await browse(box)).tab({ thread: host.conversationId });
    await button(page, "Changes").click();
    const base = page.getByRole("combobox", { name: "Which changes" });
    await base.waitFor();
    await Promise.all([page.waitForResponse("**/changes"), base.selectOption("Uncommitted")]);
    await commentAt(page, "b", 10, "Passed over");
    await press(page, SEND);
    await host.next("wake/put", "delivered");
    commit(box, { a: numbered("rewritten") });
    await host.finishTurn("Committed");
    await button(page, "Show it as it is now").click();
    await sees(page, "Since your review");
    await button(page, "1 earlier comment, 1 on unchanged lines").click();
    await until(async () => {
      const { y } = await page.locator(".viewer .comment", { hasText: "Passed over" }).boundingBox();
      return y > 0 && y < 800;
    }, "the comment to be on screen");

    await commentAt(page, "b", 10, "Once");
    await holdBack(page, "**/files/*");
    await button(page.locator(".outgoing"), "b:10").click();
    await page.keyboard.type(" more");
    assert.equal(await commentOn(page, "line 10").inputValue(), "Once more");
  },
);
