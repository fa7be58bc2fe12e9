/** Running both OpenCodes from Inbox. One scenario does it all, since a start of the host is slow. */
import assert from "node:assert/strict";
import { basename, dirname, join } from "node:path";
import { read, write } from "../support/files.ts";
import { answerPrompt, sessionsOf } from "../support/live_session.ts";
import { until } from "../support/waiting.ts";
import { checkReadsAttachedFile, checkWatchAndStop, runCommand } from "./control_checks.ts";
import { untilSection } from "./conversation_checks.ts";
import { callWords } from "./model.ts";
import { configFile, configure, inFrontOfModel, raise, terminal1, terminal2 } from "./opencode_terminal.ts";
import { deny, idle, listed, runs, shown } from "./person.ts";
import { hostScenario } from "./stage.ts";

const USAGE = { choices: [], usage: { prompt_tokens: 900, completion_tokens: 100, total_tokens: 1_000 } };

/** Version 2 takes only a summary with its own headings. */
const SUMMARY = "## Objective\n- Greet Ada";

/** Gives the model a context, and a price at which each request costs a dollar. */
function meter(box, model) {
  inFrontOfModel(box, model, async (_last, pass) => {
    const response = await pass();
    const body = (await response.text()).replace("data: [DONE]", `data: ${JSON.stringify(USAGE)}\n\n$&`);
    return new Response(body, { headers: { "content-type": "text/event-stream" } });
  });
  const { provider } = JSON.parse(read(configFile(box)));
  Object.assign(provider.fake.models.m, {
    limit: { context: 200_000, output: 1_000 },
    cost: { input: 1_000, output: 1_000 },
  });
  configure(box, { provider });
}

async function checkStopClosesDialog({ box }, host, words, onScreen) {
  await raise(box, host, words, onScreen);
  const { id, conversation_id } = await listed(box);
  assert.equal((await box.api(`sessions/${id}/interrupt`, {})).status, 200);
  assert.equal((await untilSection(box, conversation_id, "quiet")).turn.outcome, "interrupted");
  await until(async () => !(await host.tty.screen()).includes(onScreen), "the terminal's dialog to close");
  assert.deepEqual((await idle(box)).prompts, []);
}

async function checkOtherFilesAsk({ box, model }, host, driver) {
  const copies = join(box.dir, "copies");
  const copy = join(copies, [...Deno.readDirSync(copies)][0].name);
  const secret = write(join(box.root, "outside", "secret"), "Not attached");
  Deno.symlinkSync(secret, join(copies, "soft.txt"));
  Deno.linkSync(secret, join(copies, "hard.txt"));
  Deno.symlinkSync(dirname(secret), join(copies, "folder"));
  model.script = [
    ...["soft.txt", "hard.txt", "folder/secret", "../inbox.json", `folder/../${basename(copy)}`].map((name) =>
      host.read(`${copies}/${name}`)
    ),
    callWords("write", { [driver.path]: copy, content: "Changed" }),
  ];
  const count = model.script.length;
  await host.prompt("Try the others");
  for (let i = 0; i < count; i++) {
    const prompt = await shown(box);
    assert.equal(prompt.questions[0].prompt, "Allow access outside the project?");
    await answerPrompt(box, prompt, deny(`Refusal ${i}`));
    await model.sees(`Refusal ${i}`);
  }
  await idle(box);
}

async function checkCommands(stage) {
  const { box, model } = stage;
  const { id, conversation_id } = await idle(box);
  model.answer = { hold: true };
  await runCommand(stage, "greet", "Ada");
  await model.sees("Say hello to Ada");
  await model.held();
  model.answer = {};
  model.release();
  await untilSection(box, conversation_id, "finished");
  assert.equal((await box.thread(conversation_id)).messages.at(-2).body, "/greet Ada");

  // Version 2 asks for the summary with its tools, and version 1 without.
  Object.assign(model, { holdsSummaries: true, answer: { hold: true, words: SUMMARY } });
  await runCommand(stage, "compact");
  await listed(box, ({ state }) => state === "working");
  await model.held();
  const second = await box.api(`sessions/${id}/commands`, { name: "greet" });
  assert.match(second.error, /only while its session is idle/);
  Object.assign(model, { holdsSummaries: false, answer: { words: SUMMARY } });
  model.release();
  await listed(box, ({ state, usage }) => state === "idle" && usage.context_tokens === null);
  model.answer = {};
}

/** This is why "Allow for this session" is not offered. */
async function checkAlwaysReachesOtherSessions({ box, model }, host) {
  write(join(box.project, "count.sh"), "echo >> runs");
  const { questions } = await raise(box, host, host.shell("sh count.sh"));
  assert.deepEqual(questions[0].choices.map(({ label }) => label), ["Allow", "Deny"]);
  await host.allowAlways();
  await until(() => runs(box) === 1, "the first run");
  assert.ok(!(await idle(box)).can.includes("allow_session"));
  await host.command("/new", "New session");
  await host.tty.shows("Ask anything");
  model.script = [host.shell("sh count.sh")];
  await host.type("Once more");
  await until(() => runs(box) === 2, "another session to run it unasked");
  await until(async () => (await sessionsOf(box)).length === 2, "the other session");
}

for (const driver of [terminal1, terminal2]) {
  hostScenario(driver, "a session is watched, stopped, and given files and commands", async (stage) => {
    const { box, model } = stage;
    meter(box, model);
    configure(box, {
      command: { greet: { template: "Say hello to $ARGUMENTS" } },
      // Version 2 reads outside the project unasked by default.
      permission: { bash: "ask", external_directory: "ask" },
    });
    const host = {
      ...await stage.open(),
      shell: (command) => callWords(driver.shell, { command }),
      read: (path) => callWords("read", { [driver.path]: path }),
      async allowAlways() {
        await host.tty.keys("Right");
        await until(async () => {
          await host.tty.keys("Enter");
          return until(() => runs(box), "a run", 1_000).catch(() => false);
        }, "the grant to be confirmed");
      },
    };
    await checkWatchAndStop(stage, host);
    const { id, usage } = await listed(box, ({ usage }) => usage.cost_usd >= 2);
    assert.deepEqual([usage.model, usage.context_tokens, usage.context_limit], ["m", 1_000, 200_000]);
    const { steps } = await box.api(`sessions/${id}/steps`);
    assert.deepEqual(steps.map(({ kind, title }) => [kind, title]), [["text", "Done."]]);

    await checkStopClosesDialog(stage, host, host.shell("sh greet.sh"), "Allow once");
    const questions = [{
      question: "Which one?",
      header: "Pick",
      options: [{ label: "This", description: "Nearby" }],
    }];
    await checkStopClosesDialog(stage, host, callWords("question", { questions }), "Type your own answer");

    const settings = read(configFile(box));
    await checkReadsAttachedFile(stage, host);
    await checkOtherFilesAsk(stage, host, driver);
    assert.equal(read(configFile(box)), settings);
    await checkCommands(stage);
    await checkAlwaysReachesOtherSessions(stage, host);
  });
}
