/** The commands for scripts. */
import assert from "node:assert/strict";
import { answer } from "../support/decisions.ts";
import { ask } from "../support/questions.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

/** Starts a command, and gives its message once it waits. */
async function asking(box, args, input) {
  const child = box.spawn(args);
  const done = child.finish(input);
  const [id] = await until(() => /msg_\w+/.exec(child.stderr) ?? (child.ended && assert.fail(child.stderr)));
  const message = (await box.thread(id)).messages.at(-1);
  return {
    child,
    done,
    message,
    state: async () =>
      (await box.thread(id)).messages.find(({ seq }) => seq === message.seq).questions[0].state,
  };
}

scenario("confirm exits 0 on a bare Yes, and on nothing else", async (box) => {
  const YES = { selected: ["Yes"] };
  const file = async () => ({ attachments: [{ ...await box.upload("x"), name: "x.txt" }] });
  for (
    const [code, stderr, act] of [
      [0, /^Sent[^\n]*\n$/, (message) => answer(box, message, YES)],
      [3, /The answer is: No/, (message) => answer(box, message, { selected: ["No"] })],
      [0, /^Sent/, (message) => answer(box, message, { other: "yes" })],
      [3, /The answer is: Yes, but/, (message) => answer(box, message, { other: "Yes, but" })],
      [3, /only staging/, (message) => answer(box, message, { ...YES, note: "only staging" })],
      [3, /after lunch/, (message) => answer(box, message, YES, "after lunch")],
      [
        3,
        /Attached: x\.txt/,
        async ({ message_id, questions: [{ key }] }) =>
          box.reply(message_id, "", { questions: [{ key, revision: 0, answer: YES }], ...await file() }),
      ],
      [3, /no answer.\nYes/, ({ message_id }) => box.reply(message_id, "Yes")],
      [3, /Skipped/, (message) => answer(box, message, { skipped: true })],
      [1, /resolved with no answer/, ({ thread_id }) => box.ok(["resolve", thread_id])],
      [1, /deleted/, ({ thread_id }) => box.api(`threads/${thread_id}/delete`, {})],
      [1, /stopped/, ({ thread_id }) => box.untilWaiting(thread_id).then(() => box.ok(["stop"]))],
    ]
  ) {
    const { done, message } = await asking(box, ["confirm", "Deploy?"]);
    assert.match(message.questions[0].context, /only after a bare Yes/);
    await act(message);
    const result = await done;
    assert.deepEqual([result.code, result.stdout], [code, ""], result.stderr);
    assert.match(result.stderr, stderr);
  }
  for (const args of [["-h"], ["--help"], ["Deploy?", "--version"]]) {
    assert.equal((await box.run(["confirm", ...args])).code, 2);
  }
  assert.match(await box.ok(["help", "confirm"]), /--timeout/);
});

scenario(
  "a timeout and a signal withdraw the question, and leave another run's in the same thread",
  async (box) => {
    const first = await asking(box, ["confirm", "Deploy?", "--thread", "deploy"]);
    const second = await asking(box, ["confirm", "Deploy?", "--thread", "deploy"]);
    first.child.kill("SIGTERM");
    assert.deepEqual([(await first.done).code, await first.state(), await second.state()], [
      143,
      "superseded",
      "open",
    ]);
    await answer(box, second.message, { selected: ["Yes"] });
    assert.equal((await second.done).code, 0);

    const { code, stderr } = await box.run(["ask", "Name?", "--timeout", "0.2"]);
    const thread = await box.thread(/msg_\w+/.exec(stderr)[0]);
    assert.deepEqual([code, thread.messages[0].questions[0].state, thread.resolved_by], [
      124,
      "superseded",
      "agent",
    ]);
  },
  { ignore: !POSIX },
);

scenario("ask prints only the answer, and takes all its input as text", async (box) => {
  const labels = ["a — b (Recommended)", "Stopped: ![x](x.png)", ":::"];
  const input = `\x1b[31m${ask("Injected?")}\x1b[0m\n\`\`\`\n![missing](no.png)\n:::chapter\n`;
  for (
    const [args, given, stdout, code] of [
      [labels, { selected: [labels[0]], note: "why" }, `${labels[0]}\n`, 0],
      [labels, { other: "mine" }, "mine\n", 0],
      [[], { text: "two\nlines" }, "two\nlines\n", 0],
      [[], { skipped: true }, "", 3],
      [[], "In the box", "In the box\n", 0],
      [labels, "What?", "", 3],
    ]
  ) {
    const { done, message } = await asking(box, ["ask", ":::question\\nWhich?", ...args], input);
    assert.deepEqual([
      message.questions.map(({ choices }) => choices.map(({ label }) => label)),
      message.attachments,
    ], [[args], []]);
    await (typeof given === "string" ? box.reply(message.message_id, given) : answer(box, message, given));
    const result = await done;
    assert.deepEqual([result.stdout, result.code, /Warning/.test(result.stderr)], [stdout, code, false]);
  }
  assert.equal((await box.run(["ask", "Which?", "a", "a"])).code, 2);
});

scenario("search lists what holds the words, and resolve takes its short id", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send("Drop the old table", { subject: "Tables" });
  await agent.send("The table is old", { subject: "Ages" });
  assert.match(await box.ok(["search", "TABLE", "old"]), /Ages.*\n +The table is old\n.*Tables/);
  const [id] = (await box.ok(["search", "old table"])).match(/\S+(?= +(Tables|Ages))/g).slice(-1);
  assert.equal(
    JSON.parse(await box.ok(["search", "old table", "--json"])).sections.flatMap(({ threads }) => threads)
      .length,
    1,
  );
  await box.ok(["resolve", id]);
  assert.equal((await box.thread(thread_id)).resolved_by, "person");
  await box.ok(["resolve", id, "--reopen"]);
  assert.equal((await box.thread(thread_id)).resolved_by, null);
});
