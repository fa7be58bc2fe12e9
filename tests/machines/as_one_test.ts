/** The window and the terminal cover all machines as one. */
import assert from "node:assert/strict";
import { join } from "node:path";
import {
  browse,
  button,
  checkAccessible,
  gif,
  gone,
  holds,
  lists,
  outgoing,
  press,
  radio,
  repliesIn,
  replyBox,
  saved,
  sees,
  SEND,
  showsThread,
} from "../support/browser.ts";
import { write } from "../support/files.ts";
import { liveSession } from "../support/live_session.ts";
import { joined, machineIs, otherMachine, pipeInto, pipePid, scenario, unplug } from "../support/machines.ts";
import { end } from "../support/processes.ts";
import { ask, QUEUE } from "../support/questions.ts";
import { COMMENTS_TEXT, GUIDE, workToReview, writeComments } from "../support/review.ts";
import { terminal } from "../support/terminal.ts";
import { until } from "../support/waiting.ts";

scenario("a far route answers just as it does there", async (box) => {
  const far = await joined(box);
  workToReview(far);
  await (await liveSession(far, "s/1")).raise();
  const agent = await far.agent();
  const { thread_id } = await agent.send(`${GUIDE}\n\n${QUEUE}`, { diff: "HEAD" });
  const [{ questions, attachments: [{ id, sha256 }] }] = (await far.thread(thread_id)).messages;
  const comments = [{ sha256, path: "src/retry.ts", from: 3, to: 3, text: "Five" }];
  const answer = { selected: ["SQS"], note: "Cheaper", remember: true };
  await far.reply(thread_id, "Go", { comments, questions: [{ key: questions[1].key, revision: 0, answer }] });
  await far.api(`threads/${thread_id}/draft`, { revision: 0, text: "More", comments });
  await agent.close();
  await far.untilDeliveries(thread_id, "gone");
  const thread = `threads/${thread_id}`;
  const paths = [
    "projects",
    "threads?q=queue&short_ids=true",
    "sessions",
    "decisions",
    "settings",
    "threads/none",
  ];
  for (const path of [...paths, thread, `${thread}?fold=true`, `${thread}/files/${id}`]) {
    assert.deepEqual(await box.api(`machines/devbox/${path}`), await far.api(path), path);
  }
  const stale = [`${thread}/draft`, { revision: 0, text: "Stale" }];
  assert.deepEqual(await box.api(`machines/devbox/${stale[0]}`, stale[1]), await far.api(...stale));
});

scenario("the largest file goes there and back, and events flow meanwhile", async (box) => {
  const far = await joined(box);
  const agent = await far.agent();
  const bytes = new Uint8Array(25 * 1024 * 1024).map((_, i) => i % 251);
  const call = (path, init) =>
    fetch(`${box.registry.url}/api/inbox/machines/devbox/${path}`, {
      ...init,
      headers: { authorization: `Bearer ${box.key}` },
    });
  const events = (await call("events")).body.pipeThrough(new TextDecoderStream());
  const uploading = call("blobs", { method: "POST", body: bytes });
  const { thread_id } = await agent.send("Meanwhile");
  for await (const text of events) if (text.includes(thread_id)) break;
  const { sha256 } = await (await uploading).json();
  const back = await call(`blobs/${sha256}`);
  assert.match(back.headers.get("content-security-policy"), /sandbox/);
  assert.ok(Buffer.from(await back.arrayBuffer()).equals(bytes));
  assert.equal((await call("blobs", { method: "POST", body: new Uint8Array(bytes.length + 1) })).status, 413);
});

scenario(
  "the window has one order, one count and one search, and answers where it was asked",
  async (box) => {
    const far = await joined(box);
    const [here, there] = [await box.agent(), await far.agent()];
    await here.send(ask("First apple?"));
    const page = await (await browse(box)).tab();
    const shot = write(join(far.project, "shot.gif"), gif());
    const asked = await there.send(`![shot](${shot})\n\n${ask("Second apple?")}`, {
      subject: "Second apple?",
    });
    await here.send(ask("Third pear?"));
    await lists(page, "First apple?", "Second apple?", "Third pear?");
    await until(async () => await page.title() === "(3) Inbox");
    assert.deepEqual(await page.locator(".row .project").allTextContents(), ["shop", "devbox:shop", "shop"]);
    await page.getByRole("searchbox").fill("apple");
    await lists(page, "First apple?", "Second apple?");
    await page.getByRole("searchbox").fill("");
    await page.locator(".places").getByText("devbox:shop").click();
    await lists(page, "Second apple?");

    await page.locator(".row").click();
    await until(() => page.locator(".message img").first().evaluate((image) => image.naturalWidth));
    await radio(page, "Yes").check();
    await page.getByRole("checkbox", { name: /Remember/ }).check();
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      page.getByRole("button", { name: /Attach/ }).click(),
    ]);
    await chooser.setFiles(
      write(join(box.root, "notes.txt"), "From the laptop"),
    );
    await sees(page, "notes.txt");
    await until(async () => (await far.thread(asked.thread_id)).draft.attachments.length);
    await page.reload();
    await sees(page, "notes.txt");
    await button(page, "Send").click();
    const { reply } = await there.wait({ thread_id: asked.thread_id });
    assert.match(reply.body, /Answer: Yes/);
    assert.ok(far.holding("From the laptop").length);
    assert.deepEqual(box.holding("From the laptop"), []);

    await button(page, "Decisions").click();
    await page.getByRole("textbox", { name: "New decision" }).fill("Tabs");
    await button(page, "Add").click();
    await until(async () => (await far.api("decisions")).total === 2);
    await page.getByRole("link", { name: "Its thread" }).click();
    await showsThread(page, "Second apple?");
  },
);

scenario("a far thread is deleted there, and nothing here", async (box) => {
  const far = await joined(box);
  const here = await box.agent();
  for (const prompt of ["First?", "Third?"]) await here.send(ask(prompt));
  const { thread_id } = await (await far.agent()).send(ask("Second?"));
  // The news of the delete can come before its answer, and then the window reads the open thread once more.
  const page = await (await browse(box, { failures: /404/ })).tab({ thread: `devbox:${thread_id}` });
  await button(page, "Delete thread").click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete thread" }).click();
  await until(async () => !(await far.rows()).length);
  assert.equal((await box.rows()).length, 2);
});

scenario("a far review takes comments, and a far session a prompt's answer and Send now", async (box) => {
  const far = await joined(box);
  workToReview(far);
  const agent = await far.agent();
  const { thread_id } = await agent.send(GUIDE, { diff: "HEAD" });
  const page = await (await browse(box)).tab({ thread: `devbox:${thread_id}` });
  await press(page, "Alt+O");
  await writeComments(page);
  await press(page, "Alt+N", "2", SEND);
  assert.ok((await agent.wait({ thread_id })).reply.body.includes(COMMENTS_TEXT));

  const host = await liveSession(far);
  await host.tell("busy");
  const { key } = await host.raise();
  await page.locator(".row", { hasText: "rm -rf build" }).click();
  await radio(page, "Allow").check();
  await button(page, "Send").click();
  assert.partialDeepStrictEqual(await host.next("dialog/answer", "taken"), { key, answer: { allow: true } });
  await host.notify("dialog/close", { key });
  await gone(page.locator(".pane"), "rm -rf build");
  await replyBox(page).fill("Stop that");
  await button(page, "Send now").click();
  assert.partialDeepStrictEqual(await host.next("wake/put", "delivered"), { now: true });
  await showsThread(page, "Stop that");
});

scenario("while a machine is away the window says so, and keeps what is typed for it", async (box) => {
  const far = await joined(box);
  const agent = await far.agent();
  const browser = await browse(box, { failures: /503/ });
  const page = await browser.tab();
  let plugIn = await unplug(box, far);
  await sees(page, /devbox is away\. No route to host/);
  await sees(page, "Not every machine can be seen");
  await plugIn();

  const asked = await agent.send(QUEUE);
  await page.locator(".row").click();
  await radio(page, "SQS").check();
  await saved(page);
  plugIn = await unplug(box, far);
  await page.locator(".row").getByText("devbox is away").waitFor();
  await replyBox(page).fill("Typed in a tunnel");
  await press(page, SEND);
  await sees(page, "devbox did not answer");
  await checkAccessible(page);
  await page.reload();
  await sees(page, "This thread could not be read");
  await plugIn();
  await holds(page, "Typed in a tunnel");
  await gone(page, /devbox is away/);
  await button(page, "Send").click();
  await sees(page, "All answered");
  assert.deepEqual((await repliesIn(far, asked)).map(({ words }) => words), ["Typed in a tunnel"]);
});

scenario("a Send that is cut off after it has landed is confirmed, and stored once", async (box) => {
  const far = otherMachine(box);
  // While the flag is there, whatever the far end says is lost.
  const lossy =
    `"$@" | while IFS= read -r line; do [ -e "${far.root}/lossy" ] || printf '%s\\n' "$line"; done`;
  await box.ok(["machine", "add", "devbox", "--", "sh", "-c", lossy, "sh", ...pipeInto(far)]);
  const asked = await (await far.agent()).send(QUEUE);
  const flag = write(join(far.root, "lossy"), "");
  const sending = box.api(`machines/devbox/messages/${asked.message_id}/reply`, {
    idempotency_key: "k",
    words: "Go",
  });
  await until(async () => (await repliesIn(far, asked)).length);
  end(pipePid(far));
  await machineIs(box, "failed");
  Deno.removeSync(flag);
  assert.partialDeepStrictEqual(await sending, { status: 200, replayed: true });
  assert.equal((await repliesIn(far, asked)).length, 1);
});

scenario("more rows than a page are merged in order", async (box) => {
  const far = await joined(box);
  const agents = [await box.agent(), await far.agent()];
  const subjects = Array.from({ length: 110 }, (_, i) => `Question ${i}?`);
  for (const [i, subject] of subjects.entries()) await agents[i < 5 ? 0 : 1].send(ask(subject));
  const waiting = async (query) =>
    (await box.api(`threads?machines=true&section=waiting&${query}`)).sections[0];
  await until(async () => (await waiting("order=wait")).total === 110);
  const shown = ({ threads, has_more }) => [threads.map(({ subject }) => subject), has_more];
  assert.deepEqual(shown(await waiting("order=wait")), [subjects.slice(0, 50), true]);
  assert.deepEqual(shown(await waiting("order=wait&limit=200")), [subjects, false]);
  assert.deepEqual(shown(await waiting("limit=3")), [subjects.slice(-3).reverse(), true]);
});

scenario("list, search, show, agents, answer and resolve reach a far machine", async (box) => {
  const far = await joined(box);
  workToReview(far);
  const agent = await far.agent();
  const { thread_id } = await agent.send(GUIDE, { diff: "HEAD" });
  await liveSession(far);
  await until(async () => /devbox:shop/.test(await box.ok(["agents"])));
  assert.equal(JSON.parse(await box.ok(["agents", "--json"])).sessions[0].machine, "devbox");
  const [shortId] = /devbox:\w+/.exec(await box.ok(["list"]));
  assert.ok((await box.ok(["search", "webhooks"])).includes(shortId));
  for (const id of [shortId, thread_id]) {
    assert.match(await box.ok(["show", id]), /on devbox.*MOST_TRIES = 8/s);
  }

  const tty = await terminal(box, [...box.command, "answer"]);
  for (const screen of ["Answer 1 question", "Request changes", "Send 1 answer"]) {
    await tty.shows(screen);
    if (screen === "Request changes") await tty.shows("● Approve");
    await tty.keys("Enter");
  }
  await tty.shows("[exit 0]");
  assert.match((await agent.wait({ thread_id })).reply.body, /Answer: Approve/);
  await box.ok(["resolve", shortId]);
  assert.equal((await far.thread(thread_id)).resolved_by, "person");
});

scenario(
  "inbox answer keeps what was typed for a machine that goes away, and goes on to the others",
  async (box) => {
    const far = await joined(box);
    const asked = await (await far.agent()).send(ask("Name it?", []));
    await (await box.agent()).send(ask("Here?"));
    await until(async () => (await box.rows("machines=true")).length === 2);
    const tty = await terminal(box, [...box.command, "answer"]);
    await tty.shows("Answer 1 question");
    await tty.keys("Enter");
    await tty.shows("◆  Name it?");
    await tty.keys("Zebra");
    const plugIn = await unplug(box, far);
    await tty.keys("Enter");
    await tty.shows("Try again");
    await plugIn();
    await tty.keys("Enter");
    await tty.shows("Send 1 answer");
    assert.equal((await far.thread(asked.thread_id)).messages[0].questions[0].answer.text, "Zebra");
    await unplug(box, far);
    await tty.keys("Enter");
    await tty.shows("● Try again");
    await tty.keys("Down", "Enter");
    await tty.shows("Here?");
  },
);

scenario("an away machine's prompt is counted everywhere alike, and cannot be answered", async (box) => {
  const far = await joined(box);
  const host = await liveSession(far);
  await host.raise();
  const page = await (await browse(box, { failures: /503/ })).tab();
  await page.locator(".row").click();
  await radio(page, "Allow").check();
  await unplug(box, far);
  await sees(page, "devbox is away, so this can only be answered in its terminal.");
  assert.deepEqual([await outgoing(page), await radio(page, "Allow").isDisabled()], [[], true]);
  await press(page, "Escape");
  await sees(page, "1 thread waiting on you");
  await sees(page, "All on a machine that is away.");
  assert.deepEqual([await page.title(), await page.locator(".section h2 .count").allTextContents()], [
    "(1) Inbox",
    ["1"],
  ]);
});

scenario("the window does not say that all is answered while a machine is late", async (box) => {
  await (await box.agent()).send("Only news");
  const browser = await browse(box);
  await browser.context.route("**/threads?*", async (route) => {
    await route.fulfill({ json: { ...await (await route.fetch()).json(), late: ["devbox"] } });
  });
  await sees(await browser.tab(), "Not every machine can be seen");
});
