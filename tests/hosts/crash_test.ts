/** A shim killed in the middle of a wake. Signals stop it there, so the product has no hook for this. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { listDir } from "../../system/files.ts";
import { filesIn, read, write } from "../support/files.ts";
import { end } from "../support/processes.ts";
import { until } from "../support/waiting.ts";
import { claude, codex, opencode1, opencode2, pi } from "./drivers.ts";
import { PROGRAMS } from "./install.ts";
import { adapterFile, hostScenario, shimsOf } from "./stage.ts";

const HANDED = "1";
const claimed = ({ dir }) =>
  until(() => listDir(join(dir, "claims")).some(({ name }) => read(join(dir, "claims", name)) === HANDED));

/**
 * A host says that it is idle before it has told its adapter, and a shim writes its claim before its wake. So what the
 * two say to each other is copied to files.
 */
function overhear({ box }, driver) {
  const [heard, said] = [join(box.root, "heard"), join(box.root, "said")];
  const script = `exec "$@" < <(tee -a '${heard}') > >(tee -a '${said}')`;
  const tee = JSON.stringify(["bash", "-c", script, "bash"]).slice(0, -1);
  const path = adapterFile(box, driver);
  write(path, read(path).replace('"command":[', () => `"command":${tee},`));
  return {
    idle: () => until(() => read(heard).match(/"event":"\w+"/g)?.at(-1).includes("idle")),
    put: () => until(() => read(said).includes("wake/put")),
  };
}

/** It says so before it has written its transcript, too. */
const stored = ({ home, dir }, { message_id }) =>
  until(() =>
    filesIn(home).some((path) =>
      !path.startsWith(dir) && isTranscript(path) && read(path).includes(message_id)
    )
  );
const isTranscript = (path) => /\.(jsonl|db|db-wal)$/.test(path);

async function resend({ box, model }, reply) {
  await box.untilDeliveries(reply.thread_id, "unconfirmed");
  assert.deepEqual(model.wakes(reply), []);
  await box.api(`messages/${reply.message_id}/resend`, {});
}

for (const driver of [pi, opencode1, opencode2, claude]) {
  for (const handedOver of [false, true]) {
    const when = handedOver ? "after the hand-over" : "between the claim and the hand-over";
    hostScenario(driver, `killed ${when}, the model gets the reply once`, async (stage) => {
      const { box, model } = stage;
      const heard = overhear(stage, driver);
      const a = await stage.open("A");
      const thread = await stage.ask(a);
      const [shim] = shimsOf(a.pid);
      await heard.idle();
      end(a.pid, "SIGSTOP");
      const reply = await box.reply(thread, "Once");
      await claimed(box);
      if (handedOver) {
        await heard.put();
        end(shim, "SIGSTOP");
        end(a.pid, "SIGCONT");
        await model.woken(reply);
        await a.idle();
        await stored(box, reply);
      }
      for (const pid of [shim, a.pid]) end(pid);

      const b = await stage.open("B", a);
      await stage.settle(b);
      // Claude Code cannot tell that it never got the reply, so the person has to say.
      if (driver === claude && !handedOver) await resend(stage, reply);
      await box.untilDeliveries(thread, "delivered");
      await model.woken(reply);
      await stage.settle(b);
      assert.deepEqual(model.wakes(reply), [handedOver ? "A" : "B"]);
    });
  }
}

hostScenario(codex, "killed during the hand-over, the reply shows as not confirmed", async (stage) => {
  const { box, model } = stage;
  const stall = write(join(box.root, "stall"), "");
  write(
    join(box.root, "wrapped", "codex"),
    `#!/bin/sh\n[ -e '${stall}' ] && exec sleep 600\nexec '${PROGRAMS.codex}' "$@"\n`,
    0o755,
  );
  box.env.PATH = `${join(box.root, "wrapped")}:${box.env.PATH}`;
  const before = await stage.open();
  const reply = await box.reply(await stage.ask(before), "Once");
  await claimed(box);
  end(shimsOf(before.pid)[0]);
  await before.close();
  Deno.removeSync(stall);
  await stage.call(await stage.open("A", before), "read_thread", {});
  await resend(stage, reply);
  await model.woken(reply);
});
