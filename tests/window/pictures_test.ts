/** Diagrams, images and tables that are wider than the screen, and a plan's own images. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { browse, button, checkAccessible, gif, press, sees } from "../support/browser.ts";
import { write } from "../support/files.ts";
import { commentOn, numberOf } from "../support/review.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const svg = (width) =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} 200"><rect width="${width}" height="200" fill="#cde"/>` +
  '<text x="20" y="100">A drawing</text></svg>';
const row = (cells) => `| ${cells.join(" | ")} |\n`;
const columns = (cell) => Array.from({ length: 7 }, (_, i) => cell(i));
const WIDE =
  `\`\`\`mermaid\ngraph LR\n${
    columns((i) => `A${i}[Receive the webhook ${i}] --> B${i}[Check it]`).join(" --> ")
  }\n\`\`\`\n\n` +
  row(["Option", ...columns((i) => `Measure ${i}`)]) + row(["-", ...columns(() => "-")]) +
  ["Queue", "Cron", "Stream"].map((name) =>
    row([name, ...columns(() => "It keeps the order of events, at a cost")])
  ).join("");

const widthOf = async (locator) => (await locator.boundingBox()).width;

scenario("wide diagrams and tables can be read, and a picture zooms and pans", async (box) => {
  const attachments = [write(join(box.project, "plan.md"), `# Plan\n\n![flow](flow.svg)\n\n${WIDE}`)];
  write(join(box.project, "flow.svg"), svg(2000));
  const { thread_id } = await (await box.agent()).send("Wide", { body: WIDE, attachments });
  const page = await (await browse(box, { hasTouch: true })).tab({ thread: thread_id });
  const diagram = page.locator(".diagram img").first();
  const drawnWidth = Number(await diagram.getAttribute("width"));
  assert.ok(drawnWidth > 2000 && await widthOf(diagram) >= drawnWidth * 0.74);

  await button(page, "Enlarge").click();
  const [frame, picture] = [page.locator("dialog .content"), page.locator("dialog img")];
  const scrolled = () => frame.evaluate((each) => each.scrollLeft);
  async function grows(measure, act, what) {
    const before = await measure();
    await act();
    await until(async () => await measure() > before, what);
  }
  await sees(page, "75%");
  await grows(scrolled, () => press(page, "ArrowRight"), "an arrow to pan");
  await grows(() => widthOf(picture), () => press(page, "Control+="), "a chord to zoom");
  await page.mouse.move(600, 390);
  await grows(() => widthOf(picture), async () => {
    await page.keyboard.down("Control");
    await page.mouse.wheel(0, -100);
    await page.keyboard.up("Control");
  }, "the wheel to zoom");
  await grows(scrolled, async () => {
    await page.mouse.down();
    await page.mouse.move(400, 390, { steps: 2 });
    await page.mouse.up();
  }, "a drag to pan");
  const touch = await page.context().newCDPSession(page);
  const beforePinch = await widthOf(picture);
  for (const [type, ...xs] of [["touchStart", 550, 650], ["touchMove", 500, 700], ["touchEnd"]]) {
    await touch.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: xs.map((x, id) => ({ x, y: 390, id })),
    });
  }
  await until(async () => Math.abs(await widthOf(picture) / beforePinch - 2) < 0.01, "a pinch to zoom");
  await button(page, "Fit").click();
  assert.ok(await widthOf(picture) <= await widthOf(frame));
  await checkAccessible(page);
  await press(page, "Escape", "Alt+O");

  assert.equal(await widthOf(page.locator(".viewer img[data-id][src]")), 1500);
  await button(page, "Enlarge flow").press("Enter");
  await until(async () => await widthOf(picture) === 1500, "the plan's drawing, large enough to read");
  await press(page, "Escape");
  await page.locator(".viewer .diagram").waitFor();
  await page.setViewportSize({ width: 390, height: 800 });
  const table = page.locator(".viewer .table.holds-column");
  await table.evaluate((each) => each.scrollTo(500, 0));
  assert.ok((await table.getByRole("cell", { name: "Cron" }).boundingBox()).x > 0);
  assert.ok(await widthOf(table.locator("td").last()) > 160);
  await numberOf(page, 13).tap();
  await commentOn(page, "line 13").fill("This one");
  await checkAccessible(page);
});

scenario("a plan brings its own images, and one that it cannot bring is a warning", async (box) => {
  const at = (path) => join(box.project, path);
  const many = Array.from({ length: 20 }, (_, i) => write(at(`many/${i}.svg`), svg(i + 1)));
  const attachments = [
    write(
      at("docs/plan.md"),
      "![a](a.svg) ![b](<../b c.gif>) ![c](gone.png) ![d](notes.txt) ![e](.) `![f](f.png)`",
    ),
    write(at("web/plan.md"), "![a](a.svg)"),
  ];
  for (const [path, width] of [["a.svg", 100], ["docs/a.svg", 200], ["web/a.svg", 300]]) {
    write(at(path), svg(width));
  }
  write(at("b c.gif"), gif());
  write(at("docs/notes.txt"), "hunter2");
  const agent = await box.agent();
  const sent = await agent.send("Plans", { body: "![a](a.svg)", attachments });
  assert.deepEqual(sent.attachments, ["a.svg", "plan.md", "plan.md", "a.svg", "b c.gif", "a.svg"]);
  assert.match(
    sent.warnings.join("\n"),
    /^An image of plan\.md: Cannot read "gone\.png".*left out.*\n.*"notes\.txt" is no PNG.*\n.*"\." is a folder.*$/,
  );
  assert.deepEqual(box.holding("hunter2"), []);
  const full = await agent.send("Many", {
    attachments: [write(at("many.md"), many.map((path) => `![](${path})`).join("\n"))],
  });
  assert.equal(full.attachments.length, 20);
  assert.match(`${full.warnings}`, /19\.svg" and those after it were left out/);

  const page = await (await browse(box)).tab({ thread: sent.thread_id });
  const drawn = async (within) =>
    decodeURIComponent(await page.locator(`${within} img[src]`).first().getAttribute("src"));
  assert.ok((await drawn(".message .markdown")).endsWith(svg(100)));
  for (const [path, width] of [["docs/plan.md", 200], ["web/plan.md", 300]]) {
    await page.getByRole("button", { name: path }).click();
    await page.getByRole("heading", { name: path }).waitFor();
    assert.ok((await drawn(".viewer")).endsWith(svg(width)));
  }
});
