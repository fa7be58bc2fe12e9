/** `inbox answer` and `inbox resolve` when a thread or a prompt changes under them. */
import assert from "node:assert/strict";
import { Args } from "../../cli/command.ts";
import { run as resolve } from "../../cli/commands/resolve.ts";
import { liveSession } from "../support/live_session.ts";
import { ask } from "../support/questions.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { drive, terminal } from "../support/terminal.ts";

const inTerminal = { ignore: !POSIX };
const statesIn = async (box, id) =>
  (await box.thread(id)).messages.flatMap(({ questions }) => questions.map(({ state }) => state));

scenario("answer shows a question that came meanwhile, and does not resolve it away", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send(ask("First?"));
  const tty = await terminal(box, [...box.command, "answer"]);
  await tty.shows("Answer 1 question");
  await agent.send(ask("Drop the table?"), { reply_to: thread_id });
  await drive(tty, ["What now?", "Down", "Down", "Enter"]);
  await tty.shows("Answer 2 questions");
  assert.match(await tty.screen(), /changed meanwhile.*Drop the table\?/s);
  assert.deepEqual(await statesIn(box, thread_id), ["open", "open"]);
  await drive(tty, ["What now?", "Down", "Down", "Enter"]);
  await tty.shows("[exit 0]");
  assert.deepEqual(await statesIn(box, thread_id), ["closed", "closed"]);
}, inTerminal);

scenario("answer holds a Send back for each new post, and keeps its picks and words", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send(ask("Deploy?"));
  const tty = await terminal(box, [...box.command, "answer", thread_id]);
  await drive(
    tty,
    ["What now?", "Enter"],
    ["Deploy?", "Enter"],
    ["What now?", "Down", "Enter"],
    ["Your reply", "Go ahead", "Enter"],
  );
  for (
    const [news, post] of [
      ["The tests fail", (text) => agent.send(text, { reply_to: thread_id })],
      ["From my phone", (text) => box.reply(thread_id, text)],
    ]
  ) {
    await tty.shows("● Send 1 answer and your words");
    await post(news);
    await tty.keys("Enter");
    await tty.shows(news);
    assert.deepEqual(await statesIn(box, thread_id), ["picked"]);
  }
  await drive(tty, ["What now?", "Enter"]);
  await tty.shows("[exit 0]");
  assert.match((await box.thread(thread_id)).messages.at(-1).body, /Go ahead.*Deploy\?/s);
}, inTerminal);

scenario("answer prints what was typed for a prompt or a thread that has gone", async (box) => {
  const host = await liveSession(box);
  const { thread_id } = await host.ask("A thread");
  const { key } = await host.raise();
  const tty = await terminal(box, [...box.command, "answer"]);
  await drive(tty, ["Run this command?", "Down", "Enter"], ["Why?", "Too risky"]);
  await host.notify("dialog/close", { key });
  await host.listed(({ prompts }) => !prompts.length);
  await tty.keys("Enter");
  await tty.shows("Not sent. Your words were: Too risky");

  await drive(tty, ["What now?", "Down", "Enter"], ["Your reply", "Long thoughts", "Enter"]);
  await box.api(`threads/${thread_id}/delete`, {});
  await drive(tty, ["What now?", "Enter"], ["Which queue?", "Enter"]);
  await tty.shows("Not sent. Your words were: Long thoughts");
}, inTerminal);

scenario(
  "resolve names the questions that it closes, and closes none that came after its read",
  async (box) => {
    const agent = await box.agent();
    const { thread_id } = await agent.send(ask("First?"));
    // The command runs in this process, where a message can be put between its read and its write.
    const [{ fetch }, { log }, before] = [globalThis, console, Deno.env.get("INBOX_DATA_DIR")];
    const printed = [];
    try {
      Deno.env.set("INBOX_DATA_DIR", box.dir);
      console.log = (text) => printed.push(text);
      globalThis.fetch = async (url, init) => {
        if (`${url}`.endsWith("/resolve")) await agent.send(ask("Drop the table?"), { reply_to: thread_id });
        return fetch(url, init);
      };
      await assert.rejects(resolve(new Args({}, [thread_id])), { code: "thread_changed" });
    } finally {
      [globalThis.fetch, console.log] = [fetch, log];
      if (before) Deno.env.set("INBOX_DATA_DIR", before);
      else Deno.env.delete("INBOX_DATA_DIR");
    }
    assert.match(`${printed}`, /Drop the table\?/);
    assert.deepEqual(await statesIn(box, thread_id), ["open", "open"]);
    assert.match(
      (await box.run(["resolve", thread_id])).stderr,
      /Closed .*First\?.*\nClosed .*Drop the table\?/,
    );
  },
);

scenario("answer takes a conversation's prompt, its failed turn and its finished turn", async (box) => {
  const [blocked, failed, finished] = [
    await liveSession(box, "a"),
    await liveSession(box, "b"),
    await liveSession(box, "c"),
  ];
  await finished.finishTurn("Ready for review");
  await failed.endTurn({ outcome: "failed", error: "Overloaded" });
  await blocked.startTurn("Clean the build");
  await blocked.raise();
  const tty = await terminal(box, [...box.command, "answer"]);
  await tty.shows("Clean the build");
  await drive(tty, ["Run this command?", "Down", "Down", "Enter"]);
  await blocked.next("dialog/answer", "taken");
  await tty.shows("Failed: Overloaded");
  await drive(tty, ["What now?", "Enter"]);
  assert.match((await failed.next("wake/put", "delivered")).text, /Carry on/);
  await tty.shows("Ready for review");
  await drive(tty, ["What now?", "Down", "Enter"]);
  await tty.shows("That was the last one.");
  assert.equal((await box.thread(finished.conversationId)).resolved_by, "person");
}, inTerminal);
