/** Codex without its daemon. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { isAlive } from "../../client/find.ts";
import { read, write } from "../support/files.ts";
import { until } from "../support/waiting.ts";
import { codex } from "./drivers.ts";
import { PROGRAMS } from "./install.ts";
import { hostScenario } from "./stage.ts";

hostScenario(codex, "a reply is in no process's arguments, and leaves no process behind", async (stage) => {
  const { box, model } = stage;
  // A look at the list of processes could miss a short run, so each run of Codex notes its own id and arguments.
  const runs = join(box.root, "codex-runs");
  const script = `#!/bin/sh\necho "$$ $*" >> '${runs}'\nexec '${PROGRAMS.codex}' "$@"\n`;
  Deno.chmodSync(write(join(box.root, "noting", "codex"), script), 0o755);
  box.env.PATH = `${join(box.root, "noting")}:${box.env.PATH}`;

  const thread = await stage.ask(await stage.open());
  await box.reply(thread, "The password is swordfish");
  await model.sees("The password is swordfish");
  await box.untilDeliveries(thread, "queued");
  assert.match(read(runs), /^\d+ app-server\n$/);
  await until(() => !isAlive(parseInt(read(runs))), "its server to end", 30_000);
});
