/** What the window shows: hostile text, every screen, search, delete and a long history. */
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import {
  browse,
  button,
  checkAccessible,
  lists,
  press,
  replyBox,
  RESOLVE,
  sees,
  showsThread,
  subjects,
} from "../support/browser.ts";
import { seedDemo } from "../support/demo.ts";
import { filesIn, read, write } from "../support/files.ts";
import { seedHistory } from "../support/history.ts";
import { httpServer } from "../support/net.ts";
import { ask, QUEUE } from "../support/questions.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

scenario("an agent's text runs nothing and fetches nothing", async (box) => {
  let fetched = 0;
  const { url } = httpServer(box, () => (fetched++, new Response()));
  const evil =
    `<script>ran=1</script><img src=${url} onerror="ran=1"> [js](javascript:ran=1) ![pixel](${url}/p.png)`;
  const agent = await box.agent({
    name: evil,
    cwd: box.repository(POSIX ? "<img src=x onerror=ran=1>" : "plain"),
  });
  const body = [
    evil,
    `[data](data:text/html,x) [quote](http://x/"onclick="ran=1) <JaVaScRiPt:ran=1> [mail](mailto:a@example.invalid)`,
    `\`\`\`"><img src=${url}>\n${evil}\n\`\`\``,
    `\`\`\`html\n${evil}\n\`\`\``,
    `:::question\n${evil}\nStopped: ${evil}\nHolds up: ${evil}\n- [ ] ${evil} — ${evil}\nRecommended: x${evil}\n:::`,
  ].join("\n\n");
  const { thread_id } = await agent.send(body, { subject: evil });
  await box.reply(thread_id, evil);
  const page = await (await browse(box)).tab({ thread: thread_id });
  await showsThread(page, evil);
  await page.locator(".hljs-tag").first().waitFor();
  assert.equal(await page.locator("body :is(script, img, iframe, [onerror], [onclick])").count(), 0);
  const links = await page.locator(".markdown a[href]").evaluateAll((all) => all.map((a) => a.protocol));
  assert.deepEqual([...new Set(links)].sort(), ["http:", "mailto:"]);
  await page.locator(".markdown a", { hasText: /^js$/ }).first().click();
  assert.deepEqual([await page.evaluate("globalThis.ran"), fetched], [undefined, 0]);
});

scenario("Markdown has tables, coloured diffs and a copy button", async (box) => {
  const { holding, stopped } = await seedDemo(box);
  const browser = await browse(box, { permissions: ["clipboard-read", "clipboard-write"] });
  const page = await browser.tab({ thread: holding.thread_id });
  await page.locator(".hljs-addition").waitFor();
  await button(page, "Copy").first().click();
  await sees(page, "Copied");
  assert.match(
    await page.evaluate(() => navigator.clipboard.readText()),
    /^-await queue\.add\(event\);\r?\n\+/,
  );
  await (await browser.tab({ thread: stopped.thread_id })).getByRole("cell", { name: "26 min" }).waitFor();
});

for (const colorScheme of ["light", "dark"]) {
  scenario(
    `every ${colorScheme} screen passes axe-core, and none scrolls sideways at 375 px`,
    async (box) => {
      await box.start();
      const browser = await browse(box, { colorScheme, failures: /404|net::ERR_/ });
      const page = await browser.context.newPage();
      async function check(text) {
        await sees(page, text);
        await checkAccessible(page, text);
      }
      const go = (hash) => page.goto(`${box.registry.url}/#${hash}`);
      await go("");
      await check("inbox url");
      await go(`key=${box.key}`);
      await check("inbox connect");
      const { stopped, holding, answered, undelivered, claude } = await seedDemo(box);
      await check("4 threads waiting on you");
      const long = await claude.send(
        `${"x".repeat(300)}\n\n\`\`\`\n${"y ".repeat(200)}\n\`\`\`\n${ask("z".repeat(200))}`,
      );
      for (
        const [{ thread_id }, text] of [
          [holding, "31 were dropped"],
          [answered, "Delivered to"],
          [undelivered, "cannot be woken"],
          [long, "y y y"],
          [{ thread_id: "msg_0" }, "No such thread"],
          [stopped, "26 min"],
        ]
      ) {
        await go(`thread=${thread_id}`);
        await check(text);
      }
      await press(page, "1");
      await check("1 of 1 question answered · Saved");
      for (
        const [key, text] of [["Control+K", "Next thread"], ["Alt+Shift+D", "cannot be undone"], [
          RESOLVE,
          "is stopped on this",
        ]]
      ) {
        await press(page, key);
        await check(text);
        await press(page, "Escape");
      }
      await button(page, "Settings").click();
      await check("Desktop notifications");
      await press(page, "Escape", "Escape", "Alt+G");
      await page.keyboard.type("nothing-like-this");
      await check("No results");
      await box.ok(["stop"]);
      await check("Disconnected");
      write(box.logFiles[0], `damage\n${read(box.logFiles[0])}`);
      await box.start();
      await check("1 damaged line");
    },
  );
}

scenario(
  "search finds subjects, bodies and replies in any script, for the person and for agents",
  async (box) => {
    const agent = await box.agent();
    await agent.send("本番環境のデータベース", { subject: "Japanese" });
    await agent.send('Le CAFE\u0301 dit "oui" à C:\\temp', { subject: "French" });
    await box.reply((await agent.send("Plain", { subject: "Отчёт" })).thread_id, "zebra");
    const page = await (await browse(box)).tab();
    for (
      const [query, ...found] of [
        ["データ", "Japanese"],
        ['café "oui" c:\\temp', "French"],
        ["ОТЧЁТ zebra", "Отчёт"],
        ["thread_id"],
        ["zebra café"],
      ]
    ) {
      await page.getByRole("searchbox").fill(query);
      await lists(page, ...found);
      assert.deepEqual((await agent.read({ query })).threads.map(({ subject }) => subject), found);
    }
  },
);

scenario("a delete asks first, then erases the text from disk for good", async (box) => {
  const agent = await box.agent();
  const keep = await agent.send("Keep me");
  const { thread_id } = await agent.send("hunter2", { idempotency_key: "k" });
  await box.reply(thread_id, "hunter2 again");
  await agent.send("hunter3", { project_path: box.repository("other") });
  const onDisk = () => filesIn(box.dir).filter((path) => !path.endsWith(".lock")).map(read).join("");
  const page = await (await browse(box, { failures: /404/ })).tab({ thread: thread_id });
  await replyBox(page).fill("hunter2 draft");
  await until(() => onDisk().includes("hunter2 draft"));
  await button(page, "Delete thread").click();
  await press(page, "Enter");
  assert.ok(await box.thread(thread_id), "Enter alone does not delete");
  await button(page, "Delete thread").click();
  await button(page.getByRole("dialog"), "Delete thread").click();
  await page.getByRole("button", { name: "other" }).click();
  await button(page, "Delete project").click();
  await button(page.getByRole("dialog"), "Delete project").click();
  await lists(page, "Keep me");
  await page.close();
  await box.ok(["restart"]);
  assert.match(await agent.refused("send_message", { body: "hunter2", idempotency_key: "k" }), /deleted/);
  assert.doesNotMatch(onDisk(), /hunter/);
  assert.equal((await box.thread(keep.thread_id)).messages[0].body, "Keep me");
  assert.deepEqual((await box.api("projects")).projects.map(({ name }) => name), ["shop"]);
});

scenario("10,000 threads are paged, an event redraws little, and the first load is small", async (box) => {
  seedHistory(box.dir, { messages: 10_000 });
  const agent = await box.agent();
  const browser = await browse(box);
  const urls = [];
  browser.context.on("request", (request) => request.url().endsWith("/events") || urls.push(request.url()));
  const page = await browser.tab();
  await page.locator(".row").first().waitFor();
  const headers = { authorization: `Bearer ${box.key}` };
  const bodies = urls.map(async (url) => (await fetch(url, { headers })).bytes());
  const gzipped = (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length, 0);
  assert.ok(gzipped > 20_000 && gzipped < 155_000, `${gzipped} bytes`);
  assert.equal(await page.locator(".row").count(), 100);
  await button(page, "Show more (2450 left)").click();
  await until(async () => new Set(await subjects(page)).size === 150);

  // Who has gone is settled a moment after the start, which does change rows.
  await sees(page, "agent gone");
  await page.evaluate(() => {
    globalThis.touched = new Set();
    new MutationObserver((changes) => {
      for (const { target, addedNodes } of changes) {
        const rows = [...addedNodes].flatMap((node) => [...node.querySelectorAll?.(".row") ?? []]);
        const inside = target.parentElement.closest("time") ? null : target.parentElement.closest(".row");
        for (const row of [...rows, inside]) if (row) touched.add(row.querySelector(".subject").textContent);
      }
    }).observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
  });
  await agent.send(QUEUE, { subject: "Fresh?" });
  await sees(page, "Fresh?");
  assert.deepEqual(await page.evaluate(() => [...touched]), ["Fresh?"]);
});
