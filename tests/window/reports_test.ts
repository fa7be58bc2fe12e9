/** Reports read as their authors meant them. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { browse, button, checkAccessible, gif, sees } from "../support/browser.ts";
import { write } from "../support/files.ts";
import { httpServer } from "../support/net.ts";
import { ask } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

async function show(box, body, files = {}, more = {}) {
  for (const [name, content] of Object.entries(files)) write(join(box.project, name), content);
  const { thread_id } = await (await box.agent()).send(body, { subject: "Report", ...more });
  return (await browse(box, { permissions: ["clipboard-read", "clipboard-write"] })).tab({
    thread: thread_id,
  });
}
const texts = async (page, selector) =>
  (await page.locator(`.message ${selector}`).allTextContents()).map((each) => each.trim());
const drawn = (page, count, selector = ".message img") =>
  until(
    async () =>
      await page.locator(selector).evaluateAll((all) => all.filter((each) => each.naturalWidth).length) ===
        count,
    `${count} images`,
  );

scenario("a report shows as a code host would show it", async (box) => {
  const paths = String
    .raw`src/__init__.py, __init__.py, src/*.ts or lib/*.ts, C:\Users\me\.env, \\host\share\_a, .\.git`;
  const page = await show(
    box,
    [
      "---\ntitle: Audit\ntags:\n  - a\n---",
      "- [x] done\n- [ ] not yet",
      "> [!WARNING]\n> It locks the table.",
      "A claim.[^why] **注意：**正文在这里 __bold__ **src/** a\\_b",
      paths,
      "| a | b |\n|-|-|\n| one<br>two | <b>tag</b> |",
      "<details><summary>More</summary>\n\nHidden **part**\n\n</details>\n\nUse a <details> element.",
      ask("Go?"),
      "[^why]: The source.",
    ].join("\n\n"),
  );
  assert.deepEqual(await texts(page, "th"), ["title", "tags", "a", "b"]);
  assert.deepEqual(
    await page.locator(".task-list-item input").evaluateAll((all) => all.map(({ checked }) => checked)),
    [true, false],
  );
  assert.deepEqual(await texts(page, ".markdown-alert-warning p"), ["Warning", "It locks the table."]);
  assert.deepEqual([await texts(page, "sup"), await texts(page, ".footnotes li")], [["[1]"], [
    "The source.",
  ]]);
  assert.deepEqual(await texts(page, "strong"), ["注意：", "bold", "src/", "part"]);
  assert.ok((await texts(page, "p")).includes(paths), `${await texts(page, "p")}`);
  assert.deepEqual((await page.locator(".message td").allInnerTexts()).slice(2), ["one\ntwo", "<b>tag</b>"]);
  await sees(page, "Use a <details> element.");
  assert.equal(await page.getByText("Hidden").isVisible(), false);
  await page.getByText("More", { exact: true }).click();
  await sees(page, "Hidden");
  await checkAccessible(page);
});

scenario("images show however they are named, and code stays under its choice", async (box) => {
  const page = await show(
    box,
    "![shot](my shot.gif) ![mac](Shot 9.41 AM.gif)\n:::question\nWhich?\n- [ ] ![Option A - dense](a.gif)\n" +
      "- [ ] ![Option B][b]\n  ```\n  b();\n  ```\n:::\n\n[b]: b.gif",
    { "my shot.gif": gif(1), "Shot 9.41\u202fAM.gif": gif(2), "a.gif": gif(3), "b.gif": gif(4) },
  );
  await drawn(page, 4);
  assert.deepEqual(await texts(page, ".choice:nth-child(2) pre"), ["b();"]);
  write(join(box.project, "Shot 9.41\u00a0AM.gif"), gif(5));
  assert.match(
    await (await box.agent()).refused("send_message", { body: "![mac](Shot 9.41 AM.gif)" }),
    /Cannot read/,
  );
});

scenario("a diagram and an SVG are drawn, and neither runs or fetches anything", async (box) => {
  let fetched = 0;
  const { url } = httpServer(box, () => (fetched++, new Response()));
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" onload="console.error('ran')"><image href="${url}/a.png"/></svg>`;
  const page = await show(
    box,
    `\`\`\`mermaid\ngraph TD; Start-->End["<img src=${url}/b.png>"];\n\`\`\`\n\`\`\`mermaid\ngraph TD\nBroken[ -->\n\`\`\`\n![logo](logo.svg)`,
    { "logo.svg": svg },
  );
  await drawn(page, 2);
  assert.match(
    decodeURIComponent(await page.getByRole("img", { name: "Diagram" }).getAttribute("src")),
    />Start</,
  );
  await sees(page, "could not be drawn");
  assert.deepEqual([
    await page.getByText("Start-->").isVisible(),
    await page.getByText("Broken[ -->").last().isVisible(),
  ], [false, true]);
  await page.getByText("Source", { exact: true }).click();
  await sees(page, "Start-->");
  await page.getByRole("img", { name: "logo" }).click();
  await drawn(page, 1, ".viewer img");
  await button(page, "Source").click();
  await sees(page.locator(".viewer"), "onload");
  assert.equal(fetched, 0);
});

scenario("a table of 800 rows is a table, and a long path pushes no column out of reach", async (box) => {
  const page = await show(
    box,
    `|a|b|c|d|e|f|g|h|i|last|\n${"|-".repeat(10)}|\n|${"src/folder".repeat(30)}|\n${
      `${"|1".repeat(10)}|\n`.repeat(799)
    }`,
  );
  assert.equal(await page.locator("tbody tr").count(), 800);
  const table = await page.locator(".table").evaluate((each) => [each.clientWidth, each.scrollWidth]);
  assert.ok(table[1] < table[0] * 1.5, `${table}`);
});

scenario("Copy takes all of a block that is folded", async (box) => {
  const code = "0123456789abcdefghi\n".repeat(3_350);
  const page = await show(box, `Before\n\n\`\`\`\n${code}\`\`\`\nAfter`);
  await button(page, "Copy").click();
  await sees(page, "Copied");
  assert.equal((await page.evaluate(() => navigator.clipboard.readText())).length, code.length);
});

scenario("a log has its colours, and an empty file and a damaged image say so", async (box) => {
  const log = "\x1b[1;31mFAIL\x1b[0m one\x1b[\n\x1b[32mPASS\x1b[0m \x1b[ two\n";
  const files = { "run.log": log, "empty.txt": "", "bad.gif": gif().slice(0, 8) };
  const page = await show(box, `\`\`\`\n${log}\`\`\``, files, { attachments: Object.keys(files) });
  await sees(page, "This image is damaged");
  await page.getByRole("button", { name: "run.log" }).click();
  const colours = () =>
    page.locator(".hue").evaluateAll((all) => all.map((each) => getComputedStyle(each).color));
  await until(async () => (await colours()).length === 4);
  assert.equal(new Set(await colours()).size, 2);
  assert.deepEqual(await page.locator(".cell code").allTextContents(), ["FAIL one␛[", "PASS ␛[ two"]);
  await checkAccessible(page);
  await page.getByRole("button", { name: "empty.txt" }).click();
  await sees(page, "This file is empty.");
});

scenario("a rule and flags at the top are no front matter", async (box) => {
  await sees(await show(box, `---\ntitle: Flags\n${"--flag: on\n".repeat(60)}`), "title: Flags");
});
