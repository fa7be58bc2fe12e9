/** Copilot CLI's session and its own dialogs, in its terminal interface. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { read } from "../support/files.ts";
import { answerPrompt } from "../support/live_session.ts";
import { end } from "../support/processes.ts";
import { until } from "../support/waiting.ts";
import { copilot } from "./copilot.ts";
import { mainJob } from "./main_job.ts";
import { callWords } from "./model.ts";
import {
  ALLOW,
  assertInstructed,
  assertWritesArrive,
  deny,
  idle,
  listed,
  prompts,
  runs,
  shown,
} from "./person.ts";
import { hostScenario } from "./stage.ts";

const TAKEN = { status: 200, ok: true, confirmed: true };
const COUNT = callWords("bash", { command: "echo x >> runs", description: "Count a run" });

hostScenario(
  copilot,
  "a session is listed from its start, and can be written to",
  async ({ box, model, open }) => {
    const host = await open();
    const first = await listed(box);
    assert.partialDeepStrictEqual(first, {
      host: "copilot",
      worktree: box.project,
      steers: true,
      has_pane: true,
    });
    assert.equal(first.resume, `cd ${box.project} && copilot --resume ${host.session}`);
    await assertWritesArrive(box, model, host);
    assertInstructed(model.requests[0]);
    await host.prompt("/rename Checkout");
    assert.equal((await listed(box, ({ title }) => title === "Checkout")).last_words, "Done.");
    await host.clear();
    await listed(box, ({ id }) => id !== first.id);
  },
);

hostScenario(
  copilot,
  mainJob("an allowed command runs once, a denied one never, and the terminal can be first"),
  async (stage) => {
    const { box, model } = stage;
    const host = await stage.open();
    const raise = async (words) => (await host.prompt(words), shown(box));
    const prompt = await raise(COUNT);
    assert.equal(prompt.detail, "echo x >> runs");
    await host.tty.shows("Do you want to run this command?");
    assert.deepEqual(await answerPrompt(box, prompt, ALLOW), TAKEN);
    await idle(box);
    assert.deepEqual(await answerPrompt(box, await raise(COUNT), deny("Not on Fridays")), TAKEN);
    await model.sees("Not on Fridays");
    await idle(box);

    const path = join(box.project, "new.txt");
    const edit = await raise(callWords("create", { path, file_text: "Fresh\n" }));
    assert.match(edit.detail, /new\.txt.*\+Fresh/s);
    assert.deepEqual(await answerPrompt(box, edit, ALLOW), TAKEN);
    await idle(box);
    assert.equal(read(path), "Fresh\n");

    // This comes last: Copilot ignores Enter while it cancels, and does not always show when it has finished.
    const late = await raise(COUNT);
    await host.tty.shows("Do you want to run this command?");
    await host.tty.keys("Escape");
    await prompts(box, 0);
    assert.equal((await answerPrompt(box, late, ALLOW)).code, "prompt_gone");
    await idle(box);
    assert.equal(runs(box), 1);
  },
);

hostScenario(copilot, "its dialog is answered while the Inbox is paused", async ({ box, open }) => {
  const host = await open();
  await listed(box);
  const { pid } = box.registry;
  end(pid, "SIGSTOP");
  box.defer(() => end(pid, "SIGCONT"));
  await host.prompt(COUNT);
  await host.tty.shows("Do you want to run this command?");
  await host.tty.keys("Enter");
  await until(() => runs(box) === 1, "the command to run");
});

hostScenario(copilot, "each kind of field in its question is answered", async ({ box, model, open }) => {
  const host = await open();
  const properties = {
    queue: {
      type: "string",
      title: "Queue",
      oneOf: [{ const: "sqs", title: "Amazon" }, { const: "redis", title: "Redis" }],
    },
    regions: { type: "array", items: { type: "string", enum: ["EU", "US"] } },
    now: { type: "boolean", title: "Now?" },
    name: { type: "string" },
    size: { type: "string", enum: ["S", "L"] },
  };
  await host.prompt(callWords("ask_user", { message: "A few things", requestedSchema: { properties } }));
  const prompt = await shown(box);
  assert.deepEqual([prompt.detail, prompt.questions.map(({ kind }) => kind).sort()], [
    "A few things",
    ["multi", "single", "single", "single", "text"],
  ]);
  const answers = {
    Queue: { selected: ["Amazon"] },
    regions: { selected: ["EU", "US"] },
    "Now?": { selected: ["No"], note: "after lunch" },
    name: { text: "zebra" },
    size: { other: "huge" },
  };
  assert.deepEqual(
    await answerPrompt(box, prompt, ...prompt.questions.map(({ prompt }) => answers[prompt])),
    TAKEN,
  );
  const { text } = await model.sees("zebra");
  for (const words of [/sqs|Amazon/, /EU.*US/, /after lunch/, /huge/]) assert.match(text, words);
});

hostScenario(copilot, "a plan is denied with its reason, and then approved", async ({ box, model, open }) => {
  const host = await open();
  const propose = callWords("exit_plan_mode", { summary: "Paint it" });
  await host.prompt(`/plan ${propose}`);
  const plan = await shown(box);
  assert.deepEqual([plan.kind, plan.detail], ["plan", "Paint it"]);
  assert.deepEqual(await answerPrompt(box, plan, deny("Blue, please")), TAKEN);
  await model.sees("Blue, please");
  await idle(box);
  await host.prompt(propose);
  assert.deepEqual(await answerPrompt(box, await shown(box), ALLOW), TAKEN);
  await idle(box);
  await host.prompt(COUNT);
  assert.equal((await shown(box)).kind, "permission", "it still asks before a command");
});
