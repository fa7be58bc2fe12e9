/** The counts, the order and the address say what is true. */
import assert from "node:assert/strict";
import {
  browse,
  button,
  gone,
  holdBack,
  intercept,
  lists,
  press,
  repliesIn,
  RESOLVE,
  saved,
  sees,
  SEND,
  showsThread,
} from "../support/browser.ts";
import { seedHistory } from "../support/history.ts";
import { ask, QUEUE } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const titled = (page, title) => until(async () => await page.title() === title, title);
const project = (page, name) => page.locator(".sidebar").getByRole("button", { name });
const isResolved = async (box, { thread_id }) => (await box.thread(thread_id)).resolved_at !== null;

scenario("a question waits until its answer is sent, under a filter and after Reopen too", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send(QUEUE);
  await agent.send("Only news", { project_path: box.repository("other") });
  const page = await (await browse(box)).tab({ thread: thread_id });
  await press(page, "1");
  await saved(page);
  await sees(page, "1 picked, not sent");
  await press(page, "Escape");
  await sees(page, "1 thread waiting on you");
  await page.locator(".section.stopped .row").waitFor();
  await titled(page, "(1) Inbox");

  await project(page, "other").click();
  await sees(page, "Nothing waits in this list");
  await button(page, "Show all: 1 waiting elsewhere").click();
  await lists(page, "Which queue?", "Only news");
  await press(page, "Enter");
  await showsThread(page, "Which queue?");
  await press(page, RESOLVE);
  await button(page, "Resolve only").click();
  await sees(page, "All answered");
  await page.locator(".section.quiet .row").click();
  await button(page, "Reopen").click();
  await titled(page, "(1) Inbox");
  assert.deepEqual(await page.locator(".section.stopped h2 .count").allTextContents(), ["1"]);
  await sees(page, "1 of 1 question answered");
});

scenario("the longest wait is first, though its agent has written since", async (box) => {
  const agent = await box.agent();
  const oldest = await agent.send(ask("Oldest?"));
  await agent.send(ask("Middle?"));
  await agent.send("Still here", { reply_to: oldest.message_id });
  await agent.send(ask("Newest?"));
  await lists(await (await browse(box)).tab(), "Oldest?", "Middle?", "Newest?");
  assert.deepEqual((await box.rows()).map(({ subject }) => subject), ["Newest?", "Oldest?", "Middle?"]);
});

scenario("the project and the search are in the address, and a new filter starts at the top", async (box) => {
  seedHistory(box.dir, { messages: 200, projects: 2 });
  await box.start();
  const page = await (await browse(box)).tab();
  const scroller = page.locator(".list .scroll");
  await scroller.evaluate((each) => each.scrollTo(0, 2000));
  await project(page, "project-1").click();
  await until(async () => await scroller.evaluate((each) => each.scrollTop) === 0);
  await press(page, "Alt+G");
  await page.keyboard.type('"ticket 77."');
  await lists(page, "Thread 77");
  await press(page, "Enter");
  await showsThread(page, "Thread 77");

  await page.reload();
  await showsThread(page, "Thread 77");
  await lists(page, "Thread 77");
  assert.equal(await page.getByPlaceholder("Search project-1").inputValue(), '"ticket 77."');
  await page.goBack();
  await page.locator(".head").waitFor({ state: "detached" });
  await page.goBack();
  await sees(page, "Thread 199");
  assert.equal(await page.getByPlaceholder("Search project-1").inputValue(), "");
  await page.goBack();
  await sees(page, "Thread 4");
});

scenario("projects of one name show their paths, and a delete warns of open questions", async (box) => {
  const agent = await box.agent();
  const roots = [box.repository("work/main/api"), box.repository("play/main/api")];
  for (const project_path of roots) await agent.send(ask("Ship?"), { project_path });
  const page = await (await browse(box)).tab();
  assert.deepEqual(await page.locator(".row .project").allTextContents(), ["work/main/api", "play/main/api"]);
  await project(page, "play/main/api").click();
  await button(page, "Delete project").click();
  await sees(page.getByRole("dialog"), roots[1]);
  await sees(page, "It has open questions in 1 thread.");
  await press(page, "Escape");
  await page.locator(".row").click();
  await button(page, "Delete thread").click();
  await sees(page.getByRole("dialog"), "play/main/api");
  await sees(page, "It has 1 open question.");
});

scenario("Undo restores one thread for each step, and skips a deleted one", async (box) => {
  const agent = await box.agent();
  const threads = [];
  for (const name of ["A?", "B?", "C?", "D?"]) threads.push(await agent.send(ask(name)));
  const page = await (await browse(box, { failures: /404/ })).tab({ thread: threads[0].thread_id });
  for (const next of ["B?", "C?", "D?"]) {
    await press(page, RESOLVE);
    await showsThread(page, next);
  }
  await box.api(`threads/${threads[1].thread_id}/delete`, {});
  await button(page, "Undo").dblclick();
  await showsThread(page, "C?");
  assert.deepEqual([await isResolved(box, threads[0]), await isResolved(box, threads[2])], [true, false]);
  await press(page, "Alt+Z");
  await showsThread(page, "A?");
  assert.equal(await isResolved(box, threads[0]), false);
});

scenario(
  "telling a stopped agent offers no undo, and closes no question that came meanwhile",
  async (box) => {
    const agent = await box.agent();
    const [first, second] = [await agent.send(QUEUE), await agent.send(QUEUE, { subject: "Second" })];
    const page = await (await browse(box, { failures: /409/ })).tab({ thread: first.thread_id });
    await press(page, RESOLVE);
    await button(page, "Tell it and resolve").click();
    await sees(page, "Told the agent, and resolved");
    assert.equal(await button(page, "Undo").count(), 0);
    await showsThread(page, "Second");
    await press(page, "Alt+Z", RESOLVE);
    await page.getByRole("dialog").waitFor();
    await agent.send(ask("And this?"), { reply_to: second.message_id });
    await button(page, "Tell it and resolve").click();
    await sees(page, "the thread stays open");
    assert.equal((await box.thread(second.thread_id)).messages[1].questions[0].state, "open");
    assert.deepEqual([await isResolved(box, first), (await repliesIn(box, second)).length], [true, 1]);
  },
);

scenario("a resolve closes no message that has not been on screen", async (box) => {
  const agent = await box.agent();
  const asked = await agent.send("Long.\n\n".repeat(80));
  const page = await (await browse(box, { failures: /409/ })).tab({ thread: asked.thread_id });
  await agent.send(ask("Below the fold?"), { reply_to: asked.message_id });
  await sees(page, "1 new message");
  await press(page, RESOLVE);
  await sees(page, "Something new came in this thread.");
  assert.equal(await isResolved(box, asked), false);
});

scenario("Enter after a delete goes to the next thread", async (box) => {
  const agent = await box.agent();
  const threads = [];
  for (const name of ["A?", "B?", "C?"]) threads.push(await agent.send(ask(name)));
  const page = await (await browse(box, { failures: /404/ })).tab({ thread: threads[1].thread_id });
  await lists(page, "A?", "B?", "C?");
  await press(page, "Alt+Shift+D");
  await button(page.getByRole("dialog"), "Delete thread").click();
  await lists(page, "A?", "C?");
  await press(page, "Enter");
  await showsThread(page, "C?");
});

scenario("a setting that failed to save shows its real value", async (box) => {
  await (await box.agent()).send("Hello");
  const page = await (await browse(box, { failures: /net::ERR_/ })).tab();
  await button(page, "Settings").click();
  const setting = page.getByRole("checkbox", { name: "Desktop notifications" });
  await setting.waitFor();
  await intercept(page, "**/settings", (route) => route.abort(), { times: 1 });
  await setting.click();
  await sees(page.getByRole("dialog"), "Not changed.");
  assert.equal(await setting.isChecked(), true);
  await setting.click();
  await gone(page, "Not changed.");
  await until(async () => !(await box.api("settings")).desktop_notifications);
});

scenario("a key reset signs out at once, title and favicon too", async (box) => {
  await (await box.agent()).send(QUEUE);
  const page = await (await browse(box, { failures: /401/ })).tab();
  await titled(page, "(1) Inbox");
  await box.ok(["url", "--reset"]);
  await sees(page, "Not signed in");
  await titled(page, "Inbox");
  assert.doesNotMatch(decodeURIComponent(await page.locator("link[rel=icon]").getAttribute("href")), /<text/);
});

scenario("a failed read says so, and the word goes when a read works again", async (box) => {
  const agent = await box.agent();
  const asked = await agent.send(ask("Ship?"));
  const page = await (await browse(box, { failures: /500/ })).tab();
  const fail = () =>
    intercept(
      page,
      /\/threads(\/\w+)?\?/,
      (route) => route.fulfill({ status: 500, json: { code: "internal_error", error: "It broke." } }),
    );
  await fail();
  await page.locator(".row").click();
  await sees(page, "This thread could not be read");
  await page.unrouteAll();
  await showsThread(page, "Ship?");

  await fail();
  await agent.send("More", { reply_to: asked.message_id });
  await sees(page, "This thread may be out of date. It broke.");
  await sees(page, "This list may be out of date. It broke.");
  await page.unrouteAll();
  await sees(page, "More");
  await gone(page, "may be out of date");
});

scenario("at phone width no toast covers anything, and every target is 44 px", async (box) => {
  const agent = await box.agent();
  const first = await agent.send(ask("First?"));
  await agent.send(`\`\`\`\ncode\n\`\`\`\n${QUEUE}\n${ask("Name?", [])}`, {
    reply_to: (await agent.send("Second")).thread_id,
  });
  const page = await (await browse(box, { viewport: { width: 375, height: 667 } })).tab({
    thread: first.thread_id,
  });
  const smallTargets = () =>
    page.locator("button, select, textarea, .row, .choice, .search").evaluateAll((all) =>
      all.filter((each) => {
        const { width, height } = each.getBoundingClientRect();
        return each.checkVisibility() && Math.min(width, height) < 44;
      }).map((each) => each.outerHTML.slice(0, 80))
    );
  await press(page, "1", SEND);
  await showsThread(page, "Second");
  await press(page, "1");
  const [toast, content] = [
    await page.locator(".toast").boundingBox(),
    await page.locator(".columns").boundingBox(),
  ];
  assert.ok(toast.y >= content.y + content.height);
  assert.deepEqual(await smallTargets(), []);
  await button(page, "Back to the list").click();
  assert.ok((await page.getByRole("combobox", { name: "Project" }).boundingBox()).width > 150);
  await button(page, "Settings").click();
  await sees(page, "Desktop notifications");
  assert.deepEqual(await smallTargets(), []);
});

scenario("the window does not say that all is answered while it is disconnected", async (box) => {
  await (await (await box.start()).direct()).send("Only news");
  const page = await (await browse(box, { failures: /net::ERR_/ })).tab();
  await sees(page, "All answered");
  await box.ok(["stop"]);
  await sees(page, "Cannot tell what is waiting");
  await box.start();
  await sees(page, "All answered");
});

scenario(
  "a search in one project says what the others hold, and Enter goes into a project's first thread",
  async (box) => {
    const agent = await box.agent();
    await agent.send(QUEUE);
    await agent.send(ask("Ship?"), { project_path: box.repository("other") });
    const page = await (await browse(box)).tab();
    const release = await holdBack(page, "**/threads?*");
    await project(page, "other").click();
    await press(page, "Enter");
    release();
    await showsThread(page, "Ship?");

    await press(page, "Alt+G");
    await page.keyboard.type("redis");
    await sees(page, "No results in this project");
    await button(page, "Show 1 result in other projects").click();
    await lists(page, "Which queue?");
  },
);
