/** Inbox starts and resumes each real host. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { read } from "../support/files.ts";
import { inboxTmux, killStarted, terminalsOf, untilStarted } from "../support/starts.ts";
import { terminal } from "../support/terminal.ts";
import { until } from "../support/waiting.ts";
import { idle } from "./person.ts";
import { hostScenario } from "./stage.ts";
import {
  startedClaude,
  startedCodex,
  startedCopilot,
  startedOpenCode1,
  startedOpenCode2,
  startedPi,
} from "./startable.ts";

const screenOf = async (box) => (await inboxTmux(box, "capture-pane", "-p")).join("\n");

/** Waits for a start, while the person agrees to what its host asks in the terminal. */
async function agreeing(box, { asks = [] }, starting) {
  let isOver = !asks.length;
  starting.catch(() => {}).finally(() => isOver = true);
  await until(async () => {
    const screen = await screenOf(box);
    const question = asks.find((words) => screen.includes(words));
    if (question) {
      await inboxTmux(box, "send-keys", "Enter");
      // A key that comes just as the dialog is drawn is lost, and is then pressed again.
      await until(async () => !(await screenOf(box)).includes(question), question, 5_000).catch(() => {});
    }
    return isOver;
  }, "the questions to end");
  return starting;
}

const HOSTS = [startedClaude, startedCodex, startedOpenCode1, startedOpenCode2, startedPi, startedCopilot];

for (const driver of HOSTS) {
  hostScenario(
    driver,
    "starts in a new worktree, outlives a restart, and is resumed",
    async ({ box, model }) => {
      await box.start();
      const request = {
        idempotency_key: "k",
        host: driver.host,
        folder: box.project,
        words: "Paint it",
        worktree: "paint",
      };
      const { thread_id } = await agreeing(box, driver, untilStarted(box, "sessions", request));
      await box.untilDeliveries(thread_id, "delivered");
      await until(
        async () => (await screenOf(box)).includes("Done."),
        "its terminal to show the turn",
      );
      const started = await idle(box);
      assert.deepEqual([started.folder, started.branch], [`${box.project}.worktrees/paint`, "paint"]);

      const terminals = await terminalsOf(box);
      await box.ok(["restart"]);
      assert.equal((await box.api(`threads/${thread_id}/resume`, {})).status, 200);
      assert.equal((await box.api("sessions", request)).thread_id, thread_id);
      assert.deepEqual(await terminalsOf(box), terminals);
      assert.deepEqual([(await box.api(`terminals/${thread_id}`)).terminal], terminals);

      await killStarted(box);
      await driver.stopService?.(box);
      await box.untilAgent(thread_id, "gone");
      await box.reply(thread_id, "Now in blue");
      await agreeing(box, driver, untilStarted(box, `threads/${thread_id}/resume`));
      await box.untilDeliveries(thread_id, "delivered", "delivered");
      assert.match(JSON.stringify((await model.sees("Now in blue")).body), /Paint it/);
      assert.equal((await idle(box)).session, started.session);
      const replies = (await box.thread(thread_id)).messages.filter(({ deliveries }) => deliveries?.length);
      assert.deepEqual(replies.map((reply) => model.wakes(reply)), [["A"], ["A"]]);
    },
  );
}

hostScenario(
  startedClaude,
  "its question of trust is shown, and left to the person",
  async ({ box, model }) => {
    const folder = box.repository("unknown");
    const { code, stderr } = await box.run(["start", "claude", "Paint", "it"], { cwd: folder });
    assert.equal(code, 1);
    const [start] = await until(async () => {
      const { starts } = await box.api("starts");
      return /trust this folder/.test(starts[0].screen) && starts;
    });
    assert.ok(stderr.includes(`inbox attach ${start.id}`), stderr);
    assert.deepEqual([start.state, start.words, model.requests], ["stuck", "Paint it", []]);
    assert.ok(!JSON.parse(read(join(box.home, ".claude.json"))).projects[folder]?.hasTrustDialogAccepted);

    const tty = await terminal(box, [...box.command, "attach", start.id], { env: { TERM: "xterm" } });
    await tty.shows("trust this folder");
    await until(async () => {
      await tty.keys("Down");
      return until(async () => /❯.*Yes/.test(await tty.screen()), "Yes", 1_000).catch(() => false);
    }, "Yes to be chosen");
    await tty.keys("Enter");
    await model.sees("Paint it");
    await box.untilDeliveries((await idle(box)).thread_id, "delivered");
    assert.deepEqual((await box.api("starts")).starts, []);
  },
);
