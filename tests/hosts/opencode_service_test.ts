/** OpenCode 2's background service, which outlives its terminals and serves many folders. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { read } from "../support/files.ts";
import { answerPrompt, sessionsOf } from "../support/live_session.ts";
import { httpServer } from "../support/net.ts";
import { until } from "../support/waiting.ts";
import { postsOf, untilSection } from "./conversation_checks.ts";
import { PROGRAMS } from "./install.ts";
import { callWords } from "./model.ts";
import { inFrontOfModel, raise, terminal2 } from "./opencode_terminal.ts";
import { ALLOW, deny, idle, listed, runs, shown, writeFirst } from "./person.ts";
import { hostScenario } from "./stage.ts";

/** A first line becomes the subject, which is cut short. */
const RUN = `Run it\n${callWords("shell", { command: "echo ran >> runs" })}`;
const ASK = callWords("question", {
  questions: [{
    question: "Which word?",
    header: "Word",
    options: [{ label: "None", description: "No word" }],
  }],
});

const api = (box, ...args) => box.exec([PROGRAMS.opencode2, "api", "post", ...args]).finish();
const endsWith = (box, words) =>
  listed(box, ({ state, last_words }) => state === "idle" && words.test(last_words));

function refuseOnRequest(box, model) {
  const refusal = () => Response.json({ error: { message: "The account is closed." } }, { status: 400 });
  inFrontOfModel(box, model, (last, pass) => last.includes("REFUSE") ? refusal() : pass());
}

hostScenario(terminal2, "an answer is on no command line, and goes through no proxy", async (stage) => {
  const { box, model } = stage;
  const secret = `secret-${crypto.randomUUID()}`;
  const proxied = [];
  const proxy = httpServer(box, async (request) => (proxied.push(await request.text()), new Response("")));
  box.env.HTTP_PROXY = proxy.url;
  const prompt = await raise(box, await stage.open(), ASK, "No word");

  const seen = new Set();
  const look = () => {
    for (const pid of readdirSync("/proc").filter(Number)) {
      try {
        seen.add(Deno.readTextFileSync(`/proc/${pid}/cmdline`));
      } catch { /* The process has ended since the listing. */ }
    }
  };
  const looking = setInterval(look, 1);
  box.defer(() => clearInterval(looking));
  assert.equal((await answerPrompt(box, prompt, { other: secret })).confirmed, true);
  await model.sees(secret);
  assert.ok([...seen].some((line) => line.includes("--service")));
  assert.deepEqual([...seen, ...proxied].filter((text) => text.includes(secret)), []);
});

hostScenario(terminal2, "a turn with no terminal is seen from its start to any end", async (stage) => {
  const { box, model } = stage;
  refuseOnRequest(box, model);
  const host = await stage.open();
  await host.prompt("Hello");
  const { session, conversation_id: id } = await endsWith(box, /Done/);
  await host.tty.keys("C-c");
  await host.tty.shows("[exit 0]");

  await writeFirst(box, `HOLD ${RUN}`);
  await model.held();
  await listed(box, ({ state }) => state === "working");
  model.release();
  await answerPrompt(box, await shown(box), ALLOW);
  await endsWith(box, /^Done\.$/);
  assert.equal(runs(box), 1);

  await writeFirst(box, `Ask me\n${ASK}`);
  await answerPrompt(box, await shown(box), { other: "Please" });
  await model.sees("Please");
  await idle(box);

  await writeFirst(box, "REFUSE");
  assert.match((await untilSection(box, id, "stopped")).turn.error, /The account is closed/);

  await writeFirst(box, RUN);
  await answerPrompt(box, await shown(box), deny());
  assert.equal((await untilSection(box, id, "quiet")).turn.outcome, "interrupted");

  await writeFirst(box, "HOLD");
  await model.held();
  await listed(box, ({ state }) => state === "working");
  await api(box, `/api/session/${session}/interrupt`);
  assert.equal((await untilSection(box, id, "quiet")).turn.outcome, "interrupted");
  model.release();

  await writeFirst(box, "HOLD");
  await model.held();
  await box.exec([PROGRAMS.opencode2, "service", "stop"]).finish();
  model.release();
  await until(async () => !(await sessionsOf(box)).length, "the session to leave the list");
  assert.equal((await untilSection(box, id, "stopped")).turn.outcome, "cut_off");
});

hostScenario(
  terminal2,
  "a session that moves is listed, asked and woken in its new folder",
  async (stage) => {
    const { box, model } = stage;
    const [other, third] = ["other", "third"].map((name) => box.repository(name));
    const host = await stage.open();
    async function runsIn(folder) {
      const prompt = await shown(box);
      assert.deepEqual([(await listed(box)).worktree, prompt.notes], [folder, [`It runs in ${folder}.`]]);
      assert.equal((await answerPrompt(box, prompt, ALLOW)).confirmed, true);
      await endsWith(box, /Done/);
      assert.equal(read(join(folder, "runs")), "ran\n");
    }

    const code = `await tools.opencode.session_move({ directory: ${JSON.stringify(other)} })`;
    model.script.push(callWords("execute", { code }), RUN);
    await host.prompt("Move, and then run");
    await runsIn(other);

    // Both to a folder whose plugin has yet to start, and back to one whose plugin runs.
    const { session, conversation_id: id } = await listed(box);
    const delivered = [];
    for (const directory of [third, box.project]) {
      await api(box, `/api/session/${session}/move`, "-d", JSON.stringify({ directory }));
      await listed(box, ({ worktree, state, wakes }) => worktree === directory && state === "idle" && wakes);
      const reply = await writeFirst(box, RUN);
      await runsIn(directory);
      delivered.push("delivered");
      await box.untilDeliveries(id, ...delivered);
      assert.deepEqual([model.wakes(reply), (await listed(box)).title], [["A"], "Done."]);
    }
    await untilSection(box, id, "finished");
    assert.deepEqual((await postsOf(box, id)).map(([kind]) => kind), [
      "typed",
      "finished",
      "reply",
      "finished",
      "reply",
      "finished",
    ]);
  },
);
