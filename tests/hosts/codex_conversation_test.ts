/** Codex's turns as a conversation. */
import assert from "node:assert/strict";
import { sessionsOf } from "../support/live_session.ts";
import { end } from "../support/processes.ts";
import { until } from "../support/waiting.ts";
import { configure, daemonPid, opened, otherClient, unloadSoon } from "./codex.ts";
import { checkConversation, killTree, listOf, untilPosts, untilSection } from "./conversation_checks.ts";
import { codexDaemon } from "./drivers.ts";
import { mainJob } from "./main_job.ts";
import { callWords } from "./model.ts";
import { idle, listed } from "./person.ts";
import { ended, hostScenario, shimsOf } from "./stage.ts";

const DONE = ["finished", "Done."];

hostScenario(
  codexDaemon,
  mainJob("each way in which a turn ends is stored, and a resume adds nothing"),
  async (stage) => {
    const { box } = stage;
    const host = await opened(stage);
    function kill() {
      for (const pid of [host.pid, daemonPid(box)]) killTree(pid);
    }
    const { id, posts } = await checkConversation(stage, { ...host, kill });
    const resumed = await stage.open("A", host);
    await idle(box);
    await resumed.prompt("Carry on");
    await untilPosts(box, id, [...posts, ["typed", "Carry on"], DONE]);
  },
);

hostScenario(
  codexDaemon,
  "limits, subagents, missed turns, new sessions and one-shot runs",
  async (stage) => {
    const { box, model } = stage;
    const host = await opened(stage);
    /** Returns the session that the command begins. */
    async function begin(command, words) {
      const known = (await sessionsOf(box)).map(({ id }) => id);
      await host.prompt(command);
      await host.tty.shows("Use current Git worktree");
      await host.tty.keys("Enter");
      const next = await until(async () => (await sessionsOf(box)).find(({ id }) => !known.includes(id)));
      await host.prompt(words);
      await untilPosts(box, next.conversation_id, [["typed", words], DONE]);
      return next;
    }
    const first = await listed(box);
    await host.prompt("Hello");
    await untilSection(box, first.conversation_id, "finished");
    const fork = await begin("/fork", "In the fork");
    const { conversation_id: id, session: threadId } = await begin("/new", "Afresh");
    const posts = [["typed", "Afresh"], DONE];
    const gains = (...more) => (posts.push(...more), untilPosts(box, id, posts));

    // The terminal has left the fork, so the daemon unloads it.
    await untilSection(box, fork.conversation_id, "quiet");

    const resetsAt = new Date("2099-01-01");
    const headers = {
      "x-codex-primary-used-percent": "100",
      "x-codex-primary-reset-at": `${resetsAt / 1_000}`,
    };
    model.answer = { hold: true, error: "Spent", type: "usage_limit_reached", status: 429, headers };
    await host.prompt("Two\nshort lines");
    await model.held();
    await gains(["typed", "Two\nshort lines"]);
    model.release();
    await gains(["failed", ""]);
    const { turn } = await untilSection(box, id, "stopped");
    assert.match(turn.error, /usage limit/);
    assert.equal(turn.resets_at, resetsAt.toISOString());

    model.answer = { hold: true };
    await host.prompt("Begin");
    await model.held();
    model.answer = {};
    await host.prompt("Steer left");
    await host.tty.shows("Messages to be submitted");
    model.release();
    await gains(["typed", "Begin"], ["typed", "Steer left"], DONE);

    await host.prompt("/compact");
    await host.tty.shows("Context compacted");
    const spawn = callWords("spawn_agent", { task_name: "wait", message: "HOLD", fork_turns: "none" });
    await host.prompt(spawn);
    await model.held();
    await gains(["typed", spawn], DONE);
    await untilSection(box, id, "working");
    model.release();
    await gains(["finished", ""]);
    await untilSection(box, id, "finished");

    const shims = shimsOf(daemonPid(box));
    for (const pid of shims) end(pid, "SIGKILL");
    await ended(shims);
    const client = await otherClient(box);
    for (const words of ["Missed one", "Missed two"]) {
      await host.prompt(words);
      await model.sees(words);
      await until(async () => (await client.request("thread/turns/list", { threadId })).data[0].completedAt);
    }
    // Codex starts a server again only if its entry has changed.
    configure(box, (text) => text.replace(/\[mcp_servers\.inbox\].*\n/, `$&cwd = "${box.project}"\n`));
    await client.request("config/mcpServer/reload", undefined);
    await host.prompt("Back again");
    await gains(...["Missed one", "Missed two", "Back again"].flatMap((words) => [["typed", words], DONE]));

    await host.prompt("/quit");
    await untilSection(box, id, "quiet");
    await gains();

    await codexDaemon.once(box, model, "Zanzibar").finish();
    await model.sees("Zanzibar");
    assert.equal((await listOf(box)).length, 3);
    assert.equal((await box.exec(["grep", "-r", "Zanzibar", box.dir]).finish()).code, 1);
  },
  { before: unloadSoon },
);
