/** Codex's daemon keeps a thread for a while after its terminal has quit. */
import assert from "node:assert/strict";
import { answerPrompt, sessionsOf } from "../support/live_session.ts";
import { until } from "../support/waiting.ts";
import { COMMAND, opened, otherClient, unloadSoon, untilUnloaded } from "./codex.ts";
import { postsOf, untilSection } from "./conversation_checks.ts";
import { codexDaemon } from "./drivers.ts";
import { ALLOW, listed, runs, shown, writeFirst } from "./person.ts";
import { hostScenario } from "./stage.ts";

/** Waits until the daemon has unloaded a thread that was left after this call began. */
async function outlastUnloading(box) {
  const client = await otherClient(box);
  const { thread } = await client.request("thread/start", { ephemeral: true });
  await client.request("thread/unsubscribe", { threadId: thread.id });
  await untilUnloaded(client, thread.id);
}

hostScenario(
  codexDaemon,
  "a turn with no terminal shows, asks, and waits after its session has gone",
  async (stage) => {
    const { box, model } = stage;
    const host = await opened(stage);
    // The terminal quits during a turn, so that the reply cannot come too late for the thread.
    await host.prompt("HOLD");
    await model.held();
    await listed(box, ({ state }) => state === "working");
    await host.tty.close();
    const { thread_id } = await writeFirst(box, `Count\n${COMMAND}`);
    model.release();
    const prompt = await shown(box);
    await outlastUnloading(box);
    model.answer = { words: "Counted." };
    assert.equal((await answerPrompt(box, prompt, ALLOW)).confirmed, true);
    await until(async () => !(await sessionsOf(box)).length, "the session to go", 120_000);
    assert.equal(runs(box), 1);
    assert.deepEqual((await postsOf(box, thread_id)).at(-1), ["finished", "Counted."]);
    await untilSection(box, thread_id, "finished");
  },
  { before: unloadSoon },
);
