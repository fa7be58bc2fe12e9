/** `inbox list`, `show`, `answer` and `send`. */
import assert from "node:assert/strict";
import { join } from "node:path";
import stringWidth from "string-width";
import { browse, press, radio } from "../support/browser.ts";
import { write } from "../support/files.ts";
import { ask, QUEUE } from "../support/questions.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { drive, terminal } from "../support/terminal.ts";
import { until } from "../support/waiting.ts";

const THREE = [QUEUE, ask("Which regions?", ["EU", "US"], "-multi"), ask("Name for the flag?", [])].join(
  "\n\n",
);
const ESCAPES = "\x1b]0;title\x07\x1b[31m\x9b2J\rback\u202e";
const inTerminal = { ignore: !POSIX };

scenario("answers in the terminal give the agent the same text as answers in the window", async (box) => {
  const agent = await box.agent({ name: `evil${ESCAPES}` });
  await agent.send(THREE);
  const waiting = agent.wait({});
  const tty = await terminal(box, [...box.command, "answer"]);
  await drive(
    tty,
    ["What now?", "Enter"],
    ["Which queue?", "Down", "Enter"],
    ["Which regions?", "Space", "Down", "Down", "Space", "Enter"],
    ["Your own answer", "Brazil", "Enter"],
    ["Name for the flag?", "速い", "Enter"],
    ["What now?", "Down", "Enter"],
    ["Your reply", "Thanks", "Enter"],
    ["What now?", "Enter"],
  );
  await tty.shows("[exit 0]");
  const { reply } = await waiting;

  const { thread_id } = await agent.send(THREE);
  const page = await (await browse(box)).tab({ thread: thread_id });
  await radio(page, "SQS").check();
  await page.getByRole("checkbox", { name: "EU" }).check();
  await page.getByRole("checkbox", { name: "Other" }).click();
  await page.getByLabel("Your own answer").last().fill("Brazil");
  await page.getByLabel("Your answer", { exact: true }).fill("速い");
  await page.locator("#reply").fill("Thanks");
  await press(page, "Control+Enter");
  assert.equal(reply.body, (await agent.wait({ thread_id })).reply.body);
}, inTerminal);

scenario("answer goes most urgent first, can resolve, and at Ctrl+C keeps the picks", async (box) => {
  const agent = await box.agent();
  const urgent = await agent.send(QUEUE);
  const { thread_id } = await agent.send(`${ask("First?")}\n${ask("Second?")}`);
  assert.partialDeepStrictEqual(await box.run(["answer"], { input: "\n\n\n" }), { code: 2 });
  const tty = await terminal(box, [...box.command, "answer"]);
  await drive(tty, ["What now?", "Down", "Down", "Enter"]);
  await tty.shows("Answer 2 questions");
  await drive(tty, ["What now?", "Enter"], ["First?", "Enter"], ["Second?", "C-c"]);
  await tty.shows("[exit 130]");
  assert.equal((await box.thread(urgent.thread_id)).resolved_by, "person");
  const { messages } = await box.thread(thread_id);
  assert.deepEqual(messages.map(({ questions }) => questions.map(({ state }) => state)), [[
    "picked",
    "open",
  ]]);
}, inTerminal);

scenario("list fits the terminal, wide characters included, and its short ids work", async (box) => {
  const agent = await box.agent();
  const sent = await agent.send(QUEUE, { subject: "本番環境のデータベースを移行しますか".repeat(3) });
  await agent.send("Short");
  for (const columns of [80, 40]) {
    const tty = await terminal(box, [...box.command, "list"], { columns });
    await tty.shows("[exit 0]");
    const lines = (await tty.screen()).split("\n").filter(Boolean);
    assert.deepEqual(lines.map((line) => line.startsWith(" ") || line), [
      "Stopped on you (1)",
      true,
      "New (1)",
      true,
      "1 waiting on you.",
      "[exit 0]",
    ]);
    assert.match(lines[1], /本番.*…/);
    assert.equal(...[1, 3].map((i) => stringWidth(lines[i].split("now")[0])));
  }
  const [, short] = /^ {2}(\w+) {2}本番/m.exec(await box.ok(["list"]));
  assert.ok(short.length < 8);
  assert.match(await box.ok(["show", short]), /Q1\. Which queue\? \[open\].*- Redis — in the stack/s);
  assert.equal(
    JSON.parse(await box.ok(["show", short.toUpperCase(), "--json"])).thread.thread_id,
    sent.thread_id,
  );
  assert.equal(JSON.parse(await box.ok(["list", "--json"])).sections[0].threads[0].short_id, short);
  assert.match((await box.run(["show", "uuuu"])).stderr, /^inbox: Nothing has the id/);
}, inTerminal);

scenario("an agent's escapes never reach the terminal, and NO_COLOR is honoured", async (box) => {
  const agent = await box.agent({ name: ESCAPES });
  const { thread_id } = await agent.send(
    `${ESCAPES}\n${ask(ESCAPES.replace("\r", ""), [ESCAPES.replace("\r", "")])}`,
  );
  await box.reply(thread_id, ESCAPES);
  for (const args of [["list"], ["list", "--json"], ["show", thread_id], ["show", thread_id, "--json"]]) {
    assert.doesNotMatch(await box.ok(args), /[^\P{Cc}\n]|\u202e/u);
  }
  for (const [env, coloured] of [[{}, true], [{ NO_COLOR: "1" }, false]]) {
    const tty = await terminal(box, [...box.command, "show", thread_id], { env });
    await tty.shows("[exit 0]");
    assert.equal((await tty.screen("-e")).includes("\x1b["), coloured);
  }
  const tty = await terminal(box, [...box.command, "answer", thread_id]);
  await drive(tty, ["What now?", "Enter"]);
  await tty.shows("Other…");
  assert.match(await tty.screen(), /◆ {2}\ufffd\]0;title.*\n.*● \ufffd\]0;title/);
}, inTerminal);

scenario("send reads a file with its images, outlasts a restart, and times out with 124", async (box) => {
  write(join(box.root, "notes", "shot.png"), "picture");
  write(join(box.project, "log.txt"), "log");
  const file = write(
    join(box.root, "notes", "ask.md"),
    `\ufeff![shot](shot.png)\r\n${QUEUE.replaceAll("\n", "\r\n")}`,
  );
  const tty = await terminal(box, [...box.command, "send", "--wait", "--attach", "log.txt", file]);
  await tty.shows("Waiting for 0:0");
  const [{ thread_id, subject }] = await box.rows();
  assert.equal(subject, "Which queue?");
  assert.deepEqual((await box.thread(thread_id)).messages[0].attachments.map(({ name }) => name), [
    "shot.png",
    "log.txt",
  ]);
  await box.ok(["restart"]);
  await box.reply(thread_id, "After the restart");
  await until(async () => /^After the restart\n\[exit 0\]/m.test(await tty.screen()));

  const late = await box.run(["send", "--timeout", "0.2", "--json"], { input: QUEUE });
  assert.deepEqual([late.code, JSON.parse(late.stdout).status], [124, "waiting"]);
  assert.equal((await box.run(["send", "--timeout", "soon"], { input: QUEUE })).code, 2);
}, inTerminal);

scenario("send does not take the answer to an earlier run's question for its own", async (box) => {
  await box.ok(["send", "--thread", "deploy"], { input: ask("Version 1?") });
  const [{ thread_id }] = await box.rows();
  await box.reply(thread_id, "Yes to 1");
  await box.untilDeliveries(thread_id, "gone");
  const second = box.spawn(["send", "--wait", "--thread", "deploy"]);
  const done = second.finish(ask("Version 2?"));
  await box.untilWaiting(thread_id);
  await box.reply((await box.thread(thread_id)).messages[2].message_id, "No to 2");
  assert.partialDeepStrictEqual(await done, { code: 0, stdout: "No to 2\n" });
  assert.deepEqual(await box.deliveries(thread_id), ["gone", "delivered"]);
});
