/** Typing is never lost: reloads, crashes, other tabs and failed Sends. */
import assert from "node:assert/strict";
import { browse, button, press, radio, replyBox, saved, sees } from "../support/browser.ts";
import { listener } from "../support/net.ts";
import { QUEUE, scenario, until } from "../support/sandbox.ts";

/** A killed server fails requests, and a new one answers the old session with 409. */
const failures = /net::ERR_|409/;
const holds = (page, text) =>
  until(async () => await replyBox(page).inputValue() === text, `the draft "${text}"`);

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
  await page.route("**/draft", (route) => route.abort());
  await replyBox(page).fill("Quick");
  await page.reload();
  await holds(page, "Quick");
  await page.unrouteAll();
  await page.reload();
  await until(async () => (await box.thread(thread_id)).draft.text === "Quick");
  await replyBox(page).fill("");
  await until(async () => (await box.thread(thread_id)).draft.text === "");
  await page.reload();
  await holds(page, "");
});

scenario("a Send whose answer is lost keeps everything, and its retry is stored once", async (box) => {
  const { thread_id } = await (await box.agent()).send(QUEUE);
  const page = await (await browse(box, { failures })).tab({ thread: thread_id });
  const keys = [];
  await page.route("**/reply", async (route) => {
    keys.push(route.request().postDataJSON().idempotency_key);
    if (keys.length > 2) return route.continue();
    if (keys.length === 2) await box.api(`messages/${thread_id}/reply`, route.request().postDataJSON());
    await route.abort();
  });
  await press(page, "1", "r");
  await page.keyboard.type("Once");
  await press(page, "Control+Enter");
  await sees(page, "Everything is kept");
  assert.deepEqual([await replyBox(page).inputValue(), await radio(page, "Redis").isChecked()], [
    "Once",
    true,
  ]);
  await button(page, "Retry").click();
  await page.locator(".message.reply").waitFor();
  await button(page, "Retry").click();
  await sees(page, "Sent: Which queue?");
  assert.deepEqual([keys.length, new Set(keys).size, (await box.deliveries(thread_id)).length], [3, 1, 1]);
});

scenario("another tab's change is shown, not overwritten", async (box) => {
  const { thread_id } = await (await box.agent()).send(QUEUE);
  const page = await (await browse(box, { failures })).tab({ thread: thread_id });
  await page.route("**/draft", async (route) => {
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

scenario("a thread that the agent resolved meanwhile is reopened to Send", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send(QUEUE);
  const page = await (await browse(box, { failures })).tab({ thread: thread_id });
  await agent.call("resolve_message", { message_id: thread_id });
  await sees(page, "Resolved by the agent");
  await press(page, "2", "Control+Enter");
  await button(page, "Reopen and Send").click();
  assert.match((await agent.wait({})).reply.body, /Answer: SQS/);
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
  await press(tabs[6], "Enter", "1", "Control+Enter");
  assert.match((await agent.wait({})).reply.body, /Answer: Redis/);
});
