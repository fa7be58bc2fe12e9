/** A Send holds what the composer shows, goes to those it names, and goes once. */
import assert from "node:assert/strict";
import {
  ACCEPT,
  browse,
  button,
  card,
  gone,
  holdBack,
  holds,
  intercept,
  outgoing,
  press,
  radio,
  repliesIn,
  replyBox,
  saved,
  sees,
  SEND,
  showsThread,
} from "../support/browser.ts";
import { ask, QUEUE } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const failures = /net::ERR_|409/;

/** Keeps a tab from hearing of changes, as if their events were still on the way. */
const deafen = (browser) => browser.context.route("**/events", () => {});

scenario("the composer lists what goes to whom, and links to a pick that is off screen", async (box) => {
  const [a, b] = await Promise.all([box.agent({ name: "A" }), box.agent({ name: "B" })]);
  const asked = await a.send(QUEUE);
  await b.send(`FYI\n\n${"More.\n\n".repeat(60)}The end`, { reply_to: asked.message_id });
  const page = await (await browse(box)).tab({ thread: asked.thread_id });
  await press(page, "2");
  await page.getByPlaceholder("Reply to A…").fill("Thanks, B");
  assert.deepEqual(await outgoing(page), ["Which queue? | SQS | to A", "Your words | to A"]);
  await press(page, "Alt+W");
  assert.deepEqual(await outgoing(page), ["Which queue? | SQS | to A", "Your words | to B"]);
  await page.getByText("The end").scrollIntoViewIfNeeded();
  await button(page, "Which queue?").click();
  await until(async () => (await card(page, "Which queue?").boundingBox()).y > 0);
  await press(page, SEND);
  assert.match((await a.wait({})).reply.body, /^Answered 1 question\.\n\n## .*Answer: SQS$/s);
  assert.equal((await b.wait({})).reply.body, "Thanks, B");
});

scenario("two sessions of one name are told apart, and an arrival does not redirect a draft", async (box) => {
  await box.start();
  const [a, b] = [await box.direct("session-aaaa"), await box.direct("session-bbbb")];
  const { thread_id } = await a.send("From the first", { agent_name: "Codex" });
  const page = await (await browse(box)).tab({ thread: thread_id });
  await replyBox(page).fill("For the first");
  await b.send("From the second", { agent_name: "Codex", reply_to: thread_id });
  await sees(page, "Codex (bbbb)");
  await saved(page);
  await page.reload();
  await holds(page, "For the first");
  assert.deepEqual(await outgoing(page), ["Your words | to Codex (aaaa)"]);
  await press(page, SEND);
  await sees(page, "Sent: ");
  assert.deepEqual((await repliesIn(box, { thread_id }))[0].deliveries.map(({ to }) => to.session), [
    "session-aaaa",
  ]);
});

for (
  const when of [
    "as the person types",
    "before the tab hears of it",
    "while the tab is closed",
    "and seen, before a reload",
  ]
) {
  scenario(`a question that is replaced ${when} stops Send until that is accepted`, async (box) => {
    const agent = await box.agent();
    const asked = await agent.send(ask("Drop staging table?"));
    const browser = await browse(box, { failures });
    if (when.startsWith("before")) await deafen(browser);
    let page = await browser.tab({ thread: asked.thread_id });
    await replyBox(page).fill("Yes, go ahead");
    await saved(page);
    if (when.endsWith("closed")) await page.close();
    await agent.send(ask("Drop PRODUCTION table?"), {
      reply_to: asked.message_id,
      supersedes: [asked.message_id],
    });
    if (when.endsWith("closed")) page = await browser.tab({ thread: asked.thread_id });
    const warning = /“Drop staging table\?” was replaced .* “Drop PRODUCTION table\?”/;
    if (!when.startsWith("before")) await sees(page.locator(".composer"), warning);
    if (when.endsWith("reload")) {
      await until(async () => !(await box.rows())[0].unseen);
      await page.reload();
      await holds(page, "Yes, go ahead");
    }
    await press(page, SEND, SEND);
    await sees(page, "Not sent. Read the warning");
    await sees(page.locator(".composer"), warning);
    await press(page, SEND);
    assert.deepEqual(await repliesIn(box, asked), []);
    await press(page, ACCEPT, SEND);
    assert.equal((await agent.wait({})).reply.body, "Yes, go ahead");
  });
}

scenario("a recommendation for the question that replaced another does not pass the stop", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send(ask("Old?"));
  const page = await (await browse(box)).tab({ thread: thread_id });
  await agent.send(QUEUE, { reply_to: thread_id, supersedes: [thread_id] });
  await sees(page, "was replaced");
  await press(page, "Alt+A", SEND);
  await sees(page, "Not sent. Read the warning");
  await press(page, ACCEPT, SEND);
  assert.match((await agent.wait({})).reply.body, /Answer: Redis/);
});

scenario("a Send that fails after the person has gone elsewhere says so", async (box) => {
  const agent = await box.agent();
  const [first] = [await agent.send(ask("First?")), await agent.send(ask("Second?"))];
  const page = await (await browse(box, { failures })).tab({ thread: first.thread_id });
  const release = await holdBack(page, "**/reply", { onRelease: (route) => route.abort() });
  await press(page, "1", SEND);
  await page.locator(".row").last().click();
  await showsThread(page, "Second?");
  release();
  await sees(page.locator(".toast"), "First?: The Inbox did not answer.");
});

scenario(
  "a thread that is resolved meanwhile stops Send, which reopens it once that is accepted",
  async (box) => {
    const agent = await box.agent();
    const asked = await agent.send(QUEUE);
    const browser = await browse(box, { failures });
    await deafen(browser);
    const page = await browser.tab({ thread: asked.thread_id });
    await press(page, "2");
    await saved(page);
    await agent.call("resolve_message", { message_id: asked.thread_id });
    await press(page, SEND);
    await sees(page.locator(".composer"), "The agent resolved this thread.");
    assert.deepEqual(await repliesIn(box, asked), []);
    await press(page, ACCEPT, SEND);
    assert.match((await agent.wait({})).reply.body, /Answer: SQS/);
  },
);

/** A tab whose first Send gets no answer, after it has landed or not. */
async function afterLostSend(box, { lands, deaf }) {
  const asked = await (await box.agent()).send(QUEUE);
  const browser = await browse(box, { failures });
  if (deaf) await deafen(browser);
  const page = await browser.tab({ thread: asked.thread_id });
  await intercept(page, "**/reply", async (route) => {
    if (lands) await route.fetch();
    await route.abort();
  }, { times: 1 });
  await press(page, "1", "Alt+R");
  await page.keyboard.type("Once");
  await press(page, SEND);
  const words = async () => (await repliesIn(box, asked)).map(({ words }) => words);
  return { asked, browser, page, words };
}

scenario("Retry sends what the composer shows now, and nothing that was erased", async (box) => {
  const { page, words } = await afterLostSend(box, {});
  await sees(page, "Everything is kept");
  assert.deepEqual([await replyBox(page).inputValue(), await radio(page, "Redis").isChecked()], [
    "Once",
    true,
  ]);
  await replyBox(page).fill("");
  await button(page, "Clear").click();
  await gone(page, "Everything is kept");
  await press(page, SEND);
  await sees(page, "Pick an answer or write a reply first.");
  await replyBox(page).fill("Other words");
  await gone(page, "Pick an answer or write a reply first.");
  await press(page, SEND);
  await sees(page, "Sent: Which queue?");
  assert.deepEqual(await words(), ["Other words"]);
});

scenario("Retry delivers nothing again after another tab has sent", async (box) => {
  const { asked, browser, page, words } = await afterLostSend(box, { deaf: true });
  await sees(page, "Everything is kept");
  const other = await browser.tab({ thread: asked.thread_id });
  await press(other, SEND);
  await sees(other, "Sent: Which queue?");
  await button(page, "Retry").click();
  await sees(page, "Sent: Which queue?");
  assert.deepEqual(await words(), ["Once"]);
});

scenario("a Send that landed says so, though its answer was lost", async (box) => {
  const { page, words } = await afterLostSend(box, { lands: true });
  await sees(page, "Sent: Which queue?");
  assert.deepEqual([await page.getByText(/Not sent|Retry/).count(), await words()], [0, ["Once"]]);
});

scenario("a Retry of a Send that had landed is stored once", async (box) => {
  const { page, words } = await afterLostSend(box, { lands: true, deaf: true });
  await sees(page, "Retry cannot send it twice");
  assert.equal(await page.locator(".composer").getByText("Not sent").count(), 0);
  await button(page, "Retry").click();
  await sees(page, "Sent: Which queue?");
  assert.deepEqual(await words(), ["Once"]);
});

scenario("words added after a Send that had landed are kept apart from it", async (box) => {
  const { page, words } = await afterLostSend(box, { lands: true, deaf: true });
  await sees(page, "Everything is kept");
  await replyBox(page).fill("Once, and more");
  await button(page, "Retry").click();
  await sees(page, "Your earlier Send did arrive");
  await holds(page, ", and more");
  await press(page, SEND);
  await until(async () => `${await words()}` === "Once,, and more");
});

scenario("a note with no choice goes to its asker as words, and leaves the question open", async (box) => {
  const [a, b] = await Promise.all([box.agent({ name: "A" }), box.agent({ name: "B" })]);
  const asked = await a.send(QUEUE);
  await b.send("FYI", { reply_to: asked.message_id });
  const page = await (await browse(box)).tab({ thread: asked.thread_id });
  await button(page, "Add a note").click();
  await page.keyboard.type("what does SQS cost?");
  await replyBox(page).fill("Noted");
  assert.deepEqual(await outgoing(page), [
    "Which queue? | Stays open; note: what does SQS cost? | to A",
    "Your words | to A",
  ]);
  await press(page, SEND);
  assert.equal((await a.wait({})).reply.body, "Noted\n\nOn “Which queue?”: what does SQS cost?");
  await until(async () => (await box.thread(asked.thread_id)).messages[0].questions[0].state === "open");
  assert.equal((await box.rows())[0].section, "stopped");
});

scenario("a sent reply shows as typed, and its correction goes to those who got it", async (box) => {
  const [a, b] = await Promise.all([box.agent({ name: "A" }), box.agent({ name: "B" })]);
  const asked = await a.send(ask("Which file?", []));
  const typed = "src/__init__.py is 2*3*4\n> - old\n> + new\n    # indented";
  await box.reply(asked.message_id, typed, {
    questions: [{ key: asked.questions[0].key, revision: 0, answer: { text: "__a__", note: "*b*" } }],
  });
  await a.wait({});
  await b.send("FYI", { reply_to: asked.message_id });
  const page = await (await browse(box)).tab({ thread: asked.thread_id });
  assert.deepEqual(await page.locator(".reply .as-typed").allInnerTexts(), [typed, "__a__", "*b*"]);
  await button(page, "Correct this").first().click();
  await page.keyboard.type("I meant main.py");
  assert.deepEqual(await outgoing(page), ["Your words | to A"]);
  await press(page, SEND);
  assert.match(
    (await a.wait({})).reply.body,
    /^Correction to my reply:\n> src\/__init__.*\n\nI meant main\.py$/,
  );
});

scenario("a second press after a Send has landed posts nothing, while its picks still show", async (box) => {
  const { thread_id } = await (await box.agent()).send(QUEUE);
  const browser = await browse(box);
  await deafen(browser);
  const page = await browser.tab({ thread: thread_id });
  await press(page, "1");
  await saved(page);
  const release = await holdBack(page, "**/threads?*");
  await press(page, SEND);
  await sees(page, "Sent: ");
  await press(page, SEND);
  await until(async () => await page.getByText("Sending…").count() === 0);
  assert.equal(await page.getByText(/^Not sent/).count(), 0);
  release();
  await page.locator(".messages").waitFor({ state: "detached" });
});
