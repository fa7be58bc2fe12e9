/** What is new, what is folded, and what a search found. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { browse, button, gif, gone, lists, press, sees } from "../support/browser.ts";
import { write } from "../support/files.ts";
import { ask } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const LONG = "\n\nA paragraph.".repeat(40);

const isOnScreen = (locator) =>
  locator.evaluate((each) => {
    const [own, frame] = [each, each.closest(".scroll")].map((element) => element.getBoundingClientRect());
    return own.top >= frame.top - 1 && own.bottom <= frame.bottom + 1;
  });

/** A thread of these messages, with the seq of each. */
async function threadOf(box, agent, bodies) {
  const { thread_id } = await agent.send(bodies[0]);
  for (const body of bodies.slice(1)) await agent.send(body, { reply_to: thread_id });
  const seqs = (await box.thread(thread_id)).messages.map(({ seq }) => seq);
  const seenUpTo = (at) =>
    until(async () => (await box.thread(thread_id)).seen_seq === seqs[at], `${at} to be seen`);
  return { thread_id, seqs, seenUpTo };
}

scenario(
  "a thread opens under the divider, and a message is seen only once it has been on screen",
  async (box) => {
    const agent = await box.agent();
    const { thread_id, seqs, seenUpTo } = await threadOf(box, agent, [
      `${ask("Old?")}${LONG}`,
      `First new${LONG}`,
      `Second new${LONG}`,
    ]);
    await box.api(`threads/${thread_id}/seen`, { seq: seqs[0] });
    const page = await (await browse(box)).tab({ thread: thread_id });
    assert.deepEqual([
      await isOnScreen(page.locator(".divider")),
      await isOnScreen(page.getByText("First new")),
    ], [true, true]);
    await seenUpTo(1);
    await page.locator(".row.fresh").waitFor();
    await button(page, "1 new message").click();
    await seenUpTo(2);
    await gone(page, "1 new message");

    await agent.send("Third new", { reply_to: thread_id });
    await sees(page, "1 new message");
    assert.equal((await box.thread(thread_id)).seen_seq, seqs[2]);
    await page.getByText("Third new").scrollIntoViewIfNeeded();
    await page.locator(".row:not(.fresh)").waitFor();
  },
);

scenario(
  "folded messages leave a marker where they were, and many new ones come by the page",
  async (box) => {
    await box.start();
    const steps = (from, length) => Array.from({ length }, (_, i) => `Step ${from + i}`);
    const bodies = [...steps(0, 3), ask("Open?"), ...steps(4, 146)];
    const { thread_id, seqs, seenUpTo } = await threadOf(box, await box.direct(), bodies);
    await box.api(`threads/${thread_id}/seen`, { seq: seqs[9] });
    const page = await (await browse(box)).tab({ thread: thread_id });
    const outline = await page.locator(".fold, .prompt, .divider").allTextContents();
    // The next few new ones unfold by themselves as the first are seen.
    assert.match(
      `${outline}`,
      /^Show 3 earlier messages,Open\?,Show 5 earlier messages,New,Show 100 of 1[23]\d new messages$/,
    );
    await page.getByRole("button", { name: "Show 100 of" }).click();
    await sees(page, /Show [23]\d new messages/);
    await button(page, "Show 5 earlier messages").click();
    await page.getByText("Step 4", { exact: true }).waitFor();
    await button(page, "Mark as read").click();
    await seenUpTo(149);
  },
);

scenario("a search hit shows its excerpt, and opens unfolded at the marked word", async (box) => {
  const agent = await box.agent();
  const hit = `Start${"\n\nA paragraph of filler.".repeat(3_000)}\n\nThe ＡＷＳ bill is due${LONG}`;
  const { thread_id, seqs } = await threadOf(box, agent, ["Costs", "a", hit, "b", "c", "d", "e", "f"]);
  await box.api(`threads/${thread_id}/seen`, { seq: seqs.at(-1) });
  await agent.send("Other");
  const page = await (await browse(box)).tab();
  await page.getByRole("searchbox").fill("aws");
  await lists(page, "Costs");
  assert.match(await page.locator(".excerpt").innerHTML(), /The <mark>ＡＷＳ<\/mark> bill is due/);
  await page.locator(".row").click();
  assert.equal(await page.locator(".messages mark").textContent(), "ＡＷＳ");
  assert.equal(await isOnScreen(page.locator(".messages mark")), true);
});

scenario("search takes phrases, names and accents, and ignores what Inbox wrote", async (box) => {
  const agent = await box.agent({ name: "Codex" });
  const asked = await agent.send(ask("Drop the old table?"), { subject: "Tables" });
  await box.reply(asked.message_id, "résumé", {
    questions: [{
      key: asked.questions[0].key,
      revision: 0,
      answer: { selected: ["Yes"], note: "backed up" },
    }],
  });
  await (await box.agent({ cwd: box.repository("billing") })).send("The table is old", { subject: "Ages" });
  const page = await (await browse(box)).tab();
  for (
    const [query, ...found] of [
      ["old table", "Ages", "Tables"],
      ['"old table"', "Tables"],
      ["answered"],
      ["billing old", "Ages"],
      ["codex RESUME backed", "Tables"],
      ['"your questions"'],
    ]
  ) {
    await page.getByRole("searchbox").fill(query);
    await lists(page, ...found);
  }
});

scenario("each of 120 images is fetched once", async (box) => {
  const agent = await box.agent();
  let reply_to;
  for (let message = 0; message < 6; message++) {
    const paths = Array.from(
      { length: 20 },
      (_, i) => write(join(box.project, `${message}-${i}.gif`), gif(message, i)),
    );
    const body = paths.slice(0, 10).map((path) => `![](${path})`).join(" ");
    reply_to = (await agent.send(body, { reply_to, attachments: paths.slice(10) })).thread_id;
  }
  const browser = await browse(box);
  const fetched = [];
  browser.context.on(
    "request",
    (request) => request.url().includes("/blobs/") && fetched.push(request.url()),
  );
  const page = await browser.tab({ thread: reply_to });
  await page.waitForFunction(() => [...document.images].filter((each) => each.naturalWidth).length === 120);
  await agent.send("One more", { reply_to });
  await sees(page, "One more");
  await press(page, "Alt+R", "x");
  await sees(page, "Saved");
  assert.deepEqual([fetched.length, new Set(fetched).size], [120, 120]);
});

scenario("code that is slow to highlight holds up neither the keys nor the next block", async (box) => {
  const { thread_id } = await (await box.agent()).send(
    `${ask("Go?")}\n\`\`\`toml\n${"deadbeef".repeat(3_500)}\n\`\`\`\n\`\`\`ts\nconst a = 1;\n\`\`\``,
  );
  const browser = await browse(box);
  const scripts = [];
  browser.context.on(
    "page",
    (page) => page.on("worker", (worker) => scripts.push(worker.url().split("/").at(-1))),
  );
  const page = await browser.tab({ thread: thread_id });
  await press(page, "1");
  await sees(page, "1 of 1 question answered");
  await page.locator(".hljs-keyword").waitFor();
  assert.equal(scripts[0], "highlight_worker.js");
});
