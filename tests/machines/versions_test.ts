/** A pipe between this version and the release before it, whose protocol is 1. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { write } from "../support/files.ts";
import { machineIs, otherMachine, pipeInto, pipePid } from "../support/machines.ts";
import { end } from "../support/processes.ts";
import { HAS_HISTORY, releasedCommand, RELEASES } from "../support/released.ts";
import { scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

scenario("a far end of the earlier release is refused, with the step to take", async (box) => {
  const far = otherMachine(box);
  far.command = await releasedCommand(far, RELEASES.format2);
  const { code, stderr } = await box.run(["machine", "add", "devbox", "--", ...pipeInto(far)]);
  assert.match(stderr, /Cannot join devbox: The Inbox there is older than this one\. Update Inbox there\./);
  assert.notEqual(code, 0);
}, { ignore: !HAS_HISTORY });

scenario("when only one of two joined machines is updated, the near one says which is next", async (box) => {
  const [current, released] = [box.command, await releasedCommand(box, RELEASES.format2)];
  const far = otherMachine(box);
  box.command = far.command = released;
  // Once this file exists, the login script runs the current program in place of the released one.
  const updated = join(far.root, "updated");
  const login = `[ -e "$0/updated" ] && set -- ${current.map((word) => `'${word}'`).join(" ")} pipe`;
  await box.ok(["machine", "add", "devbox", "--", ...pipeInto(far, login)]);
  const says = (words) => until(async () => (await machineIs(box, "failed")).error.includes(words), words);

  write(updated, "");
  end(pipePid(far));
  await says("The Inbox there is newer than this one. Update Inbox on this machine.");

  await box.ok(["stop"]);
  Deno.removeSync(updated);
  box.command = current;
  await box.start();
  await says("Update Inbox there.");
  assert.match(await box.ok(["status"]), /devbox is away\. The Inbox there is older than this one/);
}, { ignore: !HAS_HISTORY });
