/** Pi is watched, stopped and given commands from Inbox. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { write } from "../support/files.ts";
import {
  checkReadsAttachedFile,
  checkTextStep,
  checkWatchAndStop,
  commandsOf,
  runCommand,
} from "./control_checks.ts";
import { nextSession, postsOf, untilPosts } from "./conversation_checks.ts";
import { callWords } from "./model.ts";
import { idle, listed } from "./person.ts";
import { piTerminal } from "./pi_terminal.ts";
import { hostScenario } from "./stage.ts";

const OTHER_EXTENSION = `export default (pi) => {
  for (const name of ["panel", "shadowed"]) pi.registerCommand(name, { handler() {} });
}`;

hostScenario(piTerminal, "a turn is watched and stopped, and its commands run", async (stage) => {
  const { box, model } = stage;
  const settings = join(box.home, ".pi", "agent");
  write(join(settings, "prompts", "greet.md"), "Expanded greeting for $1");
  write(join(settings, "prompts", "shadowed.md"), "Never expanded");
  write(
    join(settings, "skills", "tidy", "SKILL.md"),
    "---\nname: tidy\ndescription: Tidies\n---\nSweep the floor",
  );
  write(join(settings, "extensions", "other.js"), OTHER_EXTENSION);
  // By default, a session this short has nothing to compact.
  write(join(settings, "settings.json"), JSON.stringify({ compaction: { keepRecentTokens: 1 } }));
  await box.start();
  const host = {
    ...await stage.open(),
    shell: (command) => callWords("bash", { command }),
    read: (path) => callWords("read", { path }),
  };
  const session = await idle(box);
  assert.deepEqual(await commandsOf(box), ["compact", "new", "greet", "skill:tidy"]);
  assert.match(
    (await box.api(`sessions/${session.id}/commands`, { name: "compact" })).error,
    /Nothing to compact/,
  );

  await checkWatchAndStop(stage, host);
  await checkReadsAttachedFile(stage, host);
  await checkTextStep(stage, host);

  const id = session.conversation_id;
  const posts = await postsOf(box, id);
  model.answer = { usage: { prompt_tokens: 1_200, completion_tokens: 34, total_tokens: 1_234 } };
  await runCommand(stage, "greet", "Ada");
  await model.sees("Expanded greeting for Ada");
  await untilPosts(box, id, [...posts, ["typed", "/greet Ada"], ["finished", "Done."]]);
  const { usage } = await listed(box, ({ usage }) => usage.context_tokens === 1_234);
  assert.deepEqual([usage.model, usage.context_limit, usage.cost_usd], ["m", 128_000, null]);

  model.holdsSummaries = true;
  await runCommand(stage, "compact");
  await model.held();
  await listed(box, ({ state }) => state === "working");
  model.holdsSummaries = false;
  model.release();
  await listed(box, ({ usage }) => usage.context_tokens === null);

  await runCommand(stage, "new");
  await nextSession(box, session);
  await runCommand(stage, "skill:tidy");
  await model.sees("Sweep the floor");
});
