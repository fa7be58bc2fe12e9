/** What every host has to pass of the controls that its descriptor names. Each check takes one started, idle host. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { ALLOW_FOR_SESSION } from "../../core/sessions/allow.ts";
import { read, write } from "../support/files.ts";
import { answerPrompt } from "../support/live_session.ts";
import { until } from "../support/waiting.ts";
import { nextSession, untilSection } from "./conversation_checks.ts";
import { ALLOW, attachFile, deny, idle, listed, runs, shown, writeFirst } from "./person.ts";

const stepsOf = async (box, id) => (await box.api(`sessions/${id}/steps`)).steps;

/** Waits until the session fits, and allows whatever it asks meanwhile. */
async function allowingUntil(box, fits) {
  while (true) {
    const session = await listed(box, (each) => each.prompts.length || fits(each));
    if (!session.prompts.length) return session;
    await answerPrompt(box, session.prompts[0], ALLOW);
  }
}

/** `host.shell(command)` gives the words that make the model run a command. */
export async function checkWatchAndStop({ box, model }, host) {
  write(join(box.project, "greet.sh"), "echo hello-$((6 * 7))");
  write(join(box.project, "linger.sh"), "touch lingers; sleep 600");
  model.script = [host.shell("sh greet.sh"), host.shell("sh linger.sh")];
  await host.prompt("Greet, and linger");
  const working = await allowingUntil(
    box,
    ({ step }) =>
      step?.includes("sh linger.sh") && Deno.readDirSync(box.project).some(({ name }) => name === "lingers"),
  );
  const { id, since, conversation_id } = working;
  assert.equal(working.step, "Running sh linger.sh");
  assert.ok(working.can.includes("steps") && working.can.includes("interrupt"));
  const tools = (await stepsOf(box, id)).filter(({ kind }) => kind === "tool");
  assert.deepEqual(tools.map(({ title, state }) => [title, state]), [
    ["Running sh greet.sh", "done"],
    ["Running sh linger.sh", "running"],
  ]);
  assert.match(tools[0].detail, /sh greet\.sh[^]*hello-42/);

  const stop = (known_since) => box.api(`sessions/${id}/interrupt`, { known_since });
  assert.equal((await stop(since)).status, 200);
  assert.equal((await untilSection(box, conversation_id, "quiet")).turn.outcome, "interrupted");
  assert.equal((await idle(box)).step, null);
  assert.equal((await stop(since)).code, "session_changed");

  model.answer = { hold: true };
  await writeFirst(box, "Do it the other way");
  await model.held();
  await listed(box, ({ turn_since }) => turn_since);
  assert.equal((await stop(since)).code, "session_changed", "a later turn is not stopped");
  model.answer = {};
  model.release();
  assert.equal((await untilSection(box, conversation_id, "finished")).turn.outcome, "finished");
  assert.ok((await listed(box, ({ usage }) => usage.model)).usage.model);
}

/** What the model says before a call is a step, and a call that fails is marked. The model needs an `aside` in the host's format. */
export async function checkTextStep({ box, model }, host) {
  model.answer = { aside: "Let me look", words: "It is not there" };
  model.script = [host.read(join(box.project, "missing"))];
  await host.prompt("Look for it");
  const { id } = await listed(
    box,
    ({ state, last_words }) => state === "idle" && last_words === "It is not there",
  );
  assert.deepEqual((await stepsOf(box, id)).map(({ kind, title, state }) => [kind, title, state]), [
    ["text", "Let me look", "done"],
    ["tool", `Reading ${join(box.project, "missing")}`, "failed"],
  ]);
  model.answer = {};
}

/** `host.settings()` gives the content of each of its settings files, and `host.startNewSession()` leaves for a new one. */
export async function checkAllowForSession({ box, model }, host) {
  const command = host.repeatable ?? "sh count.sh";
  write(join(box.project, "count.sh"), "echo >> runs");
  async function ask(words) {
    model.script = [host.shell(words)];
    await host.prompt(`Run it, ${crypto.randomUUID()}`);
  }
  await ask(command);
  const prompt = await shown(box);
  const before = host.settings();
  const { choices } = prompt.questions[0];
  assert.deepEqual(choices.map(({ label }) => label), ["Allow", "Deny", ALLOW_FOR_SESSION]);
  assert.ok(choices[2].description && !choices.some(({ recommended }) => recommended));
  assert.equal((await answerPrompt(box, prompt, { selected: [ALLOW_FOR_SESSION] })).status, 200);
  await until(() => runs(box) === 1, "the first run");
  const first = await idle(box);
  assert.ok(first.can.includes("allow_session"));

  await ask(command);
  await until(() => runs(box) === 2, "the same command to run unasked");
  await idle(box);
  await ask(host.different ?? "node -e 1");
  await answerPrompt(box, await shown(box), deny());
  await idle(box);
  assert.deepEqual(host.settings(), before);

  await host.startNewSession();
  await nextSession(box, first);
  await ask(command);
  await shown(box);
  assert.equal(runs(box), 2);
}

/** `host.read(path)` gives the words that make the model read a file. */
export async function checkReadsAttachedFile({ box, model }, host) {
  const path = await attachFile(box, model);
  model.script = [host.read(path)];
  await host.prompt("Read that file");
  await model.sees("In the file");
  assert.equal(read(path), "In the file");
  await idle(box);
}

export async function commandsOf(box) {
  const { id } = await idle(box);
  return (await box.api(`sessions/${id}/commands`)).commands.map(({ name }) => name);
}

/** Runs a command that the session has to offer, and checks that it is no message to the model. */
export async function runCommand({ box, model }, name, args?) {
  const { id } = await idle(box);
  const from = model.requests.length;
  const result = await box.api(`sessions/${id}/commands`, { name, arguments: args });
  assert.equal(result.status, 200, result.error);
  assert.ok(!model.requests.slice(from).some(({ text }) => text.includes("This is the person's")));
}
