/** Decisions: kept only when the person says so, told to new sessions, and really erased. */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { INSTRUCTIONS } from "../../core/tools/specs.ts";
import { answer, remember } from "../support/decisions.ts";
import { read, write } from "../support/files.ts";
import { ask, QUEUE } from "../support/questions.ts";
import { ROOT, scenario } from "../support/sandbox.ts";

const texts = async (box, query = "") =>
  (await box.api(`decisions?${query}`)).decisions.map(({ text }) => text);
const told = async (box, options) =>
  (await box.agent(options)).client.getInstructions().slice(INSTRUCTIONS.length);
const fileOf = (box) => join(dirname(box.logFiles[0]), "decisions.jsonl");

scenario(
  "only a remembered answer is a decision, which a repeated question and a new session get",
  async (box) => {
    const agent = await box.agent();
    await answer(
      box,
      await agent.send(`${ask("Deploy now?").replace("\n:::", "\nDecision: when answered\n:::")}`),
      { selected: ["Yes"] },
    );
    await answer(box, await agent.send(ask("Skipped?")), { skipped: true, remember: true });
    assert.deepEqual([await texts(box), await told(box)], [[], ""]);

    const first = await agent.send(QUEUE);
    await answer(box, first, { selected: ["SQS"], note: 'a "b"\nc\u202e', remember: true });
    assert.match((await agent.wait({ thread_id: first.thread_id })).reply.body, /kept this as a decision/);
    const [decision] = (await box.api("decisions")).decisions;
    assert.partialDeepStrictEqual(decision, {
      text: 'Which queue? → SQS (a "b" c⟨U+202E⟩)',
      thread_id: first.thread_id,
      project: first.project,
    });
    const line = `- ${decision.at.slice(0, 10)}: ${JSON.stringify(decision.text)}`;
    assert.ok((await told(box, { cwd: join(box.project, "src") })).endsWith(`needs approval.\n${line}`));
    assert.equal(await told(box, { cwd: box.repository("other") }), "");
    assert.equal(
      await box.ok(["decisions"]),
      `# Decisions for shop\n\n- ${decision.at.slice(0, 10)}: ${decision.text}\n`,
    );

    const { content: [{ text }], structuredContent: again } = await agent.raw("send_message", {
      body: QUEUE,
    });
    assert.deepEqual([again.decided, text.includes(line)], [[decision], true]);
    assert.equal((await box.rows())[0].thread_id, again.thread_id);
    await answer(box, again, { selected: ["Redis"], remember: true, replaces: decision.id });
    assert.deepEqual(
      (await agent.call("list_decisions", { query: "QUEUE" })).decisions.map(({ text }) => text),
      ["Which queue? → Redis"],
    );
  },
);

scenario("decisions outlive a kill, the index and their thread, and a delete erases them", async (box) => {
  const agent = await box.agent();
  const { thread_id, project } = await remember(box, agent);
  const { decision: { id } } = await box.api("decisions", { project: project.id, text: "hunter1" });
  await box.api(`decisions/${id}`, { text: "hunter2" });
  await box.api(`threads/${thread_id}/delete`, {});
  await box.killServer();
  box.removeIndex();
  await box.start();
  assert.deepEqual(
    (await box.api(`decisions?project=${project.id}`)).decisions.map((
      { text, thread_id },
    ) => [text, thread_id]),
    [
      ["hunter2", null],
      ["Which queue? → SQS", null],
    ],
  );
  assert.deepEqual((await agent.send("Again")).project, project);
  await box.api(`decisions/${id}/delete`, {});
  assert.deepEqual([box.holding("hunter"), (await box.api(`decisions/${id}/delete`, {})).code], [
    [],
    "decision_not_found",
  ]);
  await box.api(`projects/${project.id}/delete`, {});
  assert.deepEqual([box.holding("Which queue"), (await box.api("projects")).projects], [[], []]);
});

scenario(
  "a folder of format 1 takes decisions, and a file that was edited by hand loses nothing",
  async (box) => {
    cpSync(join(ROOT, "tests/fixtures/format_1/data"), box.dir, { recursive: true });
    await box.start();
    const [{ id: project }] = (await box.api("projects")).projects;
    await box.api("decisions", { project, text: "One" });
    const [path] = box.holding('"dec_');
    write(path, `\ufeff${read(path).replaceAll("\n", "\r\n")}\r\n{ spoiled`);
    await box.api("decisions", { project, text: "Two" });
    assert.deepEqual([
      await texts(box),
      (await box.api("decisions")).damaged,
      read(path).includes("{ spoiled"),
    ], [["Two", "One"], 1, true]);
    for (const [text, status] of [[" ", 422], ["x".repeat(1001), 413]]) {
      assert.equal((await box.api("decisions", { project, text })).status, status);
    }
  },
);

scenario("a Send whose decision is too long sends and keeps nothing", async (box) => {
  const { message_id, questions: [{ key }] } = await (await box.agent()).send(QUEUE);
  const questions = [{ key, revision: 0, answer: { other: "x".repeat(1000), remember: true } }];
  const { status } = await box.api(`messages/${message_id}/reply`, { idempotency_key: "k", questions });
  assert.deepEqual([status, box.lines.length, await texts(box)], [413, 1, []]);
});

scenario(
  "of 10,000 decisions a session is told the newest 2,000 bytes, and where the rest is",
  async (box) => {
    const agent = await box.agent();
    await remember(box, agent);
    const stored = JSON.parse(read(fileOf(box)));
    write(
      fileOf(box),
      Array.from(
        { length: 10_000 },
        (_, i) => `${JSON.stringify({ ...stored, id: `dec_${i}`, text: `Règle n${i}.` })}\n`,
      ).join(""),
    );
    const text = (await told(box)).trim();
    assert.match(text, /"Règle n0\."\n.*list_decisions\.$/s);
    assert.ok(new Blob([text]).size <= 2_000 && text.length > 1_800, `${text.length}`);
    const [all, one] = [
      await agent.call("list_decisions", {}),
      await agent.call("list_decisions", { query: "regle n9999." }),
    ];
    assert.deepEqual([all.total, all.decisions.length < 200, one.decisions.length], [10_000, true, 1]);
  },
);

scenario("the list of threads says what became of each", async (box) => {
  const agent = await box.agent();
  await agent.send("Just so you know");
  await answer(box, await agent.send(QUEUE), { selected: ["SQS"] });
  await agent.wait({});
  await agent.send(ask("Open?"));
  const { content: [{ text }], structuredContent: { threads } } = await agent.raw("read_thread", {});
  assert.deepEqual(threads.map(({ state, answer }) => [state, answer]), [["waiting on the person", null], [
    "no reply needed",
    null,
  ], ["answered", "SQS"]]);
  assert.ok(text.includes(`${threads[2].last_at.slice(0, 10)}: answered. Last reply: "SQS"`), text);
});

scenario("a reply forgets the decisions of its project that it names, if it is stored", async (box) => {
  const { thread_id } = await remember(box, await box.agent());
  await remember(box, await box.agent({ cwd: box.repository("other") }));
  const [other, own] = (await box.api("decisions")).decisions.map(({ id }) => id);
  const left = async () => (await box.api("decisions")).decisions.map(({ id }) => id);
  const send = (more) =>
    box.api(`messages/${thread_id}/reply`, {
      idempotency_key: "k",
      words: "I was wrong",
      forgets: [own, other, "dec_gone"],
      ...more,
    });
  assert.equal((await send({ known_seq: 0 })).code, "thread_changed");
  assert.deepEqual(await left(), [other, own]);
  assert.equal((await send()).replayed, false);
  assert.deepEqual([await left(), await told(box)], [[other], ""]);
  assert.equal((await send()).replayed, true);
  assert.equal((await send({ forgets: [] })).code, "idempotency_key_reused");
});

scenario("a folded thread has the decisions of the replies that it shows", async (box) => {
  const agent = await (await box.start()).direct();
  const asked = await agent.send(QUEUE);
  for (let i = 0; i < 5; i++) await agent.send(`Step ${i}`, { reply_to: asked.thread_id });
  await answer(box, asked, { selected: ["SQS"], remember: true });
  await box.api(`threads/${asked.thread_id}/seen`, { seq: 6 });
  const { messages, decided } = await box.thread(`${asked.thread_id}?fold=true`);
  assert.ok(messages.every(({ questions }) => !questions.length), "the question is folded away");
  assert.equal(messages.at(-1).answers[0].message_id, asked.message_id);
  assert.deepEqual(decided.map(({ text }) => text), ["Which queue? → SQS"]);
});
