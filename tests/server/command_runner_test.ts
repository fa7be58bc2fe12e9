import assert from "node:assert/strict";
import { join } from "node:path";
import { write } from "../support/files.ts";
import { POSIX, ROOT, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

// The runner's timer is never started here, so the test does not depend on where in its interval the change falls.
scenario("a new notify command is the one that runs, even before the supervisor's next look", async (box) => {
  const set = (name) => box.ok(["notify", "--", "sh", "-c", `cat >> '${join(box.root, name)}'`]);
  await set("old");
  const script = `import { CommandRunner } from "${import.meta.resolve("../../server/command_runner.ts")}";
    const runner = new CommandRunner(Deno.args[0], () => {});
    console.log("ready");
    await runner.notify(await new Response(Deno.stdin.readable).text());`;
  const config = ["--config", join(ROOT, "deno.json")];
  const supervisor = box.exec([
    Deno.execPath(),
    "run",
    "-A",
    ...config,
    write(join(box.root, "run.js"), script),
    box.dir,
  ]);
  await until(() => supervisor.stdout);
  await set("new");
  await supervisor.finish("News\n");
  assert.deepEqual([box.recorded("old"), box.recorded("new")], [[], ["News"]]);
}, { ignore: !POSIX });
