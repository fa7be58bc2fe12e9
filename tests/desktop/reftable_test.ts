/** A repository that keeps its branches in tables, which needs git 2.45 or later. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { scenario } from "../support/sandbox.ts";
import { GIT_BIN } from "./install.ts";

scenario("a reftable repository has its real branch, also after a switch", async (box) => {
  const git = async (...args) =>
    assert.equal((await box.exec(["git", ...args], { cwd: box.root }).finish()).code, 0);
  box.env.PATH = `${GIT_BIN}:${box.env.PATH}`;
  await git("init", "-q", "--ref-format=reftable", "-b", "first", "tables");
  const agent = await box.agent({ cwd: join(box.root, "tables") });
  const branch = async (body) =>
    (await box.thread((await agent.send(body, { subject: body })).thread_id)).messages.at(-1).author.branch;
  assert.equal(await branch("One"), "first");
  await git("-C", "tables", "switch", "-q", "-c", "second");
  assert.equal(await branch("Two"), "second");
});
