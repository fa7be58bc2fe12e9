/** Three real hosts at once, through a task of several turns, from the window alone. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { browse, button, press, replyBox, sees, SEND } from "../support/browser.ts";
import { sessionsOf } from "../support/live_session.ts";
import { scenario } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";
import { until } from "../support/waiting.ts";
import { claudeEnv, codexDaemon, piProvider } from "./drivers.ts";
import { NODE, PROGRAMS } from "./install.ts";
import { mainJob } from "./main_job.ts";
import { callWords, Model } from "./model.ts";
import { runs } from "./person.ts";

/** `deno task screenshot` sets this folder, and takes the README's picture from here. */
const PICTURES = Deno.env.get("INBOX_TEST_PICTURES");

const PLAN =
  "Failed webhooks are dropped after one try. I would:\n\n1. Retry up to **five** times in `retry.ts`\n" +
  "2. Double the wait each time, up to 30 s\n\nShall I go ahead?";

scenario(mainJob("Claude Code, Codex and Pi are run through a task from the window alone"), async (box) => {
  const [claude, codex, pi] = [new Model(box), new Model(box), new Model(box)];
  codexDaemon.prepare(box, codex);
  const env = claudeEnv(box, claude, "A");
  await box.ok(["connect", "claude-code", "codex", "pi"]);
  await box.start();
  await Promise.all([
    terminal(box, [PROGRAMS.claude, "--permission-mode", "default"], { env }),
    codexDaemon.open(box, codex),
    terminal(box, [NODE, PROGRAMS.pi, ...piProvider(box, pi, "A")], { env: { PI_OFFLINE: "1" } }),
  ]);
  await until(async () =>
    (await sessionsOf(box)).filter(({ wakes, state }) => wakes && state === "idle").length === 3
  );
  const page = await (await browse(box, { viewport: { width: 1280, height: 760 }, deviceScaleFactor: 1.5 }))
    .tab();

  /** Opens a host's conversation from the sidebar. */
  async function open(name) {
    await page.locator(`.agents [title^="${name} in"]`).click();
    await page.locator(".head .about", { hasText: name }).waitFor();
  }
  async function write(name, words, model, answer) {
    model.answer = answer;
    await open(name);
    await replyBox(page).fill(words);
    await press(page, SEND);
    await model.sees(words);
  }
  const shows = (text) => sees(page.locator(".list"), text);

  await write("Codex", "Add retries to the webhook worker", codex, { words: PLAN });
  await shows("Shall I go ahead?");
  await write("Claude Code", "Check the links in the manual", claude, {
    words: "Two links are dead. Shall I fix them?",
  });
  await shows("Two links are dead");
  await write("Pi", "Move the orders to the new table", pi, { error: "The context is full" });
  await shows("The context is full");
  await write("Codex", "Yes, and log each try", codex, {
    words: "The retries are in, and the tests pass. Ready for review.",
  });
  await shows("Ready for review");

  claude.script = [callWords("Bash", { command: "echo ran >> runs", description: "Note the run" })];
  await write("Claude Code", "Yes, please", claude, { words: "Both links are fixed." });
  await shows("At a permission prompt");
  await until(async () => await page.title() === "(3) Inbox");
  if (PICTURES) {
    await open("Codex");
    await page.locator(".toast").waitFor({ state: "detached" });
    await page.screenshot({ path: join(PICTURES, "window.png") });
    const phone = await browse(box, {
      viewport: { width: 375, height: 667 },
      hasTouch: true,
      isMobile: true,
    });
    const tab = await phone.tab({ thread: new URL(page.url()).hash.slice("#thread=".length) });
    await tab.screenshot({ path: join(PICTURES, "phone.png") });
  }
  await page.locator(".row", { hasText: "At a permission prompt" }).click();
  await page.locator(".question.current").waitFor();
  await press(page, "1", SEND);
  await sees(page.locator(".messages"), "Both links are fixed.");
  assert.equal(runs(box), 1);

  pi.answer = { words: "All orders are moved." };
  await open("Pi");
  await button(page, "Carry on").click();
  await shows("All orders are moved.");
  for (const name of ["Claude Code", "Codex", "Pi"]) {
    await open(name);
    await button(page, "Done").click();
    await page.locator(".head .about", { hasText: name }).waitFor({ state: "detached" });
  }
  await sees(page, "All answered");
});
