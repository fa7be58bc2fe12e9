/** What both OpenCodes report of their conversations. Each scenario does much, since a start of the host is slow. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { read } from "../support/files.ts";
import { answerPrompt, sessionsOf } from "../support/live_session.ts";
import { until } from "../support/waiting.ts";
import { checkConversation, killTree, listOf, untilPosts, untilSection } from "./conversation_checks.ts";
import { PROGRAMS } from "./install.ts";
import { mainJob } from "./main_job.ts";
import { callWords } from "./model.ts";
import { configure, inFrontOfModel, terminal1, terminal2 } from "./opencode_terminal.ts";
import { deny, listed, shown } from "./person.ts";
import { hostScenario } from "./stage.ts";

const serviceOf = (box) => JSON.parse(read(join(box.home, ".local", "state", "opencode", "service.json")));
const turn = (typed) => [["typed", typed], ["finished", "Done."]];

/** Waits for a conversation that is none of these, and for its first turn to end. */
async function nextConversation(box, known, typed) {
  const { thread_id: id } = await until(async () =>
    (await listOf(box)).find(({ thread_id }) => !known.includes(thread_id))
  );
  await untilPosts(box, id, turn(typed));
  return id;
}

for (const [driver, program] of [[terminal1, PROGRAMS.opencode1], [terminal2, PROGRAMS.opencode2]]) {
  hostScenario(driver, mainJob("a conversation holds each turn once, however it ends"), async (stage) => {
    const { box } = stage;
    await box.start();
    const host = await stage.open();
    const { id, posts, session } = await checkConversation(stage, {
      ...host,
      prompt: host.type,
      kill() {
        const service = driver.service && serviceOf(box).pid;
        killTree(host.tty.pid);
        if (service) killTree(service);
      },
    });
    assert.ok((await box.thread(id)).resume.includes(box.project), "it leads to the starting folder");

    const resumed = await stage.open("A", { ...session, onScreen: "Move the data" });
    // Version 2's service takes up a turn that was cut off by itself.
    if (driver.service) posts.push(["finished", "Done."]);
    await untilPosts(box, id, posts);
    await resumed.type("Carry on");
    await untilPosts(box, id, [...posts, ...turn("Carry on")]);
  });

  hostScenario(
    driver,
    "a new session and a fork each have a conversation, and a one-shot run has none",
    async (stage) => {
      const { box } = stage;
      await box.start();
      const host = await stage.open();
      await host.type("Hello");
      const id = await nextConversation(box, [], "Hello");

      await host.command("/new", "New session");
      await host.tty.shows("Ask anything");
      await host.type("Something else");
      const second = await nextConversation(box, [id], "Something else");
      // Version 2 does not tell when a terminal leaves a session.
      const whenLeft = driver.service ? "finished" : "quiet";
      await untilSection(box, id, whenLeft);
      await box.reply(id, "Still there?");
      await untilSection(box, id, "finished");
      await stage.model.sees("Still there?");

      await host.command("/fork", "Fork session");
      await host.tty.shows("Full session");
      await host.tty.keys("Enter");
      await until(async () => (await sessionsOf(box)).length === 3, "the fork");
      await until(async () => !(await host.tty.screen()).includes("Full session"), "the menu to close");
      await host.type("Another way");
      const fork = await nextConversation(box, [id, second], "Another way");
      await untilSection(box, fork, "finished");
      await host.tty.keys("C-c");
      await host.tty.shows("[exit 0]");
      await untilSection(box, fork, whenLeft);

      const { code, stderr } = await box.exec([
        program,
        "run",
        "--model",
        "fake/m",
        "--agent",
        "build",
        "Unwatched",
      ])
        .finish();
      assert.equal(code, 0, stderr);
      await stage.model.sees("Unwatched");
      assert.deepEqual([(await listOf(box)).length, box.holding("Unwatched")], [3, []]);
    },
  );

  hostScenario(
    driver,
    "retries, compactions and subagents are work, and no turns of their own",
    async (stage) => {
      const { box, model } = stage;
      let answerOnce;
      inFrontOfModel(box, model, (_last, pass) => {
        const answer = answerOnce ?? pass;
        answerOnce = undefined;
        return answer(pass);
      });
      configure(box, { command: { greet: { template: "Say hello to $ARGUMENTS" } } });
      box.env.OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS = "true";
      const host = await stage.open();
      await host.type("Hello");
      const { conversation_id: id } = await listed(box, ({ title }) => title === "Done.");
      const posts = [];
      const gains = (...more) => (posts.push(...more), untilPosts(box, id, posts));
      await gains(...turn("Hello"));

      answerOnce = () =>
        Response.json({ error: { message: "Slow down" } }, { status: 429, headers: { "retry-after": "1" } });
      await host.type("/greet Ada");
      await gains(...turn(driver.service ? "Say hello to Ada" : "/greet Ada"));

      const compacted = Promise.withResolvers();
      box.defer(() => compacted.resolve());
      answerOnce = (pass) => compacted.promise.then(pass);
      await host.command("/compact", "Compact session");
      await listed(box, ({ state }) => state === "working");
      compacted.resolve();
      await listed(box, ({ state }) => state === "idle");

      const [tool, which] = driver.subagent;
      model.script.push(
        callWords(tool, { description: "Wait", prompt: "HOLD", [which]: "general", background: true }),
      );
      await host.type("Delegate");
      await model.held();
      await gains(...turn("Delegate"));
      await untilSection(box, id, "working");
      model.release();
      await gains(["finished", "Done."]);
      await untilSection(box, id, "finished");

      model.script.push(callWords(driver.shell, { command: "true" }));
      await host.type("Run it");
      await host.tty.shows("Allow once");
      await answerPrompt(box, await shown(box), deny());
      await until(async () => !(await host.tty.screen()).includes("Allow once"), "the dialog to close");
      await gains(["typed", "Run it"], ["interrupted", ""]);

      // This reply is due at the very moment that the turn fails.
      model.answer = { hold: true, error: "Out of credit", headers: { "retry-after": "3600" } };
      await host.type("Fail");
      await model.held();
      await box.reply(id, "Try again");
      model.answer = {};
      model.release();
      await gains(["typed", "Fail"], ["reply", "Try again"], ["failed", ""], ["finished", "Done."]);
      await model.sees("Try again");
      if (!driver.service) {
        const { resets_at } = (await box.thread(id)).messages.at(-2).turn;
        assert.equal(Math.round((Date.parse(resets_at) - Date.now()) / 3_600_000), 1);
      }
      assert.equal((await listOf(box)).length, 1);
    },
  );
}
