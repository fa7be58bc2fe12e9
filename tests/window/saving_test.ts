/** Typing is never lost: reloads, crashes, other tabs and failed Sends. */
import assert from "node:assert/strict";
import {
  browse,
  button,
  card,
  gone,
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
import { listener } from "../support/net.ts";
import { ask, QUEUE } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

/** A killed server fails requests, and a new one answers the old session with 409. */
const failures = /net::ERR_|409/;

scenario("a draft and picks survive kill -9 and a reload, and an old tab still Sends", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send(QUEUE);
  const browser = await browse(box, { failures });
  const page = await browser.tab({ thread: thread_id });
  await radio(page, "SQS").check();
  await replyBox(page).fill("Saved");
  await saved(page);
  await box.killServer();
  await sees(page, "Disconnected");
  await replyBox(page).fill("Saved, and typed offline");
  await box.start();
  await saved(page);
  await page.locator(".banner").waitFor({ state: "detached" });

  const other = await browser.tab({ thread: thread_id });
  await other.reload();
  await holds(other, "Saved, and typed offline");
  assert.equal(await radio(other, "SQS").isChecked(), true);
  await button(page, "Send").click();
  assert.match((await agent.wait({})).reply.body, /typed offline.*Answer: SQS/s);
  await holds(other, "");
});

scenario("typing survives a reload before its save, and an emptied draft stays empty", async (box) => {
  const { thread_id } = await (await box.agent()).send(QUEUE);
  const page = await (await browse(box, { failures })).tab({ thread: thread_id });
  await intercept(page, "**/draft", (route) => route.abort());
  await replyBox(page).fill("Quick");
  await page.reload();
  await holds(page, "Quick");
  await page.unrouteAll();
  await page.reload();
  await until(async () => (await box.thread(thread_id)).draft.text === "Quick");
  await holds(page, "Quick");
  await replyBox(page).fill("");
  await until(async () => (await box.thread(thread_id)).draft.text === "");
  await page.reload();
  await holds(page, "");
});

scenario("another tab's change is shown, not overwritten", async (box) => {
  const { thread_id } = await (await box.agent()).send(QUEUE);
  const page = await (await browse(box, { failures })).tab({ thread: thread_id });
  await intercept(page, "**/draft", async (route) => {
    await box.api(`threads/${thread_id}/draft`, { revision: 0, text: "Theirs" });
    await route.continue();
  }, { times: 1 });
  await replyBox(page).fill("Mine");
  await sees(page, "Another tab changed this to: Theirs");
  await button(page, "Send").click();
  await sees(page, "Choose which version to keep");
  assert.equal((await box.thread(thread_id)).draft.text, "Theirs");
  await button(page, "Keep mine").click();
  await until(async () => (await box.thread(thread_id)).draft.text === "Mine");
});

scenario(
  "text typed while the server is down survives closing the tab, and then leaves the browser",
  async (box) => {
    const { thread_id } = await (await (await box.start()).direct()).send(`${QUEUE}\n${ask("Name?", [])}`);
    const browser = await browse(box, { failures });
    const page = await browser.tab({ thread: thread_id });
    await box.ok(["stop"]);
    await press(page, "2", "Enter");
    await page.keyboard.type("my answer");
    await replyBox(page).fill("my words");
    await sees(page, "Kept in this browser");
    await page.close();

    await box.start();
    const list = await browser.tab();
    await until(async () => (await box.thread(thread_id)).draft.text === "my words");
    await list.locator(".row").click();
    await saved(list);
    assert.partialDeepStrictEqual((await box.thread(thread_id)).messages[0].questions, [
      { answer: { selected: ["SQS"] } },
      { answer: { text: "my answer" } },
    ]);
    assert.doesNotMatch(await list.evaluate(() => JSON.stringify(localStorage)), /my words|my answer/);
  },
);

scenario("after an agent's resolve, a pick is kept in the browser and says so", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send(QUEUE);
  const page = await (await browse(box, { failures })).tab({ thread: thread_id });
  await agent.call("resolve_message", { message_id: thread_id });
  await sees(page, "The agent resolved this thread.");
  await press(page, "2");
  await sees(page, "1 of 1 question answered · Kept in this browser");
  await page.reload();
  await until(() => radio(page, "SQS").isChecked());
  await press(page, SEND);
  await sees(page, "Not sent. Read the warning");
  await button(page, "Accept").click();
  await press(page, SEND);
  assert.match((await agent.wait({})).reply.body, /Answer: SQS/);
});

scenario("taking back a Skip restores the answer, also after a reload", async (box) => {
  const { thread_id } = await (await box.agent()).send(`${ask("Name?", [])}\n${QUEUE}`);
  const page = await (await browse(box)).tab({ thread: thread_id });
  await page.keyboard.type("a long answer");
  await radio(page, "SQS").check();
  for (const name of ["Name?", "Which queue?"]) await button(card(page, name), "Skip").click();
  await saved(page);
  assert.equal(await radio(page, "SQS").isChecked(), false);
  await page.reload();
  for (const name of ["Name?", "Which queue?"]) await button(card(page, name), "Skipped").click();
  assert.equal(await page.getByRole("textbox", { name: "Your answer" }).inputValue(), "a long answer");
  assert.equal(await radio(page, "SQS").isChecked(), true);
});

scenario("an answer that another tab overtook stays on its card until it is discarded", async (box) => {
  const { thread_id, questions: [{ key }] } = await (await box.agent()).send(ask("Name?", []));
  const page = await (await browse(box, { failures })).tab({ thread: thread_id });
  await intercept(page, "**/picks", (route) => route.abort());
  await page.keyboard.type("mine");
  await box.reply(thread_id, "", { questions: [{ key, revision: 0, answer: { text: "theirs" } }] });
  await sees(page, "Not sent: mine");
  await button(page, "Discard").click();
  await gone(page, "Not sent: mine");
});

scenario("typing saves seldom, and never reads the thread again", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send(ask("Name?"));
  await agent.close();
  const page = await (await browse(box)).tab({ thread: thread_id });
  // Who has gone is settled a moment after the start, which does read the thread.
  await sees(page.locator(".head"), "agent gone");
  await page.locator(".row:not(.fresh)").waitFor();
  const paths = [];
  page.on("request", (request) => paths.push(new URL(request.url()).pathname));
  await press(page, "Alt+R");
  await page.keyboard.type("x".repeat(50), { delay: 40 });
  await saved(page);
  await sees(page, "Draft");
  assert.ok(paths.length <= 20, `${paths}`);
  assert.deepEqual(paths.filter((path) => path.endsWith(thread_id)), []);
});

scenario("eight tabs share one stream through a TCP forward, also after the first closes", async (box) => {
  const agent = await box.agent();
  const forward = listener(box, async (client) => {
    const server = await Deno.connect({ hostname: "127.0.0.1", port: box.registry.port });
    await Promise.allSettled([
      client.readable.pipeTo(server.writable),
      server.readable.pipeTo(client.writable),
    ]);
  });
  const browser = await browse(box);
  let streams = 0;
  browser.context.on("request", (request) => streams += request.url().endsWith("/events"));
  const tabs = [];
  while (tabs.length < 8) tabs.push(await browser.tab({ base: `http://localhost:${forward.port}` }));
  await agent.send("To eight");
  for (const page of tabs) await sees(page, "To eight");
  assert.equal(streams, 1);
  await tabs.shift().close();
  await agent.send(QUEUE);
  for (const page of tabs) await sees(page, "Which queue?");
  await press(tabs[6], "Enter");
  await showsThread(tabs[6], "Which queue?");
  await press(tabs[6], "1", SEND);
  assert.match((await agent.wait({})).reply.body, /Answer: Redis/);
});

scenario("a tab takes no draft from another that is still open, and so cannot send it again", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send("Anything?");
  const browser = await browse(box, { failures });
  const [page, idle] = [await browser.tab({ thread: thread_id }), await browser.tab()];
  await intercept(page, "**/draft", (route) => route.abort());
  await replyBox(page).fill("Only once");
  await sees(page, "Kept in this browser");
  await box.killServer();
  await sees(idle, "Disconnected");
  await box.start();
  await idle.locator(".row").click();
  await showsThread(idle, "Anything?");
  await holds(idle, "");
  await page.unrouteAll();
  await press(page, SEND);
  await sees(idle, "Only once");
  assert.deepEqual([await outgoing(idle), (await box.thread(thread_id)).draft.text], [[], ""]);
});

scenario("a Send whose draft was saved unheard leaves no draft behind", async (box) => {
  const { thread_id } = await (await box.agent()).send("Anything?");
  const browser = await browse(box, { failures });
  await browser.context.route("**/events", () => {});
  const page = await browser.tab({ thread: thread_id });
  await intercept(page, "**/draft", async (route) => {
    await route.fetch();
    await route.abort();
  });
  await replyBox(page).fill("Only once");
  await press(page, SEND);
  await sees(page, "Everything is kept");
  await page.unrouteAll({ behavior: "wait" });
  await press(page, SEND);
  await sees(page, "Sent: ");
  assert.deepEqual([(await repliesIn(box, { thread_id })).length, (await box.thread(thread_id)).draft.text], [
    1,
    "",
  ]);
});
