/** An answer to a prompt that the person was told has failed, and that arrives after all. */
import assert from "node:assert/strict";
import { ANSWER_LIFETIME } from "../../core/machines/answer_in_time.ts";
import { pipeChannel } from "../../core/machines/frames.ts";
import { answerPrompt, liveSession } from "../support/live_session.ts";
import { joined, machineIs, otherMachine, scenario } from "../support/machines.ts";
import { listener } from "../support/net.ts";
import { end } from "../support/processes.ts";
import { LINUX, scenario as onAnySystem } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";
import { wallClock } from "../support/wall_clock.ts";

const [ALLOW, DENY] = [{ selected: ["Allow"] }, { selected: ["Deny"] }];
const onDevbox = (box) => ({ api: (path, body) => box.api(`machines/devbox/${path}`, body) });

/** The dialog is still open, and a Deny is the first answer that its host gets. */
async function takesDeny(inbox, host, prompt) {
  const denying = answerPrompt(inbox, prompt, DENY);
  assert.equal((await host.next("dialog/answer", "taken")).answer.allow, false);
  assert.equal((await denying).confirmed, true);
}

scenario("an Allow for a paused machine is not carried out when that wakes", async (box) => {
  const far = await joined(box);
  const host = await liveSession(far);
  const prompt = await host.raise();
  const { pid } = far.registry;
  end(pid, "SIGSTOP");
  box.defer(() => end(pid, "SIGCONT"));
  assert.equal((await answerPrompt(onDevbox(box), prompt, ALLOW)).status, 503);
  end(pid, "SIGCONT");
  await host.raise();
  await takesDeny(far, host, prompt);
});

const RELAY = `const link = await Deno.connect({ hostname: "127.0.0.1", port: Number(Deno.args[0]) });
void Deno.stdin.readable.pipeTo(link.writable);
await link.readable.pipeTo(Deno.stdout.writable);
Deno.exit();`;

/** Joins over a link that breaks at the first answer, as ssh can: its near end is gone, and the answer is still on its way. */
async function joinOverWeakLink(box, far) {
  const link = {};
  function carry(near) {
    const pipe = far.spawn(["pipe"]);
    let passed = 0;
    const passBack = setInterval(() => {
      const text = pipe.stdout.slice(passed);
      passed += text.length;
      if (text) near.write(Buffer.from(text)).catch(() => {});
    }, 5);
    box.defer(() => clearInterval(passBack));
    pipeChannel(near).listen({
      message(line) {
        const { id, params } = JSON.parse(line);
        const deliver = () => pipe.write(`inbox-pipe ${line}\n`);
        if (link.deliver || !params?.path?.endsWith("/answer")) return deliver();
        link.deliver = deliver;
        link.wasRefused = () => pipe.stdout.includes(`"id":${id},"result":{"status":409`);
        near.close();
      },
      closed() {},
    });
  }
  const { port } = listener(box, carry);
  await box.ok(["machine", "add", "devbox", "--", Deno.execPath(), "eval", RELAY, `${port}`]);
  return link;
}

for (const offset of ["-5h", "+5h"]) {
  onAnySystem(
    `an Allow that was cut off is not carried out, with the far clock at ${offset}`,
    async (box) => {
      const far = otherMachine(box);
      wallClock(far)(offset);
      const link = await joinOverWeakLink(box, far);
      const host = await liveSession(far);
      const prompt = await host.raise();
      assert.equal(Math.round((Date.parse(prompt.at) - Date.now()) / 3_600_000), parseInt(offset));

      assert.equal((await answerPrompt(onDevbox(box), prompt, ALLOW)).status, 503);
      await link.deliver();
      await until(() => link.wasRefused() || host.requests().length);
      assert.deepEqual(host.requests(), []);
      await machineIs(box, "connected");
      await takesDeny(onDevbox(box), host, prompt);
    },
    { ignore: !LINUX },
  );
}

scenario(
  "a caller's own deadline holds here and on a far machine, and the prompt stays open",
  async (box) => {
    const far = await joined(box);
    for (const [inbox, place] of [[box, box], [onDevbox(box), far]]) {
      const host = await liveSession(place);
      const prompt = await host.raise();
      const { expires } = await inbox.api(`prompts/${prompt.id}/deadline`);
      const questions = [{ key: prompt.questions[0].key, answer: ALLOW }];
      const answer = (expires) => inbox.api(`prompts/${prompt.id}/answer`, { questions, expires });
      assert.match((await answer(expires - ANSWER_LIFETIME - 1)).error, /took too long/);
      assert.equal((await answer("soon")).status, 422);
      await takesDeny(inbox, host, prompt);
      assert.equal((await inbox.api(`prompts/${prompt.id}/deadline`)).code, "prompt_gone");
    }
  },
);
