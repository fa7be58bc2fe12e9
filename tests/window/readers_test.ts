/** Words reach the asker that they were written to, and the composer says who that is. */
import assert from "node:assert/strict";
import {
  browse,
  button,
  card,
  checkAccessible,
  holds,
  outgoing,
  press,
  repliesIn,
  replyBox,
  saved,
  sees,
  SEND,
} from "../support/browser.ts";
import { ask, QUEUE } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

/** An agent's question, and then a script's in the same thread. */
async function besideScript(box, ...args) {
  const agent = await box.agent({ name: "A" });
  const { thread_id } = await agent.send(QUEUE, { thread: "release" });
  const asking = box.run(["ask", "--thread", "release", ...args]);
  await until(async () => (await box.thread(thread_id)).messages[1]);
  const page = await (await browse(box, { viewport: { width: 1280, height: 1200 } })).tab({
    thread: thread_id,
  });
  return { agent, asking, page };
}

scenario("words typed while answering one asker do not go to a script that asked later", async (box) => {
  const { agent, asking, page } = await besideScript(box, "Release name?");
  await press(page, "2", "Alt+R");
  await page.keyboard.type("thanks");
  assert.deepEqual(await outgoing(page), ["Which queue? | SQS | to A", "Your words | to A"]);
  await checkAccessible(page);
  await press(page, SEND);
  assert.match((await agent.wait({})).reply.body, /thanks.*Answer: SQS/s);
  await page.locator(".row").click();
  await card(page, "Release name?").getByRole("textbox").fill("Otter");
  await press(page, SEND);
  assert.equal((await asking).stdout, "Otter\n");
});

scenario("the composer says that words with no answer end a script", async (box) => {
  const { asking, page } = await besideScript(box, "Region?", "EU", "US");
  await button(card(page, "Region?"), "Add a note").click();
  await page.keyboard.type("which is cheaper?");
  assert.match(`${await outgoing(page)}`, /^Region\? \| No answer, which ends the script; note: /);
  await button(page, "Clear").click();
  await replyBox(page).fill("which is cheaper?");
  assert.match(`${await outgoing(page)}`, /^Region\? \| No answer, which ends the script \| /);
  await press(page, SEND);
  assert.match((await asking).stderr, /The reply has no answer/);
});

scenario("who gets the words is kept with the draft", async (box) => {
  const [a, b] = await Promise.all([box.agent({ name: "A" }), box.agent({ name: "B" })]);
  const { thread_id } = await a.send("From A");
  await b.send("From B", { reply_to: thread_id });
  const page = await (await browse(box)).tab({ thread: thread_id });
  await page.keyboard.type("To both");
  await saved(page);
  await page.getByRole("checkbox", { name: "A", exact: true }).check();
  await until(async () => (await box.thread(thread_id)).draft.written_for.also?.length);
  await page.reload();
  await holds(page, "To both");
  await press(page, SEND);
  for (const agent of [a, b]) assert.equal((await agent.wait({})).reply.body, "To both");
});

scenario("a correction goes to one asker, and takes back the decision that the answer made", async (box) => {
  const [a, b] = await Promise.all([box.agent({ name: "A" }), box.agent({ name: "B" })]);
  const first = await a.send(QUEUE);
  const second = await b.send(ask("Ship?"), { reply_to: first.thread_id });
  const entry = ({ message_id, questions: [{ key }] }, label) => (
    { message_id, key, revision: 0, answer: { selected: [label], remember: true } }
  );
  await box.reply(first.message_id, "", { questions: [entry(first, "SQS"), entry(second, "Yes")] });
  for (const agent of [a, b]) await agent.wait({});
  const page = await (await browse(box)).tab({ thread: first.thread_id });
  await button(page, "Correct this").first().click();
  await page.keyboard.type("Redis after all");
  assert.deepEqual(await outgoing(page), ["Your words | Deletes 1 decision | to A"]);
  await button(page, "Correct this").last().click();
  await sees(page, "Your draft is for another agent");
  await press(page, SEND);
  assert.equal(
    (await a.wait({})).reply.body,
    "Correction to my answer to “Which queue?”:\n> SQS\n\nI take back the decision “Which queue? → SQS”.\n\nRedis after all",
  );
  assert.deepEqual((await box.api("decisions")).decisions.map(({ text }) => text), ["Ship? → Yes"]);
  assert.equal((await repliesIn(box, first))[1].deliveries.length, 1);
});
