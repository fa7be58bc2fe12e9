/** Both OpenCodes' sessions and dialogs, in their terminal interfaces. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { read, write } from "../support/files.ts";
import { answerPrompt } from "../support/live_session.ts";
import { end } from "../support/processes.ts";
import { until } from "../support/waiting.ts";
import { opencode1, opencode2 } from "./drivers.ts";
import { mainJob } from "./main_job.ts";
import { callWords } from "./model.ts";
import { prepare, raise, standalone2, terminal1, terminal2 } from "./opencode_terminal.ts";
import {
  ALLOW,
  assertInstructed,
  assertWritesArrive,
  deny,
  idle,
  listed,
  runs,
  shown,
  stayAway,
  writeFirst,
} from "./person.ts";
import { adapterFile, hostScenario } from "./stage.ts";

const COMMAND = "cd .\necho ran >> runs # the whole of it";
const options = ["Redis", "SQS"].map((label) => ({ label, description: `Use ${label}` }));
const QUEUE = { question: "Which queue?", header: "Queue", options };

const closed = (tty, words) =>
  until(async () => !(await tty.screen()).includes(words), `"${words}" to close`);

const ask = (box, host, ...questions) => raise(box, host, callWords("question", { questions }), "Use Redis");

/** Puts a plugin around Inbox's, which stands for another version of OpenCode. */
function changeHost(box, methods) {
  const path = adapterFile(box, { host: "opencode" });
  const real = write(join(box.root, "real.js"), read(path));
  write(path, `import real from ${JSON.stringify(real)};\nexport default { ...real, ${methods} };`);
}

/** No event says that a dialog has closed or a turn has ended, as in the moment before one does. */
const DEAF = `
  async server(input) {
    const hooks = await real.server(input);
    return { ...hooks, event: (given) => /replied|status/.test(given.event.type) || hooks.event(given) };
  },
  setup: (context) => real.setup({ ...context, event: { async *subscribe(options) {
    for await (const event of context.event.subscribe(options)) if (!/replied|succeeded/.test(event.type)) yield event;
  } } })`;

const WITHOUT_ANSWERS = `
  server: (input) => real.server({ ...input, client: { session: input.client.session } }),
  setup: (context) => real.setup({ ...context, permission: undefined, tool: { transform: context.tool?.transform } })`;

for (const driver of [terminal1, terminal2]) {
  const run = callWords(driver.shell, { command: COMMAND });

  hostScenario(
    driver,
    mainJob("a permission is answered once, from either side"),
    async ({ box, model, open }) => {
      const host = await open();
      const { tty } = host;
      const first = await raise(box, host, run);
      assert.partialDeepStrictEqual(first, { kind: "permission", detail: COMMAND, answerable: true });
      assert.equal((await listed(box)).state, "blocked");
      await stayAway();
      assert.equal((await answerPrompt(box, first, ALLOW)).confirmed, true);
      await closed(tty, "Allow once");
      await idle(box);
      assert.equal(runs(box), 1);

      const denied = await raise(box, host, run);
      assert.equal((await answerPrompt(box, first, ALLOW)).code, "prompt_gone");
      assert.equal((await answerPrompt(box, denied, deny("Not on Friday"))).confirmed, true);
      await model.sees("Not on Friday");
      await idle(box);

      const dismissed = await raise(box, host, run);
      await tty.keys("Escape");
      await idle(box);
      assert.equal((await answerPrompt(box, dismissed, ALLOW)).code, "prompt_gone");
      assert.equal(runs(box), 1);

      await raise(box, host, run);
      await stayAway();
      await tty.keys("Enter");
      await idle(box);
      assert.equal(runs(box), 2);

      const raced = await raise(box, host, run);
      await Promise.all([tty.keys("Enter"), answerPrompt(box, raced, ALLOW)]);
      assert.deepEqual([(await idle(box)).lacks, runs(box)], [[], 3]);

      const path = join(box.project, "new.txt");
      const edit = await raise(box, host, callWords("write", { [driver.path]: path, content: "one\ntwo\n" }));
      assert.match(edit.detail, /new\.txt[^]*\+one\n\+two/);
      await answerPrompt(box, edit, deny());
      await idle(box);
      assert.deepEqual([read(path), box.holding("the whole of it")], ["", []]);

      await raise(box, host, run);
      const { pid } = box.registry;
      end(pid, "SIGSTOP");
      box.defer(() => end(pid, "SIGCONT"));
      await tty.keys("Enter");
      await until(() => runs(box) === 4);
      await host.prompt(run);
      await tty.shows("Allow once");
      await box.killServer();
      await tty.keys("Enter");
      await until(() => runs(box) === 5);
    },
  );

  hostScenario(
    driver,
    "questions, a subagent's permission and messages reach one session",
    async ({ box, model, open }) => {
      const host = await open();
      const asked = await ask(box, host, QUEUE, { ...QUEUE, multiple: true }, QUEUE);
      assert.equal(asked.notes[2], "Heading of question 3: Queue");
      assertInstructed(model.requests[0]);
      const answers = [{ selected: ["SQS"], note: "for now" }, { selected: ["Redis", "SQS"] }, {
        other: "-d 'Kafka'",
      }];
      assert.equal((await answerPrompt(box, asked, ...answers)).confirmed, true);
      assert.match((await model.sees("Kafka")).text, /SQS, Note: for now.*Redis, SQS.*-d 'Kafka'/);
      await closed(host.tty, "Use Redis");
      assert.partialDeepStrictEqual(await idle(box), {
        host: "opencode",
        title: "Done.",
        last_words: "Done.",
        project: { root: box.project },
        steers: true,
        has_pane: !driver.service,
      });

      for (const key of ["Escape", "Enter"]) {
        const prompt = await ask(box, host, QUEUE);
        await host.tty.keys(key);
        await idle(box);
        assert.equal((await answerPrompt(box, prompt, { selected: ["SQS"] })).code, "prompt_gone");
      }

      const [tool, which] = driver.subagent;
      const inner = await raise(
        box,
        host,
        callWords(tool, { description: "Run", prompt: run, [which]: "general" }),
      );
      assert.equal(inner.detail, COMMAND);
      await answerPrompt(box, inner, ALLOW);
      await closed(host.tty, "Allow once");
      await idle(box);
      assert.equal(runs(box), 1);

      await assertWritesArrive(box, model, host);
    },
  );

  hostScenario(
    driver,
    "two permissions at once are each their own, also after a restart",
    async ({ box, open }) => {
      const host = await open();
      await host.prompt(`TWICE 1st 2nd ${callWords(driver.shell, { command: "echo 1st >> runs" })}`);
      const both = ({ prompts }) => prompts.length === 2;
      await listed(box, both);
      await box.ok(["restart"]);
      const [first, second] = (await listed(box, both)).prompts.sort((a, b) =>
        a.detail.localeCompare(b.detail)
      );
      assert.deepEqual([first.detail, second.detail], ["echo 1st >> runs", "echo 2nd >> runs"]);
      await answerPrompt(box, second, ALLOW);
      await until(() => runs(box));
      assert.equal((await shown(box)).id, first.id);
      await host.tty.shows("Allow once");
      await answerPrompt(box, first, deny("One will do"));
      await closed(host.tty, "Allow once");
      await idle(box);
      assert.equal(read(join(box.project, "runs")), "2nd\n");
    },
  );

  hostScenario(driver, "an answer that OpenCode finds too late gets prompt_gone", async ({ box, open }) => {
    changeHost(box, DEAF);
    const host = await open();
    const late = [[run, "Allow once", ALLOW], [callWords("question", { questions: [QUEUE] }), "Use Redis", {
      selected: ["SQS"],
    }]];
    for (const [words, onScreen, given] of late) {
      const prompt = await raise(box, host, words, onScreen);
      await host.tty.keys("Enter");
      await closed(host.tty, onScreen);
      assert.equal((await answerPrompt(box, prompt, given)).code, "prompt_gone");
    }
    assert.deepEqual([(await listed(box)).lacks, runs(box)], [[], 1]);
  });

  hostScenario(driver, "connected to watch only, it has no prompt answered", async ({ box, open }) => {
    await box.ok(["connect", "opencode", "--watch-only"]);
    const host = await open();
    const prompt = await raise(box, host, run);
    assert.equal((await answerPrompt(box, prompt, ALLOW)).code, "prompt_not_answerable");
    await host.tty.keys("Escape");
    await idle(box);
    assert.equal(runs(box), 0);
  });
}

hostScenario(standalone2, "a question is only shown, and a permission answered", async ({ box, open }) => {
  const host = await open();
  assert.equal((await ask(box, host, QUEUE)).answerable, false);
  await host.tty.keys("Enter");
  assert.equal((await idle(box)).has_pane, true);
  await answerPrompt(box, await raise(box, host, callWords("shell", { command: COMMAND })), ALLOW);
  await until(() => runs(box) === 1);
});

hostScenario(opencode2, "sessions in two folders are each listed once", async ({ box, open, settle }) => {
  const host = await open();
  await settle(host);
  const other = box.repository("other");
  const { id } = (await host.api("/api/session", { title: "u", location: { directory: other } })).data;
  await host.api(`/api/session/${id}/prompt`, { text: "Hello" });
  await host.api(`/api/experimental/session/${id}/wait`, {});
  await host.api("/api/session", { title: "v", location: { directory: other } });
  await settle(host);
  const sessions = await until(async () => {
    const { sessions } = await box.api("sessions");
    return sessions.length >= 3 && sessions.every(({ state }) => state === "idle") && sessions;
  });
  assert.deepEqual(sessions.map(({ title, project }) => `${title} ${project.name}`).sort(), [
    "t shop",
    "u other",
    "v other",
  ]);
});

for (
  const [server, shell, interrupt] of [[opencode1, "bash", "/session/ID/abort"], [
    opencode2,
    "shell",
    "/api/session/ID/interrupt",
  ]]
) {
  hostScenario(
    { ...server, prepare },
    "a missing API costs one ability, and an interrupt withdraws a prompt",
    async (stage) => {
      const { box, model } = stage;
      changeHost(box, WITHOUT_ANSWERS);
      const host = await stage.open();
      await host.prompt(callWords(shell, { command: COMMAND }));
      assert.match((await shown(box)).only_shown, /takes no answer/);
      assert.match(`${(await listed(box)).lacks}`, /Inbox cannot answer/);
      await host.api(interrupt.replace("ID", host.session), {});
      await idle(box);
      await model.woken(await writeFirst(box, "Still there?"));
      assert.equal(runs(box), 0);
    },
  );
}
