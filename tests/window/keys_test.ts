/** Answering in the window: the keys, the cards, and what must not move. */
import assert from "node:assert/strict";
import {
  browse,
  button,
  card,
  press,
  radio,
  replyBox,
  saved,
  sees,
  SEND,
  showsThread,
} from "../support/browser.ts";
import { ask, QUEUE } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const focused = (page) => page.evaluate(() => document.activeElement.outerHTML.slice(0, 120));

scenario("ten agents are answered at two keystrokes a thread", async (box) => {
  const agents = await Promise.all(Array.from({ length: 10 }, () => box.agent()));
  for (const [i, agent] of agents.entries()) await agent.send(ask(`Q${i}?`, [`a${i}`, `b${i}`, `c${i}`]));
  const waits = agents.map((agent) => agent.wait({}));
  const page = await (await browse(box)).tab();
  await until(async () => await page.title() === "(10) Inbox");
  assert.match(decodeURIComponent(await page.locator("link[rel=icon]").getAttribute("href")), />9\+</);
  await press(page, "Enter");
  for (let i = 0; i < 10; i++) {
    await showsThread(page, `Q${i}?`);
    await press(page, `${i % 3 + 1}`, SEND);
  }
  for (const [i, { reply }] of (await Promise.all(waits)).entries()) {
    assert.ok(reply.body.endsWith(`Answer: ${"abc"[i % 3]}${i}`), reply.body);
  }
  await sees(page, "All answered");
  await until(async () => await page.title() === "Inbox");
});

scenario("what arrives moves neither the focus nor the next key's target", async (box) => {
  const agent = await box.agent();
  const mine = await agent.send(`${ask("First?")}\n${ask("Second?")}`);
  const next = await agent.send(ask("Next?"));
  const page = await (await browse(box)).tab();
  await press(page, "Enter");
  await showsThread(page, "First?");
  await press(page, "1", "r");
  await page.keyboard.type("je z");
  const before = await focused(page);
  const urgent = await agent.send(QUEUE);
  await agent.send(ask("Third?"), { reply_to: mine.message_id });
  await sees(page, "Third?");
  await page.locator(".section.stopped .row").waitFor();
  assert.equal(await focused(page), before);
  await page.keyboard.type("1/?");
  assert.equal(await replyBox(page).inputValue(), "je z1/?");

  await press(page, "Escape", "2", SEND);
  const { reply } = await agent.wait({ thread_id: mine.thread_id });
  assert.match(reply.body, /je z1\/\?.*First\?.*Answer: Yes.*Second\?.*Answer: No$/s);
  await showsThread(page, "Next?");
  for (const { thread_id } of [next, urgent]) assert.deepEqual(await box.deliveries(thread_id), []);
});

scenario("a key during IME composition does nothing", async (box) => {
  const { thread_id } = await (await box.agent()).send(ask("Ship?"));
  const page = await (await browse(box)).tab({ thread: thread_id });
  const keydown = (init) => page.locator("body").dispatchEvent("keydown", init);
  await keydown({ key: "e", isComposing: true });
  await keydown({ key: "1", isComposing: true });
  await keydown({ key: "2" });
  await saved(page);
  assert.partialDeepStrictEqual(await box.thread(thread_id), {
    resolved_at: null,
    messages: [{ questions: [{ revision: 1, answer: { selected: ["No"] } }] }],
  });
});

scenario("cards take recommendations, Other, a note and a skip, across messages in one Send", async (box) => {
  const agent = await box.agent();
  const old = await agent.send(ask("Withdrawn?", ["Gone"]));
  await agent.send(`${QUEUE}\n${ask("Regions?", ["EU", "US"], "-multi")}`, {
    reply_to: old.message_id,
    supersedes: [old.message_id],
  });
  await agent.send(`:::question\nName?\nRecommended: fast\n:::\n${ask("Later?")}`, {
    reply_to: old.message_id,
  });
  const page = await (await browse(box)).tab({ thread: old.thread_id });
  await sees(page, "Withdrawn by the agent");
  assert.equal(await radio(page, "Gone").isDisabled(), true);
  assert.equal(await page.locator("input:checked").count(), 0, "a recommendation is never preselected");

  await press(page, "a", "n", "1", "2", "1", "3");
  await page.keyboard.type("Brazil");
  await button(card(page, "Later?"), "Skip").click();
  await button(card(page, "Which queue?"), "Add a note").click();
  await page.keyboard.type("staging only");
  await press(page, SEND);
  assert.match(
    (await agent.wait({})).reply.body,
    /^Answered 4 .*Redis \(your recommendation\)\nNote: staging only.*Answer:\n- US\n- Other: Brazil.*> fast.*Skipped$/s,
  );
  await page.locator(".row").click();
  await card(page, "Which queue?").getByText("Sent").waitFor();
  await sees(page, "Delivered to test-agent");
});

scenario("resolve can be undone, and offers to tell a stopped agent", async (box) => {
  const agent = await box.agent();
  const plain = await agent.send(ask("Plain?"));
  const stopped = await agent.send(QUEUE);
  const page = await (await browse(box)).tab({ thread: plain.thread_id });
  await press(page, "e");
  await showsThread(page, "Which queue?");
  assert.equal((await box.thread(plain.thread_id)).resolved_by, "person");
  await press(page, "z");
  await showsThread(page, "Plain?");
  assert.equal((await box.thread(plain.thread_id)).resolved_at, null);

  await page.goBack();
  await showsThread(page, "Which queue?");
  await press(page, "e");
  await button(page, "Tell it and resolve").click();
  assert.match((await agent.wait({})).reply.body, /not approval/);
  await until(async () => (await box.thread(stopped.thread_id)).resolved_at);
});

scenario("j and k walk the list, and a long thread folds what was read", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send("Step 0");
  for (let i = 1; i < 7; i++) await agent.send(`Step ${i}`, { reply_to: thread_id });
  await box.api(`threads/${thread_id}/seen`, { seq: 99 });
  await agent.send(ask("Top?"));
  const page = await (await browse(box)).tab();
  await press(page, "j", "j");
  await showsThread(page, "Step 0");
  assert.ok(page.url().endsWith(`#thread=${thread_id}`));
  assert.equal(await page.locator(".message").count(), 3);
  await button(page, "Show 4 earlier messages").click();
  await page.locator(".message").nth(6).waitFor();
  await press(page, "k");
  await showsThread(page, "Top?");
  await press(page, "Escape");
  await sees(page, "1 thread waiting on you");
});

scenario("a pick by key brings its question into view", async (box) => {
  const { thread_id } = await (await box.agent()).send(`${"A paragraph.\n\n".repeat(60)}${QUEUE}`);
  const page = await (await browse(box)).tab({ thread: thread_id });
  const isOnScreen = async () => (await radio(page, "SQS").boundingBox()).y < page.viewportSize().height;
  assert.equal(await isOnScreen(), false);
  await press(page, "2");
  await until(isOnScreen);
});

scenario("the Quote button stays out of the way until a drag has ended", async (box) => {
  const { thread_id } = await (await box.agent()).send("A line that is long enough to drag over.");
  const page = await (await browse(box)).tab({ thread: thread_id });
  const { x, y, height } = await page.locator(".message .markdown p").boundingBox();
  await page.mouse.move(x + 1, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 100, y + height / 2, { steps: 5 });
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  assert.equal(await page.locator(".quoting").count(), 0);
  await page.mouse.up();
  await page.locator(".quoting").waitFor();
});
