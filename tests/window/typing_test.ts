/** Typing is never a command, and a key or a click acts only on what the person is looking at. */
import assert from "node:assert/strict";
import {
  ACCEPT,
  browse,
  button,
  card,
  doubled,
  holdBack,
  holds,
  onceDrawn,
  outgoing,
  PHONE,
  press,
  radio,
  ready,
  repliesIn,
  replyBox,
  RESOLVE,
  sees,
  SEND,
  showsThread,
} from "../support/browser.ts";
import { ask, QUEUE } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const FORCE = ":::question\nPush how?\n- [ ] Force push\n- [ ] Rebase\nRecommended: Force push\n:::";

const highlighted = (page) =>
  page.locator(".question.current").evaluateAll((all) =>
    all.map((each) => each.contains(document.activeElement) && each.querySelector(".prompt").textContent)
  );

async function isUntouched(box, { thread_id }) {
  const { resolved_at, messages } = await box.thread(thread_id);
  assert.deepEqual([resolved_at, messages.length, messages[0].questions[0].answer], [null, 1, null]);
}

for (
  const words of [
    "nope",
    "are you sure?",
    "either is fine",
    "keep redis",
    "redis please",
    "2 workers will do",
  ]
) {
  scenario(`"${words}" and Enter at a choice is the person's own answer, and nothing else`, async (box) => {
    const agent = await box.agent();
    const [asked, next] = [await agent.send(QUEUE), await agent.send(FORCE)];
    const page = await (await browse(box)).tab({ thread: asked.thread_id });
    await page.locator(".head h2").click();
    await page.keyboard.type(`${words}\n`);
    assert.deepEqual(await outgoing(page), [`Which queue? | ${words} | to test-agent`]);
    await page.locator("#reply:focus").waitFor();
    await press(page, SEND);
    assert.ok((await agent.wait({})).reply.body.endsWith(`Answer: Other: ${words}`));
    await isUntouched(box, next);
  });
}

scenario("Enter moves on, and a click on a choice keeps what was typed as its note", async (box) => {
  const asked = await (await box.agent()).send(`${ask("Ship?")}\n${ask("Branch?", [])}`);
  const page = await (await browse(box)).tab({ thread: asked.thread_id });
  await page.keyboard.type("only on Monday");
  await radio(page, "Yes").check();
  await page.keyboard.type(", at noon\nfeature-x\nThanks");
  assert.deepEqual(await outgoing(page), [
    "Ship? | Yes; note: only on Monday, at noon | to test-agent",
    "Branch? | feature-x | to test-agent",
    "Your words | to test-agent",
  ]);
});

scenario("a sentence at a dialog closes it, and presses none of its buttons", async (box) => {
  const asked = await (await box.agent()).send(QUEUE);
  const page = await (await browse(box)).tab({ thread: asked.thread_id });
  await press(page, RESOLVE);
  await page.getByRole("dialog").waitFor();
  await page.keyboard.type("no wait\n");
  assert.deepEqual(await outgoing(page), ["Which queue? | no wait | to test-agent"]);
  assert.deepEqual(await repliesIn(box, asked), []);
});

scenario(
  "an input method, a dead key, AltGr and a paste land as typed, with no field in focus",
  async (box) => {
    const asked = await (await box.agent()).send(QUEUE);
    const browser = await browse(box, { permissions: ["clipboard-read", "clipboard-write"] });
    const page = await browser.tab({ thread: asked.thread_id });
    const devtools = await page.context().newCDPSession(page);
    const keyDown = (init) => devtools.send("Input.dispatchKeyEvent", { type: "keyDown", ...init });
    const compose = (text) =>
      devtools.send("Input.imeSetComposition", { text, selectionStart: 1, selectionEnd: 1 });
    await page.evaluate(() => navigator.clipboard.writeText(" pasted"));
    for (
      const give of [
        async () => {
          await keyDown({ key: "Process", windowsVirtualKeyCode: 229 });
          await compose("に");
          await keyDown({ key: "Enter", windowsVirtualKeyCode: 229 });
          await page.keyboard.insertText("日本");
        },
        async () => {
          await keyDown({ key: "Dead", code: "KeyE" });
          await compose("´");
          await page.keyboard.insertText("é");
        },
        async () => {
          await keyDown({ key: "@", code: "KeyQ", modifiers: 3 });
          await page.keyboard.insertText("@");
        },
        () => press(page, "Control+V"),
      ]
    ) {
      await page.locator(".head h2").click();
      await give();
    }
    assert.deepEqual(await outgoing(page), ["Which queue? | 日本é@ pasted | to test-agent"]);
  },
);

scenario("words typed while a Send is on its way keep the window in their thread", async (box) => {
  const agent = await box.agent();
  const [first] = [await agent.send(ask("First?")), await agent.send(ask("What now?", []))];
  const page = await (await browse(box)).tab({ thread: first.thread_id });
  const release = await holdBack(page, "**/reply");
  await press(page, "1", SEND);
  await page.keyboard.type("do not ");
  release();
  await page.keyboard.type("drop it", { delay: 30 });
  await sees(page, "Sent: First?");
  await holds(page, "do not drop it");
  await showsThread(page, "First?");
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

scenario("a question takes keys only while it is on screen", async (box) => {
  const { thread_id } = await (await box.agent()).send(`${"A paragraph.\n\n".repeat(60)}${QUEUE}`);
  const page = await (await browse(box)).tab({ thread: thread_id });
  await press(page, "Alt+Shift+S");
  await until(async () => (await press(page, "PageDown"), `${await highlighted(page)}` === "Which queue?"));
  await page.locator(".messages").evaluate((each) => each.scrollTo(0, 0));
  await page.locator("#reply:focus").waitFor();
  await press(page, "2");
  assert.deepEqual(await outgoing(page), ["Your words | to test-agent"]);
  await press(page, "Backspace", "Enter", "2");
  assert.deepEqual(await outgoing(page), ["Which queue? | SQS | to test-agent"]);
});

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
  await press(page, "ArrowDown", "Alt+N", "ArrowDown");
  await page.getByRole("checkbox", { name: /^c/ }).click();
  await press(page, "Space", "Enter", "Space", "ArrowDown");
  assert.deepEqual(await highlighted(page), ["Three?"]);
  await button(card(page, "Three?"), "Skip").click();
  await press(page, "Alt+P", "Space", "Alt+R");
  assert.deepEqual(await highlighted(page), []);
  assert.deepEqual(await outgoing(page), [
    "One? | a | to test-agent",
    "Two? | c | to test-agent",
    "Three? | Skipped | to test-agent",
  ]);
});

const pressedAgain = (chord, act) => async (page) => {
  await onceDrawn(page, ".head h2", "Second?", act);
  await press(page, chord);
};

for (
  const [repeat, act] of [
    ["a doubled Ctrl+Enter", (page) => doubled(page, SEND)],
    ["a Ctrl+Enter just after the move", pressedAgain(SEND, (key) => key({ key: "Enter", ctrlKey: true }))],
    ["a double click on Send", (page) => button(page, "Send").dblclick({ delay: 100 })],
    ["mashing Ctrl+Enter", async (page) => {
      for (let i = 0; i < 5; i++) await page.keyboard.press(SEND, { delay: 300 });
    }],
    ["a doubled resolve", (page) => doubled(page, RESOLVE)],
    [
      "a resolve just after the move",
      pressedAgain(RESOLVE, (key) => key({ key: "E", altKey: true, shiftKey: true })),
    ],
    ["a double click on Resolve", (page) => button(page, "Resolve").dblclick({ delay: 100 })],
  ]
) {
  scenario(`${repeat} does nothing to the next thread`, async (box) => {
    const agent = await box.agent();
    const [first, second] = [await agent.send(ask("First?")), await agent.send(ask("Second?"))];
    await box.api(`threads/${second.thread_id}/draft`, { revision: 0, text: "Half-writ" });
    const page = await (await browse(box)).tab({ thread: first.thread_id });
    await press(page, "1");
    await act(page);
    await showsThread(page, "Second?");
    await sees(page, "You began this reply earlier");
    await ready(page);
    await isUntouched(box, second);
    await press(page, ACCEPT, SEND);
    await until(async () => (await repliesIn(box, second))[0]?.words === "Half-writ");
  });
}

scenario("a question that is folded away takes no keys", async (box) => {
  const { thread_id } = await (await box.agent()).send(`${"word ".repeat(12_000)}\n\n${QUEUE}`);
  const page = await (await browse(box)).tab({ thread: thread_id });
  await press(page, "Alt+N", "Alt+A", "Alt+Shift+S", "1");
  await holds(page, "1");
  assert.deepEqual(await outgoing(page), ["Your words | to test-agent"]);
  await replyBox(page).fill("");
  await button(page, "1 folded away").click();
  await press(page, "Enter");
  await radio(page, "SQS").waitFor();
  await press(page, "Alt+N", "2");
  await until(async () => `${await outgoing(page)}` === "Which queue? | SQS | to test-agent");
});

scenario(
  "what is typed while a thread loads goes to its reply box whole, and a Send does nothing",
  async (box) => {
    const asked = await (await box.agent()).send(QUEUE);
    const page = await (await browse(box)).tab();
    const release = await holdBack(page, "**/threads/*");
    await press(page, "Enter");
    await page.locator("#reply:focus").waitFor();
    await page.keyboard.type("1 more ");
    await press(page, SEND);
    release();
    await showsThread(page, "Which queue?");
    await page.keyboard.type("thing");
    await holds(page, "1 more thing");
    assert.deepEqual([await outgoing(page), await repliesIn(box, asked)], [
      ["Your words | to test-agent"],
      [],
    ]);
  },
);

for (const text of ["", "A saved draft"]) {
  scenario(
    `a thread that arrives in mid-sentence leaves the caret, with the draft "${text}"`,
    async (box) => {
      const { thread_id } = await (await box.agent()).send(QUEUE);
      if (text) await box.api(`threads/${thread_id}/draft`, { revision: 0, text });
      const page = await (await browse(box)).tab();
      const release = await holdBack(page, "**/threads/*");
      await press(page, "Enter");
      await page.locator("#reply:focus").waitFor();
      await page.keyboard.type("please");
      await press(page, "Home");
      await page.keyboard.type("keep ");
      release();
      await showsThread(page, "Which queue?");
      await page.keyboard.type("redis, ");
      await holds(page, `${text}\n\nkeep redis, please`.trim());
    },
  );
}

scenario("the button for new messages does not cover what is being typed", async (box) => {
  const agent = await box.agent();
  const filler = "A line.\n\n".repeat(40);
  const { thread_id } = await agent.send(`${filler}${QUEUE}\n\n${filler}`);
  await agent.send("And one more thing.", { reply_to: thread_id });
  const page = await (await browse(box)).tab();
  await press(page, "Enter");
  await button(page, "1 new message").waitFor();
  const field = page.locator(".question .typed");
  await field.evaluate((each) => each.scrollIntoView({ block: "end" }));
  await field.focus();
  await page.keyboard.type("neither of them", { delay: 20 });
  const [typed, cue] = await Promise.all([field.boundingBox(), button(page, "1 new message").boundingBox()]);
  assert.ok(typed.y + typed.height / 2 < cue.y, "the words are above the button");
});

scenario("a thread that arrives in mid-word leaves an input method's word to be finished", async (box) => {
  await (await box.agent()).send(QUEUE);
  const browser = await browse(box);
  const page = await browser.tab();
  const method = await browser.context.newCDPSession(page);
  const compose = (text) =>
    method.send("Input.imeSetComposition", { text, selectionStart: 1, selectionEnd: 1 });
  const release = await holdBack(page, "**/threads/*");
  await press(page, "Enter");
  await page.locator("#reply:focus").waitFor();
  await compose("は");
  release();
  await showsThread(page, "Which queue?");
  await compose("はい");
  await method.send("Input.insertText", { text: "はい" });
  assert.equal(await replyBox(page).inputValue(), "はい");
});

for (const early of ["", "take "]) {
  scenario(
    `a reply box that was tapped keeps the focus when its thread comes, after "${early}"`,
    async (box) => {
      await (await box.agent()).send(QUEUE);
      const page = await (await browse(box, PHONE)).tab();
      const release = await holdBack(page, "**/threads/*");
      await page.locator(".row").tap();
      await replyBox(page).tap();
      await page.keyboard.type(early);
      release();
      await showsThread(page, "Which queue?");
      assert.equal(await page.locator("#reply:focus").count(), 1);
      await page.keyboard.type("1");
      assert.deepEqual([await replyBox(page).inputValue(), await outgoing(page)], [`${early}1`, [
        "Your words | to test-agent",
      ]]);
    },
  );
}
