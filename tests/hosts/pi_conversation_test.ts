/** Pi's turns, as its conversation keeps them. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { write } from "../support/files.ts";
import {
  checkConversation,
  killTree,
  listOf,
  nextSession,
  postsOf,
  untilPosts,
  untilSection,
} from "./conversation_checks.ts";
import { pi } from "./drivers.ts";
import { mainJob } from "./main_job.ts";
import { idle, listed } from "./person.ts";
import { piTerminal } from "./pi_terminal.ts";
import { hostScenario } from "./stage.ts";

const DONE = ["finished", "Done."];

hostScenario(piTerminal, mainJob("every turn is stored once, through a kill and a resume"), async (stage) => {
  const { box, model, open } = stage;
  const settings = join(box.home, ".pi", "agent");
  write(join(settings, "prompts", "greet.md"), "Expanded greeting for $1");
  // By default, a session this short has nothing to compact.
  write(join(settings, "settings.json"), JSON.stringify({ compaction: { keepRecentTokens: 1 } }));
  await box.start();
  const cwd = join(box.project, "src");
  const first = await open("A", { cwd });
  const { id, posts, session } = await checkConversation(stage, {
    ...first,
    kill: () => killTree(first.tty.pid),
  });
  assert.equal((await box.thread(id)).start_folder, cwd);

  const host = await open("A", { cwd, flags: ["--session", session.session] });
  const gains = (...more) => untilPosts(box, id, (posts.push(...more), posts));
  await host.prompt("/greet Ada");
  await model.sees("Expanded greeting for Ada");
  await gains(["typed", "/greet Ada"], DONE);

  model.answer = { hold: true };
  await host.prompt("Begin");
  await model.held();
  await host.prompt("And this");
  await gains(["typed", "Begin"], ["typed", "And this"]);
  model.answer = {};
  model.release();
  await gains(DONE);

  const before = model.requests.length;
  model.answer = { error: "Overloaded", status: 503 };
  await host.prompt("Try again");
  await host.tty.shows("Retrying");
  model.answer = {};
  await gains(["typed", "Try again"], DONE);
  assert.ok(model.requests.length > before + 1);

  model.holdsSummaries = true;
  await host.prompt("/compact");
  await model.held();
  await listed(box, ({ state }) => state === "working");
  model.holdsSummaries = false;
  model.release();
  await idle(box);

  await host.prompt("/clone");
  const fork = await nextSession(box, session);
  await untilSection(box, id, "quiet");
  await host.prompt("In the fork");
  await untilPosts(box, fork.conversation_id, [["typed", "In the fork"], DONE]);
  await host.prompt("/new");
  const fresh = await nextSession(box, session, fork);
  await untilSection(box, fork.conversation_id, "quiet");
  await host.prompt("Afresh");
  await untilSection(box, fresh.conversation_id, "finished");
  await host.prompt("/quit");
  await untilSection(box, fresh.conversation_id, "quiet");
  assert.deepEqual(await postsOf(box, id), posts);
});

hostScenario(
  piTerminal,
  "a run with no terminal or record is not stored, and a closed terminal cuts off its turn",
  async ({ box, model, open }) => {
    await box.start();
    assert.equal((await pi.once(box, model, "A secret of a script").finish()).code, 0);
    const unrecorded = await open("A", { flags: ["--no-session"] });
    await unrecorded.prompt("A secret off the record");
    const before = await listed(box, ({ last_words }) => last_words === "Done.");
    await unrecorded.prompt("/quit");
    await unrecorded.tty.shows("[exit 0]");
    assert.deepEqual([await listOf(box), box.holding("A secret")], [[], []]);

    const host = await open();
    const { conversation_id } = await nextSession(box, before);
    await host.prompt("HOLD");
    await model.held();
    await host.tty.close();
    await untilPosts(box, conversation_id, [["typed", "HOLD"], ["cut_off", ""]]);
  },
);
