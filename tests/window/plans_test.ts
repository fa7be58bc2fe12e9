/** Reviewing a plan in the window. */
import assert from "node:assert/strict";
import { join } from "node:path";
import {
  browse,
  button,
  checkAccessible,
  holds,
  outgoing,
  press,
  radio,
  replyBox,
  sees,
} from "../support/browser.ts";
import { write } from "../support/files.ts";
import { liveSession } from "../support/live_session.ts";
import { commentOn, numberOf, quoted, select } from "../support/review.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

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
  for (const [words, remark] of [["paragraph", "First"], ["A para", ""], ["with", "Second"]]) {
    await select(page, words);
    await button(page, "Comment").click();
    await page.keyboard.type(remark);
    await press(page, "Escape");
  }
  await checkAccessible(page);
  await button(page, "Send").click();
  assert.equal(
    (await agent.wait({})).reply.body,
    "## Comments\n\n### docs/plan.md:15\n```\nsecond of code\n```\nIn code\n\n" +
      "### docs/plan.md:10-11\n```\n- Outer item\n  - Nested item\n```\n> Outer item\n> Nested\n\nOn the list\n\n" +
      "### docs/plan.md:6\n```\nA paragraph with `code that\n```\n> paragraph\n\nFirst\n\n> with\n\nSecond",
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
  await press(page, "Alt+O");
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
  "comments on a plan prompt outlast a reload, stop an Allow, and are the reason of a Deny",
  async (box) => {
    const host = await liveSession(box);
    await host.raise({ kind: "plan", detail: "1. Copy\n2. Drop the table\n" });
    const page = await (await browse(box)).tab();
    await page.locator(".row").click();
    await numberOf(page, 2).click();
    await page.keyboard.type("hunter2 needs it");
    await page.reload();
    await radio(page, "Allow").check();
    await press(page, "Escape");
    await page.locator(".row").click();
    assert.deepEqual([await radio(page, "Allow").isChecked(), await commentOn(page, "line 2").inputValue()], [
      true,
      "hunter2 needs it",
    ]);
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
  "a plan says what it does not draw, takes a drag, and opens the fold that a comment is in",
  async (box) => {
    const plan =
      "Intro [a]\n\n| a | b |\n|-|-|\n| 1 | `ps | rm` |\n\n<details><summary>More</summary>\n\nInside\n\n</details>\n\n[a]: https://example.invalid\n[^b]: Drop it\n";
    const attachments = [write(join(box.project, "plan.md"), plan)];
    const page = await (await browse(box)).tab({
      thread: (await (await box.agent()).send("Plan", { attachments })).thread_id,
    });
    await press(page, "Alt+O");
    await sees(page, "Some words show only under Source: line 5, 14.");
    await numberOf(page, 1).hover();
    await page.mouse.down();
    await numberOf(page, 3).hover();
    await page.mouse.up();
    await commentOn(page, "lines 1–3").press("Escape");
    await page.evaluate(() =>
      getSelection().selectAllChildren(document.querySelector(".document .markdown"))
    );
    await page.locator(".quoting").waitFor();
    await page.keyboard.type("All of it");
    assert.match(await commentOn(page, "lines 1–9").inputValue(), /^> Intro a\n.*\n\nAll of it$/s);
  },
);
