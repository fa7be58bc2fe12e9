/** Remembering an answer, and the Decisions view. */
import assert from "node:assert/strict";
import {
  browse,
  button,
  checkAccessible,
  gone,
  outgoing,
  press,
  repliesIn,
  saved,
  sees,
  SEND,
  showsThread,
} from "../support/browser.ts";
import { answer, remember } from "../support/decisions.ts";
import { liveSession } from "../support/live_session.ts";
import { QUEUE } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const kept = async (box) => `${(await box.api("decisions")).decisions.map(({ text }) => text)}`;
const rememberBox = (page) => page.getByRole("checkbox", { name: "Remember for this project" });

scenario(
  "only the person ticks Remember, sees what is kept, and can replace the earlier answer",
  async (box) => {
    const agent = await box.agent();
    await remember(box, agent);
    const { thread_id } = await agent.send(
      QUEUE.replace("Recommended", "Decision: when answered\nRecommended"),
    );
    const page = await (await browse(box)).tab({ thread: thread_id });
    await sees(page, "The agent suggests this");
    assert.match(await page.locator(".earlier").textContent(), /^You decided on .*: Which queue\? → SQS$/);
    await press(page, "Alt+A");
    await saved(page);
    assert.equal(await rememberBox(page).isChecked(), false);
    await press(page, "Alt+M");
    await sees(page, "New sessions will read: Which queue? → Redis");
    await page.getByRole("checkbox", { name: "Replace Which queue? → SQS" }).check();
    await until(async () => (await box.thread(thread_id)).messages[0].questions[0].answer.replaces);
    await answer(box, await agent.send(QUEUE), { other: "Kafka", remember: true });
    await page.reload();
    assert.ok(await page.getByRole("checkbox", { name: "Replace Which queue? → SQS" }).isChecked());
    await until(async () => `${await outgoing(page)}` === "Which queue? | Redis | Remember | to test-agent");
    await checkAccessible(page);
    await press(page, SEND);
    await until(async () => await kept(box) === "Which queue? → Redis,Which queue? → Kafka");
  },
);

scenario("a prompt has no Remember box", async (box) => {
  await (await liveSession(box)).raise();
  const page = await (await browse(box)).tab();
  await page.locator(".row").click();
  await page.locator(".question").waitFor();
  assert.equal(await rememberBox(page).count(), 0);
});

scenario("the Decisions view adds, rewords, searches and deletes, and leads to the thread", async (box) => {
  const agent = await box.agent();
  await remember(box, agent);
  const drafted = await agent.send("Something else");
  await box.api(`threads/${drafted.thread_id}/draft`, { revision: 0, text: "Half-writ" });
  const page = await (await browse(box)).tab({ thread: drafted.thread_id });
  await button(page, "Decisions").click();
  await page.getByRole("textbox", { name: "New decision" }).fill("Use <b>tabs</b>");
  await press(page, SEND);
  const row = page.getByRole("listitem").filter({ hasText: "tabs" });
  await button(row, "Reword").click();
  await page.getByRole("textbox", { name: "Decision", exact: true }).fill("Use spaces, not tabs");
  await checkAccessible(page);
  await press(page, "Enter");
  await until(async () => await kept(box) === "Use spaces, not tabs,Which queue? → SQS");
  await page.getByRole("searchbox").fill("SPACES");
  await gone(page, "Which queue?");
  await button(row, "Delete").click();
  await button(page, "Delete decision").click();
  await sees(page, "No decision holds");
  await page.getByRole("searchbox").fill("");
  await page.getByRole("link", { name: "Its thread" }).click();
  await showsThread(page, "Which queue?");
  await button(page, "Delete thread").click();
  await sees(page, "Decisions that you kept from it stay.");
  assert.deepEqual(await repliesIn(box, drafted), []);
});

scenario("a script's question shows as it was typed", async (box) => {
  await box.start();
  const asking = box.run(["ask", "Remove *a* or __b__?", "*a*", "`b`"], { input: "# 1\n![x](y.png)" });
  const page = await (await browse(box)).tab({
    thread: (await until(async () => (await box.rows())[0])).thread_id,
  });
  await showsThread(page, "Remove *a* or __b__?");
  assert.deepEqual(await page.locator(".question .as-typed").allTextContents(), [
    "Remove *a* or __b__?",
    "# 1\n![x](y.png)",
    "a script waits for the answer",
    "*a*",
    "`b`",
  ]);
  await press(page, "1", SEND);
  assert.equal((await asking).stdout, "*a*\n");
});
