/** What a real shim makes of the folder and the dialogs that its adapter tells it of. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { LIMITS } from "../../core/limits.ts";
import { answerPrompt, liveSession, PERMISSION } from "../support/live_session.ts";
import { HAS_GIT, scenario } from "../support/sandbox.ts";

scenario("a session follows its folder, and a switch of branch that nobody tells it of", async (box) => {
  const host = await liveSession(box);
  const other = box.repository("blog", "draft");
  await host.notify("session/about", { cwd: join(other, "src") });
  const moved = await host.listed(({ worktree }) => worktree === other);
  assert.partialDeepStrictEqual(moved, { project: { name: "blog" }, branch: "draft" });
  box.git(other, "checkout", "-q", "-b", "final");
  await host.listed(({ branch }) => branch === "final");
}, { ignore: !HAS_GIT });

scenario("notes reach the person whole, and count toward the size of a prompt", async (box) => {
  const host = await liveSession(box);
  const notes = ["It runs in /srv", "two\nlines"];
  assert.deepEqual((await host.raise({ ...PERMISSION, notes })).notes, notes);

  const half = "x".repeat(LIMITS.textBytes / 2);
  const large = await host.raise({ ...PERMISSION, detail: half, notes: [notes[0], half] });
  assert.equal(large.notes[0], notes[0]);
  assert.ok(large.notes[1].length <= LIMITS.name);
  assert.equal((await answerPrompt(box, large, { selected: ["Allow"] })).code, "prompt_not_answerable");
});
