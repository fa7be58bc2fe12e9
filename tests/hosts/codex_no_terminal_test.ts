/** Codex's daemon keeps a thread for a while after its terminal has quit. */
import assert from "node:assert/strict";
import { answerPrompt, sessionsOf } from "../support/live_session.ts";
import { httpServer } from "../support/net.ts";
import { size } from "../support/stress.ts";
import { until } from "../support/waiting.ts";
import { COMMAND, configure, opened, otherClient } from "./codex.ts";
import { codexDaemon } from "./drivers.ts";
import { ALLOW, idle, listed, runs, shown, writeFirst } from "./person.ts";
import { hostScenario } from "./stage.ts";

/** The daemon unloads an idle thread this long after its last subscriber has left. Its own default is a minute. */
const UNLOAD_SECONDS = size(3, 60);

const unloadSoon = (box) => configure(box, (text) => `thread_unload_delay_secs = ${UNLOAD_SECONDS}\n${text}`);
const gone = (box) => until(async () => !(await sessionsOf(box)).length, "the session to go", 120_000);

/** Waits until the daemon has unloaded a thread that was left after this call began. */
async function outlastUnloading(box) {
  const client = await otherClient(box);
  const { thread } = await client.request("thread/start", { ephemeral: true });
  await client.request("thread/unsubscribe", { threadId: thread.id });
  const isLoaded = async () => (await client.request("thread/loaded/list", {})).data.includes(thread.id);
  await until(async () => !await isLoaded(), "a thread to be unloaded", 120_000);
}

hostScenario(
  codexDaemon,
  "Inbox keeps no thread alive whose terminal showed its last turn",
  async (stage) => {
    const { box, model } = stage;
    const host = await opened(stage);
    await model.woken(await writeFirst(box, "Seen in the terminal"));
    await host.tty.shows("Done.");
    await idle(box);
    await host.tty.close();
    await gone(box);
  },
  { before: unloadSoon },
);

hostScenario(
  codexDaemon,
  "a turn with no terminal shows, asks, and stays listed with how it ended",
  async (stage) => {
    const { box, model } = stage;
    const host = await opened(stage);
    const endsWith = (words) =>
      listed(box, ({ state, last_words }) => state === "idle" && words.test(last_words));
    // The terminal quits during a turn, so that the reply cannot come too late for the thread.
    await host.prompt("HOLD");
    await model.held();
    await listed(box, ({ state }) => state === "working");
    await host.tty.close();
    await writeFirst(box, `Count\n${COMMAND}`);
    model.release();
    const prompt = await shown(box);
    await outlastUnloading(box);
    assert.equal((await answerPrompt(box, prompt, ALLOW)).confirmed, true);
    await endsWith(/^Done\.$/);
    assert.equal(runs(box), 1);
    await outlastUnloading(box);
    const { session: threadId } = await endsWith(/^Done\.$/);

    const client = await otherClient(box);
    await writeFirst(box, "HOLD until it is stopped");
    await model.held();
    const [turn] = (await client.request("thread/turns/list", { threadId, limit: 1 })).data;
    await client.request("turn/interrupt", { threadId, turnId: turn.id });
    await endsWith(/was interrupted/);
    model.release();

    await writeFirst(box, "HOLD and REFUSE");
    await model.held();
    await listed(box, ({ state }) => state === "working");
    // With the earlier turns read, only this one's own end can keep the session.
    const expectedRevision = (await client.request("thread/read", { threadId })).readState.revision;
    await client.request("thread/readState/update", {
      threadId,
      expectedRevision,
      operation: { type: "read" },
    });
    model.release();
    await endsWith(/^The turn failed: .*Out of credit/);
    await outlastUnloading(box);
    await endsWith(/Out of credit/);

    const resumed = await stage.open("A", host);
    await resumed.tty.shows("REFUSE");
    await resumed.tty.close();
    await gone(box);
  },
  {
    before(box) {
      unloadSoon(box);
      configure(
        box,
        (text) =>
          text.replace(/(?<=base_url = ")http:\/\/[^/]+/, (model) =>
            httpServer(box, async (request) => {
              const body = await request.text();
              const answer = await fetch(model + new URL(request.url).pathname, { method: "POST", body });
              return body.includes("REFUSE")
                ? Response.json({ error: { message: "Out of credit" } }, { status: 400 })
                : answer;
            }).url),
      );
    },
  },
);
