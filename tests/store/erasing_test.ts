/** What the person erases or deletes is in no file of the data folder. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { filesIn, read } from "../support/files.ts";
import { seedHistory } from "../support/history.ts";
import { followEvents } from "../support/net.ts";
import { ask, QUEUE } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

scenario("a draft and a pick take the space of their last save, and erased text is gone", async (box) => {
  const { thread_id, questions: [{ key }] } = await (await box.agent()).send(QUEUE);
  const stream = await followEvents(box);
  const log = read(box.logFiles[0]);
  const draft = (revision, text) => box.api(`threads/${thread_id}/draft`, { revision, text });
  const pick = (revision, answer) =>
    box.api(`messages/${thread_id}/picks`, { questions: [{ key, revision, answer }] });
  for (let i = 0; i < 20; i++) await draft(i, `hunter2 ${"x".repeat(200_000 + i)}`);
  await pick(0, { selected: ["SQS"], note: "hunter3" });
  const stored = filesIn(join(box.dir, "projects")).reduce((sum, path) => sum + Deno.statSync(path).size, 0);
  assert.ok(stored < 210_000 && read(box.logFiles[0]) === log, `${stored} bytes`);
  await until(() => stream.ids.at(-1) === 22);
  assert.deepEqual(stream.events.slice(-2).map(({ data }) => JSON.parse(data).kind).at(-1), "picks");

  await draft(20, "Second thoughts");
  await pick(1, { selected: ["SQS"], note: "hunter4" });
  assert.deepEqual([box.holding("hunter2"), box.holding("hunter3")], [[], []]);
  // The last edits reach the server only with the Send.
  await box.reply(thread_id, "Go", {
    draft_revision: 21,
    questions: [{ key, revision: 2, answer: { selected: ["SQS"] } }],
  });
  assert.deepEqual(filesIn(join(box.dir, "projects")), box.logFiles);
  await box.ok(["restart"]);
  assert.deepEqual((await box.thread(thread_id)).draft, { text: "", attachments: [], revision: 22 });
});

for (const what of ["thread", "project"]) {
  scenario(`after a ${what} is deleted, no file holds anything of it`, async (box) => {
    seedHistory(box.dir, { messages: 300 });
    const agent = await box.agent();
    const secret = {
      agent_name: "hunter2",
      agent_session: "hunter2",
      project_path: box.repository("work", "hunter2"),
    };
    const body = `${ask("hunter2?", ["hunter2", "No"]).replace("\n- ", "\nHolds up: hunter2\n- ")}`;
    const { thread_id, project, questions: [{ key }] } = await agent.send(body, {
      ...secret,
      subject: "hunter2",
      thread: "hunter2",
    });
    await box.reply(thread_id, "hunter2");
    await box.api(`messages/${thread_id}/picks`, {
      questions: [{ key, revision: 0, answer: { selected: ["hunter2"] } }],
    });
    const dropped = { name: "hunter2", sha256: (await box.upload("hunter2")).sha256 };
    await box.api(`threads/${thread_id}/draft`, { revision: 0, text: "", attachments: [dropped] });
    await box.api(`threads/${thread_id}/draft`, { revision: 1, text: "hunter2" });
    const [unsent] = filesIn(box.dir).filter((path) => path.includes("unsent"));
    Deno.copyFileSync(unsent, unsent.replace(".jsonl", " (copy).jsonl"));
    await box.ok(["restart"]);
    assert.equal((await box.rows("q=hunter2")).length, 1);
    const { deleted } = await box.api(
      what === "thread" ? `threads/${thread_id}/delete` : `projects/${project.id}/delete`,
      {},
    );
    assert.deepEqual([deleted, box.holding("hunter2"), (await box.rows("limit=400")).length], [
      [thread_id],
      [],
      300,
    ]);
  });
}

scenario(
  "what arrives while a large project is being deleted is either deleted or kept whole",
  async (box) => {
    seedHistory(box.dir, { messages: 20_000, projects: 1 });
    const agent = await (await box.start()).direct();
    const [project] = (await box.api("projects")).projects;
    let result;
    void box.api(`projects/${project.id}/delete`, {}).then((answer) => result = answer);
    const sent = [];
    const send = (i) => ({ body: `Racing ${i}`, project_path: project.root, idempotency_key: `${i}` });
    while (!result) sent.push((await agent.call("send_message", send(sent.length))).thread_id);
    const deleted = new Set(result.deleted);
    const kept = sent.filter((id) => !deleted.has(id));
    assert.ok(kept.length > 0, "calls were served during the delete");
    for (const [i, id] of sent.entries()) {
      if (deleted.has(id)) assert.match(await agent.refused("send_message", send(i)), /deleted this message/);
    }
    await box.ok(["restart"]);
    assert.deepEqual((await box.rows("limit=10000")).map(({ thread_id }) => thread_id).reverse(), kept);
  },
  { ignore: Deno.build.os === "windows" },
);
