/** Answering in the window: the keys, the cards, and what must not move. */
import assert from "node:assert/strict";
import {
  browse,
  button,
  card,
  holds,
  press,
  radio,
  replyBox,
  RESOLVE,
  sees,
  SEND,
  showsThread,
} from "../support/browser.ts";
import { CHORDS } from "../../window/basics/chords.ts";
import { ask, QUEUE } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const focused = (page) => page.evaluate(() => document.activeElement.outerHTML.slice(0, 120));

scenario("ten agents are answered at two keystrokes a thread, which are those on screen", async (box) => {
  const agents = await Promise.all(Array.from({ length: 10 }, () => box.agent()));
  for (const [i, agent] of agents.entries()) await agent.send(ask(`Q${i}?`, [`a${i}`, `b${i}`, `c${i}`]));
  const waits = agents.map((agent) => agent.wait({}));
  const page = await (await browse(box)).tab();
  await until(async () => await page.title() === "(10) Inbox");
  assert.match(decodeURIComponent(await page.locator("link[rel=icon]").getAttribute("href")), />9\+</);
  await sees(page, "Press Enter to start");
  await press(page, "Enter");
  for (let i = 0; i < 10; i++) {
    await showsThread(page, `Q${i}?`);
    await page.getByPlaceholder("Type a number").and(page.locator(":focus")).waitFor();
    const number = await page.locator(".choice kbd:visible").nth(i % 3).textContent();
    const chord = await page.locator(".composer .primary kbd:visible").textContent();
    await press(page, number, chord.replace("Ctrl ", "Control+"));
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
  await press(page, "1", "Alt+R");
  await page.keyboard.type("je z");
  const before = await focused(page);
  const urgent = await agent.send(QUEUE);
  await agent.send(ask("Third?"), { reply_to: mine.message_id });
  await sees(page, "Third?");
  await page.locator(".section.stopped .row").waitFor();
  assert.equal(await focused(page), before);
  await page.keyboard.type("1/?");
  assert.equal(await replyBox(page).inputValue(), "je z1/?");

  await press(page, "Alt+N", "2", SEND);
  const { reply } = await agent.wait({ thread_id: mine.thread_id });
  assert.match(reply.body, /je z1\/\?.*First\?.*Answer: Yes.*Second\?.*Answer: No$/s);
  await showsThread(page, "Next?");
  for (const { thread_id } of [next, urgent]) assert.deepEqual(await box.deliveries(thread_id), []);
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

  await press(page, "Alt+A", "Alt+N", "2", "Enter", "Alt+P");
  await card(page, "Regions?").getByRole("checkbox", { name: "Other" }).click();
  await page.keyboard.type("Brazil");
  await button(card(page, "Later?"), "Skip").click();
  await card(page, "Which queue?").getByText("Which queue?").click();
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
  await press(page, RESOLVE);
  await showsThread(page, "Which queue?");
  assert.equal((await box.thread(plain.thread_id)).resolved_by, "person");
  await press(page, "Alt+Z");
  await showsThread(page, "Plain?");
  assert.equal((await box.thread(plain.thread_id)).resolved_at, null);

  await page.goBack();
  await showsThread(page, "Which queue?");
  await press(page, RESOLVE);
  await button(page, "Tell it and resolve").click();
  assert.match((await agent.wait({})).reply.body, /not approval/);
  await until(async () => (await box.thread(stopped.thread_id)).resolved_at);
});

scenario("the arrows and the chords walk the list, and a long thread folds what was read", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send("Step 0");
  for (let i = 1; i < 7; i++) await agent.send(`Step ${i}`, { reply_to: thread_id });
  await box.api(`threads/${thread_id}/seen`, { seq: 99 });
  await agent.send(ask("Top?"));
  const page = await (await browse(box)).tab();
  await press(page, "ArrowDown", "ArrowDown", "Enter");
  await showsThread(page, "Step 0");
  assert.ok(page.url().endsWith(`#thread=${thread_id}`));
  assert.equal(await page.locator(".message").count(), 3);
  await button(page, "Show 4 earlier messages").click();
  await page.locator(".message").nth(6).waitFor();
  await press(page, "Alt+K");
  await showsThread(page, "Top?");
  await press(page, "Escape");
  await sees(page, "1 thread waiting on you");
});

scenario("the palette lists every command with its chord, and runs one on the selected text", async (box) => {
  const { thread_id } = await (await box.agent()).send("Worth quoting");
  const page = await (await browse(box)).tab({ thread: thread_id });
  await page.locator(".message .markdown p").selectText();
  await page.locator(".quoting").waitFor();
  await press(page, "Control+K");
  const listed = await page.getByRole("option").locator("kbd").allTextContents();
  assert.equal(new Set(listed).size, Object.keys(CHORDS).length - 1, "all but the palette's own");
  await page.keyboard.type("quote");
  await press(page, "Enter");
  await page.keyboard.type("Why?");
  await holds(page, "> Worth quoting\n\nWhy?");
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
