/** CI runs every test that its system can. */
import assert from "node:assert/strict";
import { join } from "node:path";
import config from "../../deno.json" with { type: "json" };
import { SUITES } from "../runner/suites.ts";
import { filesIn, read } from "../support/files.ts";
import { POSIX, ROOT, scenario } from "../support/sandbox.ts";

scenario("without the history, the tests of upgrades fail in CI and are ignored elsewhere", async (box) => {
  const cwd = box.copyOfSource("tarball");
  const run = (env) =>
    box.exec([Deno.execPath(), "test", "-A", "--no-check", "tests/agent/upgrade_test.ts"], { cwd, env })
      .finish();
  const [inCi, atHome] = [await run({ CI: "true", NO_COLOR: "1" }), await run({ NO_COLOR: "1" })];
  assert.match(inCi.stdout, /lacks the repository's whole history/);
  assert.match(atHome.stdout, /0 failed \| 3 ignored/);
  assert.deepEqual([inCi.code, atHome.code], [1, 0]);
}, { ignore: !POSIX });

Deno.test("every job that runs tests checks out the whole history", () => {
  const jobs = filesIn(join(ROOT, ".github", "workflows")).flatMap((path) =>
    read(path).split(/^ {2}(?=\w+:$)/m)
  );
  const testing = jobs.filter((job) => /deno task test|\.ci\/run/.test(job));
  assert.ok(testing.length >= 4);
  assert.deepEqual(testing.filter((job) => !job.includes("fetch-depth: 0")), []);
});

/** The test files of the suites that some commands name. */
const filesRunBy = (commands) =>
  new Set(
    [...commands.matchAll(/tests\/run\.ts ([a-z -]+)/g)].flatMap(([, names]) => names.trim().split(" "))
      .flatMap((name) => SUITES[name].files).map((file) => join(ROOT, file)),
  );

Deno.test("test:full runs every test file, and .ci/run all that need no real host or other browser", () => {
  const all = filesIn(join(ROOT, "tests")).filter((path) => path.endsWith("_test.ts"));
  assert.deepEqual(filesRunBy(config.tasks["test:full"].command), new Set(all));
  const inCi = filesRunBy(`${config.tasks.test.command}\n${read(join(ROOT, ".ci", "run"))}`);
  const mayWait = (path) => /\b(hostScenario|new Model|openIn)\b/.test(read(path));
  assert.deepEqual(all.filter((path) => !inCi.has(path) && !mayWait(path)), []);
});
