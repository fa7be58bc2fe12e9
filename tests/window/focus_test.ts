/** A key or a click acts on what the person is looking at, and on nothing else. */
import assert from "node:assert/strict";
import {
  browse,
  button,
  card,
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
  think,
  typeSteadily,
} from "../support/browser.ts";
import { ask, QUEUE } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const FORCE = ":::question\nPush how?\n- [ ] Force push\n- [ ] Rebase\nRecommended: Force push\n:::";

const highlighted = (page) =>
  page.locator(".question.active").evaluateAll((all) =>
    all.map((each) => each.contains(document.activeElement) && each.querySelector(".prompt").textContent)
  );

async function isUntouched(box, { thread_id }) {
  const { resolved_at, messages } = await box.thread(thread_id);
  assert.deepEqual([resolved_at, messages.length, messages[0].questions[0].answer], [null, 1, null]);
}

for (
  const [way, body, enter] of [
    ["on entering by key", ask("Branch?", []), (page) => press(page, "Enter")],
    ["on entering by click", ask("Branch?", []), (page) => page.locator(".row").first().click()],
    ["after a pick", `${ask("Ship?")}\n${ask("Branch?", [])}`, (page) => press(page, "Enter", "1")],
    ["after n", `${ask("Ship?")}\n${ask("Branch?", [])}`, (page) => press(page, "Enter", "n")],
  ]
) {
  scenario(`a text question takes typing at once, ${way}`, async (box) => {
    const agent = await box.agent();
    await agent.send(body);
    const next = await agent.send(FORCE);
    const page = await (await browse(box)).tab();
    await enter(page);
    await page.keyboard.type("feature-x");
    await until(async () => `${await highlighted(page)}` === "Branch?");
    await press(page, SEND);
    assert.match((await agent.wait({})).reply.body, /Branch\?.*\nAnswer:\n> feature-x$/ms);
    await isUntouched(box, next);
  });
}

for (const words of ["feature-x 1", "actually rebase", "easy, rebase", "see above"]) {
  scenario(`"${words}", typed where there is no field, changes nothing`, async (box) => {
    const agent = await box.agent();
    const threads = [await agent.send(words === "see above" ? QUEUE : FORCE), await agent.send(FORCE)];
    const page = await (await browse(box)).tab({ thread: threads[0].thread_id });
    await typeSteadily(page, words, 120);
    await sees(page, "not typed into a field");
    await think(page);
    for (const each of threads) await isUntouched(box, each);
    await press(page, "2");
    await saved(page);
  });
}

for (const [when, word] of [["its next letters were dropped", "easy"], ["it took seconds", "easy rebase"]]) {
  scenario(`a resolve by a stray word's first letter is taken back, also when ${when}`, async (box) => {
    const agent = await box.agent();
    const threads = [await agent.send(FORCE), await agent.send(FORCE)];
    const page = await (await browse(box, { realTime: true })).tab({ thread: threads[0].thread_id });
    const release = await holdBack(page, "**/resolve*");
    await typeSteadily(page, word, 260);
    const landed = page.waitForResponse("**/resolve*");
    release();
    await landed;
    await sees(page, "not typed into a field");
    for (const each of threads) await isUntouched(box, each);
  });
}

scenario("words typed as Send moves on reach the next text question whole", async (box) => {
  const agent = await box.agent();
  const [first] = [await agent.send(ask("First?")), await agent.send(ask("What now?", []))];
  const page = await (await browse(box)).tab({ thread: first.thread_id });
  const release = await holdBack(page, "**/reply");
  await press(page, "1", SEND);
  await page.keyboard.type("do not ");
  release();
  await page.keyboard.type("drop it", { delay: 30 });
  await until(async () => `${await outgoing(page)}` === "What now? | do not drop it | to test-agent");
});

scenario("a text question that is replaced keeps the rest of the sentence", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send(ask("Name?", []));
  const page = await (await browse(box, { failures: /409/ })).tab({ thread: thread_id });
  await page.keyboard.type("first half");
  await agent.send(ask("Other name?", []), { reply_to: thread_id, supersedes: [thread_id] });
  await sees(page, "Withdrawn by the agent");
  await page.keyboard.type(", and the rest");
  await sees(page, "Not sent: first half, and the rest");
  assert.deepEqual(await outgoing(page), []);
});

scenario(
  "Space scrolls a long message that ends in a text question, and a letter answers it",
  async (box) => {
    const { thread_id } = await (await box.agent()).send(
      `${"A paragraph.\n\n".repeat(200)}${ask("Name?", [])}`,
    );
    const page = await (await browse(box)).tab({ thread: thread_id });
    await press(page, "ArrowDown", "Space");
    await page.waitForFunction(() => document.querySelector(".messages").scrollTop > 300);
    assert.ok((await card(page, "Name?").boundingBox()).y > 2_000);
    await page.keyboard.type("easy one");
    assert.deepEqual(await outgoing(page), ["Name? | easy one | to test-agent"]);
  },
);

scenario("a double click on a row at phone width only opens it", async (box) => {
  const asked = await (await box.agent()).send(ask("Pick?", [..."abcdefgh"]));
  await (await box.agent()).send(QUEUE);
  const page = await (await browse(box, { viewport: { width: 375, height: 667 } })).tab();
  const { x, y, height } = await page.locator(".row").last().boundingBox();
  await page.mouse.click(x + 100, y + height / 2);
  await showsThread(page, "Pick?");
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  assert.deepEqual(await outgoing(page), []);
  await isUntouched(box, asked);
});

scenario("the highlight is the focus, and Space or Down changes no question that was left", async (box) => {
  const { thread_id } = await (await box.agent()).send(
    [ask("One?", ["a", "b"]), ask("Two?", ["c", "d"], "-multi"), ask("Three?", ["e", "f"])].join("\n"),
  );
  const page = await (await browse(box)).tab({ thread: thread_id });
  assert.deepEqual(await highlighted(page), ["One?"]);
  await radio(page, /^a/).click();
  await press(page, "ArrowDown", "n", "ArrowDown", "Space");
  await page.getByRole("checkbox", { name: /^c/ }).click();
  await press(page, "Space", "Enter", "n", "Space", "ArrowDown");
  assert.deepEqual(await highlighted(page), ["Three?"]);
  await button(card(page, "Three?"), "Skip").click();
  await press(page, "p", "Space", "r");
  assert.deepEqual(await highlighted(page), []);
  assert.deepEqual(await outgoing(page), [
    "One? | a | to test-agent",
    "Two? | c | to test-agent",
    "Three? | Skipped | to test-agent",
  ]);
});

for (
  const [repeat, act] of [
    ["a doubled Ctrl+Enter", (page) => press(page, SEND, SEND)],
    ["a Ctrl+Enter just after the move", async (page) => {
      await press(page, SEND);
      await page.evaluate(() =>
        new Promise((done) =>
          new MutationObserver(() => {
            if (document.querySelector(".head h2")?.textContent !== "Second?") return;
            done(dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true })));
          }).observe(document.body, { subtree: true, childList: true })
        )
      );
    }],
    ["a double click on Send", (page) => button(page, "Send").dblclick({ delay: 100 })],
    ["mashing Ctrl+Enter", async (page) => {
      for (let i = 0; i < 5; i++) await page.keyboard.press(SEND, { delay: 300 });
    }],
    ["a doubled e", (page) => press(page, "e", "e")],
    ["a double click on Resolve", (page) => button(page, "Resolve").dblclick({ delay: 100 })],
  ]
) {
  scenario(`${repeat} does nothing to the next thread`, async (box) => {
    const agent = await box.agent();
    const [first, second] = [await agent.send(ask("First?")), await agent.send(ask("Second?"))];
    await box.api(`threads/${second.thread_id}/draft`, { revision: 0, text: "Half-writ" });
    const page = await (await browse(box)).tab({ thread: first.thread_id });
    const late = (route) => setTimeout(() => route.continue(), 50);
    await intercept(page, `**/threads/${second.thread_id}?*`, late, { times: 1 });
    await press(page, "1");
    await act(page);
    await showsThread(page, "Second?");
    await think(page);
    await isUntouched(box, second);
    await press(page, SEND);
    await until(async () => (await repliesIn(box, second))[0]?.words === "Half-writ");
  });
}

scenario("keys pressed before the next thread shows do nothing to it", async (box) => {
  const agent = await box.agent();
  const [first, second] = [await agent.send(ask("First?")), await agent.send(FORCE)];
  const page = await (await browse(box)).tab({ thread: first.thread_id });
  const release = await holdBack(page, "**/resolve?*");
  await press(page, "e", "a", SEND);
  release();
  await showsThread(page, "Push how?");
  await think(page);
  await isUntouched(box, second);
});

scenario("a held or repeated j walks on through a thread with a text question", async (box) => {
  const agent = await box.agent();
  await agent.send(ask("Name?", []));
  await agent.send(ask("Last?"));
  const page = await (await browse(box)).tab();
  await page.keyboard.down("j");
  await showsThread(page, "Name?");
  await until(async () =>
    (await page.keyboard.down("j"), await page.locator(".head h2").allTextContents()).includes("Last?")
  );
  await page.keyboard.up("j");
  await press(page, "k");
  await showsThread(page, "Name?");
  await press(page, "k");
  assert.deepEqual(await outgoing(page), []);
  assert.equal((await box.rows())[0].questions.picked + (await box.rows())[1].questions.picked, 0);
});

scenario("a question that is folded away takes no keys", async (box) => {
  const { thread_id } = await (await box.agent()).send(`${"word ".repeat(12_000)}\n\n${QUEUE}`);
  const page = await (await browse(box)).tab({ thread: thread_id });
  await press(page, "n", "1", "a", "s", "r");
  await page.keyboard.type("x");
  await holds(page, "x");
  assert.deepEqual(await outgoing(page), ["Your words | to test-agent"]);
  await replyBox(page).fill("");
  await button(page, "1 folded away").click();
  await press(page, "Enter");
  await radio(page, "SQS").waitFor();
  await press(page, "n", "2");
  await until(async () => `${await outgoing(page)}` === "Which queue? | SQS | to test-agent");
});

scenario("keys wait for a thread that is loading, but a Send does not", async (box) => {
  const asked = await (await box.agent()).send(ask("Branch?", []));
  const page = await (await browse(box)).tab();
  const release = await holdBack(page, "**/threads/*");
  await press(page, "Enter", "e", "x", "Backspace", "1", SEND);
  release();
  await sees(page, "Not sent: the thread was not on screen yet.");
  assert.deepEqual([await outgoing(page), await repliesIn(box, asked)], [
    ["Branch? | e1 | to test-agent"],
    [],
  ]);
});
