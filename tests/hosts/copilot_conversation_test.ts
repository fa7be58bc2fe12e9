/** Copilot CLI's turns as a conversation. */
import assert from "node:assert/strict";
import { sessionsOf } from "../support/live_session.ts";
import { terminal } from "../support/terminal.ts";
import { until } from "../support/waiting.ts";
import { checkConversation, killTree, listOf, untilPosts, untilSection } from "./conversation_checks.ts";
import { copilot, copilotEnv } from "./copilot.ts";
import { PROGRAMS } from "./install.ts";
import { mainJob } from "./main_job.ts";
import { callWords } from "./model.ts";
import { idle, listed } from "./person.ts";
import { hostScenario } from "./stage.ts";

const DONE = ["finished", "Done."];

hostScenario(
  copilot,
  mainJob("each way in which a turn ends is stored, and a resume adds nothing"),
  async (stage) => {
    const { box } = stage;
    await box.start();
    const host = await stage.open();
    const { id, posts } = await checkConversation(stage, { ...host, kill: () => killTree(host.pid) });
    const resumed = await stage.open("A", host);
    await idle(box);
    await resumed.prompt("Carry on");
    await untilPosts(box, id, [...posts, ["typed", "Carry on"], DONE]);
    await untilSection(box, id, "finished");
    await resumed.prompt("/exit");
    await untilSection(box, id, "quiet");
  },
);

hostScenario(copilot, "queued prompts, background work, new sessions and one-shot runs", async (stage) => {
  const { box, model } = stage;
  await box.start();
  const host = await stage.open();
  const { conversation_id: id } = await listed(box);
  const posts = [];
  const gains = (...more) => (posts.push(...more), untilPosts(box, id, posts));

  await host.prompt("HOLD on");
  await model.held();
  await host.prompt("And then this");
  model.release();
  await gains(["typed", "HOLD on"], DONE, ["typed", "And then this"], DONE);

  const task = { agent_type: "general-purpose", name: "a", description: "a", mode: "background" };
  const spawn = callWords("task", { ...task, prompt: "HOLD" });
  await host.prompt(spawn);
  await model.held();
  await gains(["typed", spawn], DONE);
  await untilSection(box, id, "working");
  model.release();
  await gains(DONE);
  await untilSection(box, id, "finished");

  /** Returns the id of the conversation that the command begins. */
  async function begin(command, words) {
    const known = (await sessionsOf(box)).map(({ id }) => id);
    await host.prompt(command);
    await host.consent();
    const next = await until(async () => (await sessionsOf(box)).find(({ id }) => !known.includes(id)));
    await host.prompt(words);
    await untilPosts(box, next.conversation_id, [["typed", words], DONE]);
    return next.conversation_id;
  }
  const fork = await begin("/fork", "In the fork");
  const fresh = await begin("/clear", "Afresh");
  await untilSection(box, fork, "quiet");
  await gains();

  const freshSession = async () => (await sessionsOf(box)).find(({ thread_id }) => thread_id === fresh);
  const { since } = await until(async () => (await freshSession()).state === "idle" && freshSession());
  await host.prompt("/compact");
  await until(async () => {
    const session = await freshSession();
    return session.state === "idle" && session.since !== since;
  }, "the session to have worked");

  const once = [PROGRAMS.copilot, "--allow-all", "-p", "HOLD Zanzibar"];
  const known = (await sessionsOf(box)).map(({ id }) => id);
  const isListed = async () => (await sessionsOf(box)).some(({ id }) => !known.includes(id));
  await terminal(box, once, { env: copilotEnv(box, model, "B") });
  await model.held();
  await until(isListed);
  model.release();
  await until(async () => !await isListed());
  assert.equal((await listOf(box)).length, 3);
  assert.equal((await box.exec(["grep", "-r", "Zanzibar", box.dir]).finish()).code, 1);
});
