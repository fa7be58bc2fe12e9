/** Starting, finding and stopping the Inbox, and the command line around it. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { findBrowser } from "../../scripts/test_tools.ts";
import { hashOf } from "../../store/keys.ts";
import { browse, button, sees } from "../support/browser.ts";
import { read, write } from "../support/files.ts";
import { machineHas } from "../support/needs.ts";
import { httpServer, listener } from "../support/net.ts";
import { QUEUE } from "../support/questions.ts";
import { POSIX, Sandbox, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

async function status(box) {
  const { code, stdout } = await box.run(["status", "--json"]);
  return { code, ...JSON.parse(stdout) };
}

scenario("ten simultaneous starts give one Inbox", async (box) => {
  const urls = await Promise.all(Array.from({ length: 10 }, () => box.ok(["--background"])));
  assert.deepEqual([...new Set(urls)], [`${box.registry.url}\n`]);
  assert.equal(read(join(box.dir, "inbox.log")).trim().split("\n").length, 1);
  assert.deepEqual(box.recorded("opened"), []);
});

scenario(
  "after kill -9 the port, the key and the data stay, and the token and session are new",
  async (box) => {
    await box.start();
    await box.ok(["send"], { input: QUEUE });
    const [before, key, [{ thread_id }]] = [box.registry, await box.linkKey(), await box.rows()];
    const { messages } = await box.thread(thread_id);
    await box.killServer();
    const { registry } = await box.start();
    assert.deepEqual([registry.port, await box.takes(key)], [before.port, true]);
    assert.notEqual(registry.token, before.token);
    assert.notEqual(registry.serverSession, before.serverSession);
    assert.deepEqual((await box.thread(thread_id)).messages, messages);
  },
);

scenario("status tells the ways of being stopped apart, and stop signals no stranger", async (box) => {
  assert.partialDeepStrictEqual(await status(box), { code: 1, state: "stopped", reason: "never_started" });
  const inbox = box.spawn(["--no-open"]);
  await until(() => inbox.stdout);
  assert.partialDeepStrictEqual(await status(box), { code: 0, state: "running", pid: box.registry.pid });
  await box.killServer();
  await inbox.done;
  assert.partialDeepStrictEqual(await status(box), { code: 1, reason: "dead_pid" });

  const stranger = box.exec([Deno.execPath(), "eval", "setInterval(() => {}, 1000)"]);
  write(join(box.dir, "inbox.json"), JSON.stringify({ ...box.registry, pid: stranger.pid }));
  assert.partialDeepStrictEqual(await status(box), { code: 1, reason: "no_answer" });
  httpServer(
    box,
    () => Response.json({ ok: true, app: "inbox", serverSession: "another" }),
    box.registry.port,
  );
  assert.partialDeepStrictEqual(await status(box), { code: 1, reason: "other_server" });
  assert.match((await box.run(["status"])).stdout, /stopped: port \d+ now answers as another server/);
  assert.match((await box.run(["stop"])).stderr, /was not running/);
  assert.ok(!stranger.ended);
});

scenario("a paused server is busy, and is not replaced", async (box) => {
  const { registry } = await box.start();
  Deno.kill(registry.pid, "SIGSTOP");
  box.defer(() => Deno.kill(registry.pid, "SIGCONT"));
  const sending = box.run(["send"], { input: "Hello" });
  assert.partialDeepStrictEqual(await status(box), { code: 1, state: "busy" });
  Deno.kill(registry.pid, "SIGCONT");
  assert.equal((await sending).code, 0);
  assert.deepEqual(box.registry, registry);
}, { ignore: !POSIX });

scenario("when the last port is taken, every key is revoked and the window says so once", async (box) => {
  await box.start();
  const [{ port }, key] = [box.registry, await box.linkKey()];
  assert.ok(await box.takes(key));
  await box.ok(["stop"]);
  // Windows frees the port a moment after the lock.
  await until(() => Promise.try(listener, box, (connection) => connection.close(), port).catch(() => false));
  const chosen = await box.run(["--background", "--port", `${port}`]);
  assert.deepEqual([chosen.code, /Port \d+ is taken/.test(chosen.stderr)], [1, true]);
  assert.ok(read(join(box.dir, "keys", `${hashOf(key)}.browser.revoked`)), "also by a start that fails");
  await box.start();
  assert.notEqual(box.registry.port, port);
  assert.equal(await box.takes(key), false);
  const browser = await browse(box);
  const page = await browser.tab();
  await sees(page, `Port ${port} was taken`);
  await button(page, "Dismiss").click();
  await page.locator(".banner").waitFor({ state: "detached" });
  assert.equal((await box.api("threads")).notice, null);
}, { ignore: !machineHas("Chromium", findBrowser()) });

scenario("a registry copied from another data folder never leads to that Inbox", async (box) => {
  await using other = await new Sandbox().start();
  write(join(box.dir, "inbox.json"), JSON.stringify(other.registry));
  await box.ok(["stop"]);
  await box.ok(["send"], { input: "Mine" });
  assert.deepEqual([(await box.rows()).length, (await other.rows()).length], [1, 0]);
});

scenario("the browser is opened with a code that works once, and is never waited for", async (box) => {
  const opener = write(
    join(box.bin, "slow opener"),
    `#!/bin/sh\necho "$1 $$" > '${box.root}/opened'\nexec sleep 600\n`,
    0o755,
  );
  const inbox = box.spawn([]);
  await until(() => box.recorded("opened").length);
  const [base, key] = inbox.stdout.trim().split("/#key=");
  assert.deepEqual([base, await box.takes(key)], [box.registry.url, true]);
  Deno.removeSync(join(box.root, "opened"));
  await box.ok([], { env: { INBOX_BROWSER: "none" } });
  await box.ok([], { env: { INBOX_BROWSER: opener } });
  const [link, pid] = (await until(() => box.recorded("opened")[0])).split(" ");
  Deno.kill(Number(pid));
  assert.equal(await box.takes(link.split("=")[1]), false);
  const page = await (await browse(box)).context.newPage();
  await page.goto(link);
  await sees(page, "Your agents' questions will land here");
  await page.close();
  assert.equal((await box.api("sign-in", { code: link.split("=")[1] })).status, 401);
  await box.ok(["send"], { input: "Hello" });
  inbox.kill("SIGINT");
  assert.partialDeepStrictEqual(await inbox.done, {
    code: 0,
    stderr: "The Inbox is running; Ctrl+C stops it. Your link:\n",
  });
}, { ignore: !POSIX });

scenario("under SSH the link comes with its forward", async (box) => {
  const { stderr } = await box.run(["url"], {
    env: { SSH_CONNECTION: "192.0.2.1 5000 192.0.2.9 2222", USER: "dev" },
  });
  const { port } = box.registry;
  assert.ok(stderr.includes(`ssh -N -L ${port}:127.0.0.1:${port} -p 2222 dev@192.0.2.9`), stderr);
});

scenario("usage errors exit 2 and failures exit 1, with one line and no stack trace", async (box) => {
  assert.match(await box.ok(["--version"]), /^inbox \d+\.\d+\.\d+\n$/);
  assert.match(await box.ok(["--help"]), /restart/);
  assert.match(await box.ok(["send", "--help"]), /--wait/);
  const utf16 = write(join(box.root, "utf16.md"), new Uint8Array([0xff, 0xfe, 0x48, 0]));
  for (
    const [args, code, message] of [
      [["constructor"], 2, /no command/],
      [["--nope"], 2, /--nope/],
      [["--port", "http"], 2, /1 to 65535/],
      [["--port", "19432"], 2, /19432/],
      [["send", "--subject"], 2, /--subject/],
      [["stop", "now"], 2, /Unexpected/],
      [["send", "missing.md"], 1, /Cannot read missing\.md/],
      [["send", utf16], 1, /not UTF-8/],
      [["send"], 1, /empty/],
    ]
  ) {
    const result = await box.run(args);
    assert.deepEqual([result.code, result.stdout], [code, ""]);
    assert.match(result.stderr, /^inbox: [^\n]+\n$/);
    assert.match(result.stderr, message);
  }
});

scenario("a server whose starter was killed is waited for, whichever of the two is first", async (box) => {
  Deno.mkdirSync(box.dir);
  for (let round = 0; round < 4; round++) {
    // This is what a killed starter leaves: a server on its way, and nobody holding start.lock.
    const orphan = box.spawn(["serve"]);
    await box.ok(round % 2 ? ["restart"] : ["send"], { input: "Hello" });
    await until(() => orphan.stdout);
    await box.ok(["stop"]);
  }
});
