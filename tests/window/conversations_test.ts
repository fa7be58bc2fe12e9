/** Every session is a conversation, and every one that has stopped is in the list. */
import assert from "node:assert/strict";
import {
  ACCEPT,
  browse,
  button,
  checkAccessible,
  gone,
  holds,
  lists,
  press,
  replyBox,
  saved,
  sees,
  SEND,
  showsThread,
} from "../support/browser.ts";
import { liveSession } from "../support/live_session.ts";
import { QUEUE } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const sectionsOf = (page) =>
  page.locator(".section").evaluateAll((all) =>
    all.map((each) =>
      `${each.classList[1]}: ${[...each.querySelectorAll(".subject")].map((row) => row.textContent)}`
    )
  );

for (const colorScheme of ["light", "dark"]) {
  scenario(
    `six sessions that stopped in six ways are six rows, above one that works, in ${colorScheme}`,
    async (box) => {
      const started = async (task) => {
        const host = await liveSession(box, task);
        await host.startTurn(task);
        return host;
      };
      await (await started("Finished")).endTurn({ words: "Done, ready for review" });
      await (await started("Plain question")).endTurn({
        words: "Which store do you want?\n\n- Redis\n- SQS",
      });
      await (await started("Failed")).endTurn({ outcome: "failed", error: "Usage limit reached" });
      await (await started("Blocked")).raise();
      const asking = await started("Asked");
      await asking.ask("A question");
      await asking.endTurn({ words: "I have asked in the Inbox." });
      await (await started("Crashed")).tell("end");
      await started("Working");
      const page = await (await browse(box, { colorScheme })).tab();
      await until(async () => await page.title() === "(6) Inbox");
      await sees(page, "6 threads waiting on you");
      assert.deepEqual(await sectionsOf(page), [
        "stopped: Blocked,Failed,Crashed,A question",
        "finished: Finished,Plain question",
        "working: Working",
        "quiet: Asked",
      ]);
      for (const text of ["Usage limit reached", "Done, ready for review", "rm -rf build"]) {
        await sees(page.locator(".list"), text);
      }
      await checkAccessible(page);
      await page.locator(".row", { hasText: "Crashed" }).click();
      await sees(page, "pi --session Crashed");
      await checkAccessible(page);
    },
  );
}

scenario(
  "a conversation is read and written in, keeps its draft, and Done takes it off the list",
  async (box) => {
    const host = await liveSession(box);
    await host.startTurn("Fix the importer");
    await host.endTurn({ words: "It is **fixed**. Shall I push? (y/n)" });
    const page = await (await browse(box)).tab();
    await press(page, "Enter");
    await page.locator(".message strong", { hasText: "fixed" }).waitFor();
    await sees(page.locator(".reply"), "Fix the importer");
    await page.keyboard.type("y, to staging");
    await saved(page);
    await page.reload();
    await holds(page, "y, to staging");
    await press(page, SEND);
    assert.match((await host.next("wake/put", "delivered")).text, /y, to staging$/);
    await host.finishTurn("Pushed.");
    await sees(page.locator(".messages"), "Pushed.");
    await until(async () => await page.title() === "(1) Inbox");
    await button(page, "Done").click();
    await sees(page, "All answered");
    await lists(page, "Fix the importer");
  },
);

scenario("a session that has had no turn takes a first message, also from a phone's picker", async (box) => {
  const host = await liveSession(box);
  const page = await (await browse(box, { viewport: { width: 375, height: 667 } })).tab();
  await page.getByRole("combobox", { name: "Project" }).selectOption({ label: "Pi" });
  await replyBox(page).fill("Start with the tests");
  await button(page, "Send").click();
  assert.match((await host.next("wake/put", "delivered")).text, /Start with the tests$/);
  await showsThread(page, "Start with the tests");
  assert.equal(await page.locator(".post").count(), 1);
});

scenario(
  "Send stops until that is accepted, when the session has gone on since the words were begun",
  async (box) => {
    const host = await liveSession(box);
    await host.finishTurn("Run the tests?");
    const page = await (await browse(box)).tab({ thread: host.conversationId });
    await page.keyboard.type("Yes");
    await host.finishTurn("Drop the database?");
    await sees(page, "The session has gone on");
    await press(page, SEND, SEND);
    await page.keyboard.type(" to the tests only");
    await press(page, ACCEPT, SEND);
    assert.match((await host.next("wake/put", "delivered")).text, /Yes to the tests only$/);
  },
);

scenario("a failure says why, and one action tells the agent to carry on, once", async (box) => {
  const host = await liveSession(box);
  await host.startTurn("Migrate");
  await host.endTurn({
    outcome: "failed",
    error: "<b>429</b> Too many requests",
    resetsAt: "2031-01-01T00:00:00Z",
  });
  const page = await (await browse(box)).tab({ thread: host.conversationId });
  await sees(page.locator(".messages"), /<b>429<\/b> Too many requests.*resets/s);
  await button(page, "Carry on").dblclick();
  await host.next("wake/put", "delivered");
  await gone(page.locator(".problem"), "Carry on");
  assert.equal(
    (await box.thread(host.conversationId)).messages.filter(({ deliveries }) => deliveries).length,
    1,
  );
});

scenario("an agent's plain answer to a reply shows under that reply", async (box) => {
  const host = await liveSession(box);
  await host.startTurn("Pick a queue");
  const { thread_id } = await host.ask("Queue");
  await host.endTurn();
  const page = await (await browse(box)).tab({ thread: thread_id });
  await box.reply(thread_id, "Why not SQS?");
  await host.next("wake/put", "delivered");
  await host.finishTurn("It costs more.");
  await sees(page.locator(".post").last(), "It costs more.");
});

scenario(
  "a reply whose session has gone can be sent to another, and no two of those look alike",
  async (box) => {
    const [lost, ...others] = await Promise.all(
      ["lost", "other-1", "other-2"].map((name) => liveSession(box, name)),
    );
    const { thread_id } = await lost.ask("Queue");
    await lost.tell("end");
    await box.reply(thread_id, "Use SQS");
    const page = await (await browse(box)).tab({ thread: thread_id });
    const offers = page.getByRole("button", { name: /^Send to / });
    await offers.nth(1).waitFor();
    assert.equal(new Set(await offers.allTextContents()).size, 2);
    await offers.filter({ hasText: "er-2" }).click();
    assert.match((await others[1].next("wake/put", "delivered")).text, /Use SQS/);
  },
);

scenario("a reply that an idle session does not take says so", async (box) => {
  const host = await liveSession(box);
  await host.finishTurn("Ready.");
  await box.reply(host.conversationId, "Go on");
  await sees(
    await (await browse(box)).tab({ thread: host.conversationId }),
    "The session is idle, and has not taken this",
  );
});

for (const place of ["question", "prompt"]) {
  scenario(`a long post that arrives does not split a sentence that is typed at a ${place}`, async (box) => {
    const host = await liveSession(box);
    await host.startTurn("Fix the importer");
    const reply_to = (await box.reply(host.conversationId, "Ask me first")).message_id;
    await (place === "prompt" ? host.raise() : host.call("send_message", { body: QUEUE, reply_to }));
    const page = await (await browse(box)).tab({ thread: host.conversationId });
    await page.locator(".typed:focus").waitFor();
    await page.keyboard.type("no, use ");
    await host.call("send_message", { body: `${"More.\n\n".repeat(60)}That is all.`, reply_to });
    await sees(page.locator(".messages"), "That is all.");
    await page.keyboard.type("the old one", { delay: 20 });
    assert.equal(await page.locator(".typed").inputValue(), "no, use the old one");
  });
}

scenario("the chord for Done does nothing where there is no such button", async (box) => {
  const host = await liveSession(box);
  await host.startTurn("Fix the importer");
  await host.raise();
  const page = await (await browse(box)).tab({ thread: host.conversationId });
  await page.locator(".question").waitFor();
  await press(page, "Control+K");
  await page.getByRole("option", { name: /^Resolve the thread/, disabled: true }).waitFor();
});

scenario("a draft is saved again after its conversation was deleted elsewhere", async (box) => {
  const host = await liveSession(box);
  await host.finishTurn("Shall I push?");
  const page = await (await browse(box, { failures: /409/ })).tab({ thread: host.conversationId });
  await page.keyboard.type("Not yet");
  await saved(page);
  await box.api(`threads/${host.conversationId}/delete`, {});
  await gone(page.locator(".messages"), "Shall I push?");
  await replyBox(page).fill("Start again");
  await page.getByRole("button", { name: /mine/i }).click();
  await until(async () => (await box.thread(host.conversationId)).draft.text === "Start again");
});
