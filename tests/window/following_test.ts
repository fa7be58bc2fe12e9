/** A conversation keeps its end, its buttons and the person's place while its session works. */
import assert from "node:assert/strict";
import {
  browse,
  button,
  gone,
  holdBack,
  press,
  ready,
  replyBox,
  sees,
  SEND,
  showsThread,
} from "../support/browser.ts";
import { liveSession, PERMISSION } from "../support/live_session.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const lines = (count, word) => Array.from({ length: count }, (_, i) => `${word} ${i}`).join("\n\n");
const toEnd = (page) =>
  page.locator(".messages").evaluate((frame) => frame.scrollHeight - frame.scrollTop - frame.clientHeight);
const isAtEnd = (page) => until(async () => await toEnd(page) < 5, "the conversation to be at its end");

async function send(page, words) {
  await replyBox(page).fill(words);
  await ready(page);
  await press(page, SEND);
  await page.locator(".post", { hasText: words }).waitFor();
}

scenario("a conversation follows whatever grows at its end, and a Send returns it there", async (box) => {
  const host = await liveSession(box);
  await host.finishTurn(lines(40, "Earlier"));
  const page = await (await browse(box)).tab({ thread: host.conversationId });
  await sees(page, "Earlier 0");
  assert.ok(await toEnd(page) > 100);
  await send(page, "Go on");
  await host.next("wake/put", "delivered");
  await isAtEnd(page);
  const changesAt = (await button(page, "Changes").boundingBox()).x;

  await host.startTurn();
  await sees(page, "Working for");
  await isAtEnd(page);
  assert.equal((await button(page, "Changes").boundingBox()).x, changesAt);
  await host.endTurn({ words: "Short" });
  await sees(page.locator(".messages"), "Short");
  await isAtEnd(page);

  await host.finishTurn(lines(40, "Long"));
  const start = page.locator(".messages").getByText("Long 0", { exact: true });
  await until(async () => (await start.boundingBox()).y < 250, "a long answer to show from its top");
  await host.finishTurn("Not yet read");
  await sees(page.locator(".messages"), "Not yet read");
  assert.ok((await start.boundingBox()).y > 0);
});

scenario("words sent to a session that is stopped at a prompt do not lead away from it", async (box) => {
  const [blocked, other] = [await liveSession(box, "blocked"), await liveSession(box, "other")];
  await other.finishTurn("Done");
  await blocked.startTurn("Blocked");
  await blocked.raise();
  const page = await (await browse(box)).tab({ thread: blocked.conversationId });
  await send(page, "And then the docs");
  await sees(page, "It is stuck at a prompt");
  await ready(page);
  await showsThread(page, "Blocked");
});

scenario("steps that are read after a prompt has shown do not push its request out of sight", async (box) => {
  const host = await liveSession(box);
  await host.finishTurn(lines(40, "Earlier"));
  await host.startTurn("Clean up");
  for (const id of "abcdef") await host.notify("turn/step", { id, state: "done", title: `Step ${id}` });
  await host.raise();
  const page = await (await browse(box)).tab();
  const release = await holdBack(page, "**/steps*");
  await page.locator(".row").click();
  await page.locator(".question.current").waitFor();
  await isAtEnd(page);
  release();
  await sees(page, "Step f");
  await until(async () => await toEnd(page) < 20, "no more than a margin to be out of sight");
  await gone(page, "These choices cover");
});

scenario("a second prompt does not take the first one's place under the pointer", async (box) => {
  const host = await liveSession(box);
  await host.finishTurn(lines(40, "Earlier"));
  await host.startTurn("Clean up");
  await host.raise({ ...PERMISSION, detail: "ls" });
  const page = await (await browse(box)).tab({ thread: host.conversationId });
  await page.locator(".question.current").waitFor();
  await isAtEnd(page);
  const allow = page.locator(".choice", { hasText: "Allow" });
  const { y } = await allow.boundingBox();
  await host.raise({ ...PERMISSION, detail: "git push --force" });
  await allow.nth(1).waitFor();
  await page.evaluate(() =>
    new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))
  );
  assert.ok(Math.abs((await allow.first().boundingBox()).y - y) < 10, "the first Allow is where it was");
});
