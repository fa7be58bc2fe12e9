/** The person's own command for what has waited unseen. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isAlive } from "../../client/find.ts";
import { shellLine } from "../../core/text.ts";
import { runWithText } from "../../system/persons_command.ts";
import { recordNotifications } from "../support/desktop.ts";
import { callDevicePort, paired } from "../support/devices.ts";
import { read, write } from "../support/files.ts";
import { seedHistory } from "../support/history.ts";
import { liveSession } from "../support/live_session.ts";
import { joined, scenario } from "../support/machines.ts";
import { httpServer } from "../support/net.ts";
import { end } from "../support/processes.ts";
import { ask, QUEUE } from "../support/questions.ts";
import { LINUX, ROOT, scenario as onAnySystem } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";
import { wallClock } from "../support/wall_clock.ts";

const record = (box, after) =>
  box.ok(["notify", "--after", after, "--", "sh", "-c", `cat >> '${box.root}/pushed'`]);
const pushed = (box, lines) => until(() => box.recorded("pushed").length >= lines && box.recorded("pushed"));

scenario("what stays unseen is pushed once, as text, with a link that has no key", async (box) => {
  const agent = await box.agent();
  const seen = await agent.send(ask("Seen in time?"));
  await box.api(`threads/${seen.thread_id}/seen`, {
    seq: (await box.thread(seen.thread_id)).messages[0].seq,
  });
  await record(box, "1");
  const subject = `$(touch ${box.root}/ran)`;
  const { thread_id } = await agent.send(QUEUE, { subject });
  const first = await pushed(box, 2);
  assert.deepEqual(first, [`test-agent in shop: ${subject}`, `${box.registry.url}/#thread=${thread_id}`]);
  assert.ok(!existsSync(join(box.root, "ran")));

  await box.ok(["restart"]);
  await agent.send(ask("Another?"));
  assert.equal((await pushed(box, 4))[2], "test-agent in shop: Another?", "a restart repeats nothing");
  await box.ok(["notify", "--off"]);
  assert.equal((await box.api("notify")).after, null);
  assert.match((await box.run(["notify", "--test"])).stderr, /No notify command is set/);
});

scenario("a restart repeats no notification, and no prompt's push", async (box) => {
  recordNotifications(box);
  const [agent, host] = [await box.agent(), await liveSession(box, "s", { about: { title: "Orders" } })];
  await box.api("settings", { finished_turn_notifications: false });
  await record(box, "0");
  await host.raise();
  assert.equal((await pushed(box, 2))[0], "Pi: Orders in shop: Stopped at a permission prompt");
  await agent.send(ask("Before?"));
  await until(() => /"told":\["/.test(read(join(box.dir, "pushed.json"))));

  await box.ok(["restart"]);
  await host.listed(({ prompts }) => prompts.length);
  await agent.send(ask("After?"));
  await until(() => ["notified", "pushed"].every((file) => /After/.test(box.recorded(file))));
  assert.deepEqual(box.recorded("notified").filter((line) => line.includes("?")), ["Before?", "After?"]);
  assert.equal(box.recorded("pushed").filter((line) => line.includes("prompt")).length, 1);
});

scenario(
  "a start finds what came just before it, and keeps no wait for each thread of a long history",
  async (box) => {
    seedHistory(box.dir, { messages: 3_000 });
    const { thread_id } = await (await box.agent()).send(ask("Just before?"));
    await box.ok(["restart"]);
    const { waits } = await box.api("waits");
    assert.ok(waits.some(({ thread }) => thread === thread_id));
    assert.ok(waits.length < 1_000, `${waits.length} waits`);
  },
);

onAnySystem("a clock that is set back does not put a push off", async (box) => {
  const setClock = wallClock(box);
  await record(box, "2");
  await (await box.agent()).send(QUEUE);
  // It goes back at each look, so one of the jumps falls within the two seconds.
  let hours = 0;
  await until(() => (setClock(`-${++hours}h`), box.recorded("pushed").length), "the push");
}, { ignore: !LINUX });

scenario("a far prompt is pushed without its command, and the link leads to the phone", async (box) => {
  const far = await joined(box);
  const { link, port } = await box.api("devices/pair", { url: "https://phone.test" });
  const body = JSON.stringify({ code: link.split("=")[1] });
  await (await fetch(`http://127.0.0.1:${port}/api/inbox/sign-in`, { method: "POST", body })).text();
  await record(box, "0");
  const host = await liveSession(far);
  await host.raise();
  const [text, address] = await pushed(box, 2);
  assert.match(text, / in devbox:shop: Stopped at a permission prompt$/);
  assert.equal(address, `https://phone.test/#thread=devbox%3A${host.conversationId}`);
});

scenario("a command that fails is shown, and one that hangs delays nothing", async (box) => {
  const command = ["sh", "-c", "echo No such topic >&2; exit 3"];
  const failing = await box.run(["notify", "--test", "--", ...command]);
  assert.deepEqual([failing.code, /No such topic/.test(failing.stderr)], [1, true]);
  assert.equal((await box.api("notify")).after, null);
  await box.ok(["notify", "--after", "0", "--", ...command]);
  const agent = await box.agent();
  await agent.send(QUEUE);
  await until(async () => /notify command failed: No such topic/.test(await box.ok(["status"])));
  assert.match(read(join(box.dir, "inbox.log")), /notify command failed/);
  const { port, key } = await paired(box);
  const body = { looks_at: null, notifies: false };
  const onPhone = await callDevicePort(port, "windows/phone", { key, body });
  assert.equal(onPhone.command_failure, '"inbox status" says why.');

  await box.ok(["notify", "--", "sh", "-c", `echo $$ > '${box.root}/pid'; exec sleep 600`]);
  await box.ok(["restart"]);
  const { thread_id } = await agent.send(ask("Hangs?"));
  const pid = Number(await until(() => box.recorded("pid")[0]));
  box.defer(() => end(pid));
  await box.reply(thread_id, "Go");
  assert.match((await agent.wait({ thread_id })).reply.body, /Go/);
  assert.ok(isAlive(pid));
});

scenario("a command that hangs is ended", async (box) => {
  const failure = await runWithText(["sh", "-c", `echo $$ > '${box.root}/pid'; exec sleep 600`], "", 1_000);
  assert.match(failure, /did not finish in 1 s/);
  await until(() => !isAlive(Number(box.recorded("pid")[0])));
});

scenario("the manual's example for ntfy pushes, with its topic on no command line", async (box) => {
  const got = [];
  const { url } = httpServer(box, async (request) => {
    got.push([new URL(request.url).pathname, await request.text()]);
    return new Response();
  });
  const [, example] = /```sh\n([^`]*ntfy[^`]*)```/.exec(
    read(join(ROOT, "docs", "guide", "notifications.md")),
  );
  write(join(box.bin, "inbox"), `#!/bin/sh\nexec ${shellLine(box.command)} "$@"\n`, 0o755);
  const { code, stderr } = await box.exec(["sh"]).finish(example.replace("https://ntfy.sh", url));
  assert.equal(code, 0, stderr);
  assert.match(got.join(), /^\/YOUR-SECRET-TOPIC,This is a test/);
  assert.doesNotMatch(await box.ok(["notify"]), /SECRET/);
  assert.equal(Deno.statSync(join(box.home, ".inbox-ntfy")).mode & 0o777, 0o600);
});
