/** Running a session of Codex from Inbox, through its daemon. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { isAlive } from "../../client/find.ts";
import { ALLOW_FOR_SESSION } from "../../core/sessions/allow.ts";
import { read, write } from "../support/files.ts";
import { answerPrompt, sessionsOf } from "../support/live_session.ts";
import { until } from "../support/waiting.ts";
import { addOtherServer, opened, otherClient, toolWords, unloadSoon, untilUnloaded } from "./codex.ts";
import {
  checkAllowForSession,
  checkReadsAttachedFile,
  checkWatchAndStop,
  runCommand,
} from "./control_checks.ts";
import { postsOf, untilSection } from "./conversation_checks.ts";
import { codexDaemon } from "./drivers.ts";
import { callWords } from "./model.ts";
import { deny, idle, listed, shown, writeFirst } from "./person.ts";
import { hostScenario } from "./stage.ts";

const shell = (cmd, more?) => callWords("exec_command", { cmd, ...more });
const escalated = (cmd, more?) =>
  shell(cmd, { sandbox_permissions: "require_escalated", justification: "To count", ...more });
const patch = (path) =>
  toolWords("apply_patch", `*** Begin Patch\n*** Add File: ${path}\n+${crypto.randomUUID()}\n*** End Patch`);

hostScenario(codexDaemon, "steps, Stop, usage and commands, also with no terminal", async (stage) => {
  const { box, model } = stage;
  write(
    join(box.project, ".agents", "skills", "paint", "SKILL.md"),
    "---\nname: paint\ndescription: Paints a thing\n---\nUse only teal.\n",
  );
  const host = await opened(stage);
  const { id, conversation_id } = await listed(box, ({ usage }) => usage.model === "gpt-6.3-astra");
  const steps = async () => (await box.api(`sessions/${id}/steps`)).steps;
  const stop = async () => {
    const { since } = await listed(box, ({ turn_since }) => turn_since);
    assert.equal((await box.api(`sessions/${id}/interrupt`, { known_since: since })).status, 200);
    assert.equal((await untilSection(box, conversation_id, "quiet")).turn.outcome, "interrupted");
  };
  async function endsWith(...posts) {
    let last;
    const isSo = async () =>
      `${last = (await postsOf(box, conversation_id)).slice(-posts.length)}` === `${posts}`;
    await until(isSo).catch(() => assert.deepEqual(last, posts));
  }
  await checkWatchAndStop(stage, { ...host, shell });
  await checkReadsAttachedFile(stage, { ...host, read: (path) => shell(`cat ${path}`) });

  const resetsAt = new Date("2099-01-01");
  model.answer = {
    headers: {
      "x-codex-primary-used-percent": "91",
      "x-codex-primary-window-minutes": "300",
      "x-codex-primary-reset-at": `${resetsAt / 1_000}`,
      "x-codex-secondary-used-percent": "12",
      "x-codex-secondary-window-minutes": "10080",
    },
  };
  const quoted = `echo "it's" \\$1; exit 3`;
  model.script = [shell(quoted), patch("made"), callWords("list_decisions", {})];
  await host.prompt("Try things");
  await endsWith(["typed", "Try things"], ["finished", "Done."]);
  assert.deepEqual((await steps()).map(({ title, state }) => [title, state]), [
    [`Running ${quoted}`, "failed"],
    [`Editing ${join(box.project, "made")}`, "done"],
    ["Using inbox.list_decisions", "done"],
    ["Done.", "done"],
  ]);
  const { usage } = await listed(box, ({ usage }) => usage.limits.length);
  assert.partialDeepStrictEqual(usage, { context_tokens: 1_234, context_limit: 258_400, cost_usd: null });
  assert.deepEqual(usage.limits, [
    { name: "5-hour", used_percent: 91, resets_at: resetsAt.toISOString() },
    { name: "weekly", used_percent: 12, resets_at: null },
  ]);

  const { commands } = await box.api(`sessions/${id}/commands`);
  assert.deepEqual(commands.map(({ name }) => name), ["compact", "review", "stop", "paint"]);
  await runCommand(stage, "paint", "the door");
  await model.sees("Use only teal.");
  await endsWith(["typed", "$paint the door"], ["finished", "Done."]);
  const refused = await box.api(`sessions/${id}/commands`, { name: "compact", arguments: "briefly" });
  assert.match(refused.error, /takes no arguments/);
  await runCommand(stage, "compact");
  await host.tty.shows("Context compacted");
  await runCommand(stage, "review");
  await endsWith(["finished", "Done."], ["typed", "/review"], ["finished", "Done."]);
  model.answer = { hold: true };
  await runCommand(stage, "review", "the hinges");
  await model.held();
  await endsWith(["finished", "Done."], ["typed", "/review the hinges"]);
  await stop();
  model.answer = {};
  model.release();

  await host.tty.close();
  const command = "echo $$ > pid; exec sleep 600";
  model.script = [escalated(command)];
  await writeFirst(box, "Linger unseen");
  await answerPrompt(box, await shown(box), { selected: ["Allow"] });
  const pid = Number(await until(() => read(join(box.project, "pid"))));
  await listed(box, ({ step }) => step === `Running ${command}`);
  await stop();
  assert.match((await steps())[0].detail, /went on in the background/);
  assert.ok(isAlive(pid));
  await runCommand(stage, "stop");
  await until(() => !isAlive(pid), "the command to end");
});

hostScenario(codexDaemon, "a grant for the session covers what its card says, and no more", async (stage) => {
  const { box, model } = stage;
  let host = await opened(stage);
  const folder = join(box.home, ".codex");
  /** Has the model make a call, and returns once the session has either asked or finished. */
  async function asks(words) {
    const text = `Call ${crypto.randomUUID()}`;
    model.script = [words];
    await host.prompt(text);
    await model.sees(text);
    const { prompts } = await listed(
      box,
      ({ prompts }) => prompts.length || !model.requests.at(-1).text.includes(text),
    );
    return prompts[0];
  }
  async function answer(prompt, choice) {
    assert.equal((await answerPrompt(box, prompt, choice)).confirmed, true);
    await idle(box);
  }
  async function checkScope(scope, granted, covered, ...others) {
    const prompt = await asks(granted);
    assert.match(prompt.questions[0].choices[2].description, scope);
    await answer(prompt, { selected: [ALLOW_FOR_SESSION] });
    assert.equal(await asks(covered), undefined);
    await idle(box);
    for (const words of others) await answer(await asks(words), deny());
  }
  const settings = () => [
    read(join(folder, "config.toml")),
    read(join(folder, "rules", "default.rules")),
  ];
  const before = settings();
  await stage.settle(host);
  await idle(box);
  // The sandbox lets Codex write all of a temporary folder but its .codex.
  Deno.mkdirSync(join(box.project, ".codex"));
  await checkScope(/these files/, patch(".codex/a"), patch(".codex/a"), patch(".codex/b"));
  const echo = (words) => toolWords("mcp__other__echo", { words });
  await checkScope(/any input/, echo("one"), echo("two"));
  const touch = escalated("touch it");
  await checkScope(
    /in this folder/,
    touch,
    touch,
    escalated("touch it", { workdir: box.home }),
    escalated("touch it too"),
  );
  assert.deepEqual(settings(), before);

  model.script = [callWords("spawn_agent", { task_name: "touch", message: touch, fork_turns: "none" })];
  await host.prompt("Delegate");
  assert.match((await shown(box)).only_shown, /subagent/);
  await host.tty.shows("Yes, proceed");
  await host.tty.keys("y");
  await idle(box);

  const { session } = await listed(box);
  await host.tty.close();
  await untilUnloaded(await otherClient(box), session);
  host = await stage.open("A", host);
  assert.equal((await idle(box)).session, session);
  await answer(await asks(touch), deny());

  async function leaveBy(command) {
    await host.prompt(command);
    await host.tty.shows("Use current Git worktree");
    await host.tty.keys("Enter");
  }
  await checkAllowForSession(stage, {
    ...host,
    shell: escalated,
    settings,
    startNewSession: () => leaveBy("/new"),
  });

  await answer(await shown(box), { selected: [ALLOW_FOR_SESSION] });
  const origin = await listed(box);
  await leaveBy("/fork");
  const fork = async () => (await sessionsOf(box)).find(({ id }) => id !== origin.id);
  await until(fork, "the fork");
  await host.prompt(escalated("sh count.sh"));
  // An open request would hold up the daemon's end for a minute.
  await answerPrompt(box, await until(async () => (await fork()).prompts[0], "the fork to ask"), deny());
}, {
  before(box) {
    addOtherServer(box);
    unloadSoon(box);
  },
});
