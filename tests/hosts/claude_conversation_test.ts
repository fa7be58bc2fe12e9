/** Claude Code's turns, as its conversation keeps them. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { filesIn, read, write } from "../support/files.ts";
import { claudeTerminal } from "./claude_terminal.ts";
import {
  checkConversation,
  killTree,
  listOf,
  nextSession,
  postsOf,
  untilPosts,
  untilSection,
} from "./conversation_checks.ts";
import { claude } from "./drivers.ts";
import { mainJob } from "./main_job.ts";
import { callWords } from "./model.ts";
import { idle, listed } from "./person.ts";
import { hostScenario } from "./stage.ts";

const DONE = ["finished", "Done."];

hostScenario(claude, mainJob("every turn is stored once, through a kill and a resume"), async (stage) => {
  const { box, model } = stage;
  const first = await claudeTerminal(box, model);
  const { id, posts, session } = await checkConversation(stage, {
    prompt: first.type,
    needsInputAfterEsc: true,
    // Esc puts the prompt back into the box.
    async interrupt() {
      await first.tty.keys("Escape");
      await idle(box);
      await first.tty.keys("C-u");
    },
    kill: () => killTree(first.tty.pid),
  });

  const host = await claudeTerminal(box, model, "default", { flags: ["--resume", session.session] });
  await host.type(callWords("Bash", { command: "cd src" }));
  await listed(box, ({ folder, state }) => folder === join(box.project, "src") && state === "idle");
  posts.push(["typed", callWords("Bash", { command: "cd src" })], DONE);
  await untilPosts(box, id, posts);

  await host.type("/branch");
  const fork = await nextSession(box, session);
  await untilSection(box, id, "quiet");
  await host.type("In the fork");
  await untilPosts(box, fork.conversation_id, [["typed", "In the fork"], DONE]);
  assert.equal((await box.thread(fork.conversation_id)).start_folder, box.project);
  await host.type("/clear");
  const fresh = await nextSession(box, session, fork);
  await untilSection(box, fork.conversation_id, "quiet");
  await host.type("Afresh");
  await untilSection(box, fresh.conversation_id, "finished");
  await host.type("/exit");
  await untilSection(box, fresh.conversation_id, "quiet");
  assert.deepEqual(await postsOf(box, id), posts);
});

hostScenario(
  claude,
  "what is typed is stored as typed, and a session at work does not wait",
  async ({ box, model }) => {
    write(join(box.home, ".claude", "commands", "greet.md"), "Expanded greeting for $ARGUMENTS");
    const host = await claudeTerminal(box, model);
    const { conversation_id: id } = await listed(box);
    const posts = [];
    const gains = (...more) => untilPosts(box, id, (posts.push(...more), posts));

    await host.type("/greet Ada");
    await gains(["typed", "/greet Ada"], DONE);
    const pasted = `${"A line\n".repeat(30)}The end`;
    await host.type(pasted);
    await gains(["typed", pasted], DONE);

    await host.type("HOLD");
    await model.held();
    await host.type("And this");
    await gains(["typed", "HOLD"], ["typed", "And this"]);
    model.release();
    await gains(DONE, DONE);

    const command = { command: "echo x >> runs" };
    await host.raise("Bash", command);
    await host.press("Escape");
    await gains(["typed", callWords("Bash", command)], ["interrupted", ""]);

    const task = callWords("Agent", { description: "Wait", prompt: "HOLD", run_in_background: true });
    model.script = [task];
    await host.type("Delegate");
    await model.held();
    await gains(["typed", "Delegate"], DONE);
    await untilSection(box, id, "working");
    model.release();
    await gains(DONE);
    await untilSection(box, id, "finished");

    model.answer = { error: "Overloaded", status: 500 };
    await host.type("Try again");
    await model.sees("Try again");
    model.answer = {};
    await gains(["typed", "Try again"], DONE);

    model.answer = { hold: true };
    await host.type("/compact");
    await model.held();
    await listed(box, ({ state }) => state === "working");
    model.answer = {};
    model.release();
    await idle(box);

    await host.type("HOLD on");
    await model.held();
    await host.tty.close();
    await gains(["typed", "HOLD on"], ["cut_off", ""]);
    assert.equal((await listOf(box)).length, 1, "the subagent has no conversation");
  },
);

hostScenario(claude, "a run with no terminal or no record is not stored", async ({ box, model }) => {
  await box.start();
  assert.equal((await claude.once(box, model, "A secret of a script").finish()).code, 0);
  const host = await claudeTerminal(box, model, "default", { env: { CLAUDE_CODE_SKIP_PROMPT_HISTORY: "1" } });
  await host.type("A secret off the record");
  await listed(box, ({ last_words }) => last_words === "Done.");
  await host.type("/exit");
  await host.tty.shows("[exit 0]");
  assert.deepEqual(
    filesIn(join(box.home, ".claude", "projects")).filter((path) => read(path).includes("off the record")),
    [],
  );
  assert.deepEqual([await listOf(box), box.holding("A secret")], [[], []]);
});

hostScenario(claude, "a usage limit says when it resets", async ({ box, model }) => {
  // Only a subscription has such limits.
  const env = { ANTHROPIC_AUTH_TOKEN: "", CLAUDE_CODE_OAUTH_TOKEN: "test" };
  const host = await claudeTerminal(box, model, "default", { env });
  const reset = Math.floor(Date.now() / 1000) + 3_600;
  const limit = {
    status: "rejected",
    reset,
    "representative-claim": "five_hour",
    "5h-utilization": 1,
    "5h-reset": reset,
  };
  const headers = Object.entries(limit).map((
    [name, value],
  ) => [`anthropic-ratelimit-unified-${name}`, `${value}`]);
  model.answer = { error: "Used up", status: 429, headers };
  await host.type("Go on");
  const { turn } = await untilSection(box, (await listed(box)).conversation_id, "stopped");
  assert.match(turn.error, /limit/);
  assert.equal(turn.resets_at, new Date(reset * 1000).toISOString());
});
