/** `inbox uninstall`, and the log that a running Inbox leaves. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { LOG_BYTES } from "../../server/log_file.ts";
import { filesIn, read, write } from "../support/files.ts";
import { QUEUE } from "../support/questions.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";

scenario("purge stops the Inbox, ends its waits, and removes only what is its own", async (box) => {
  const strangers = [
    "notes.txt",
    "settings.json",
    "projects/mine/log.jsonl",
    "blobs/photo.png",
    "leases/flat.json",
  ]
    .map((name) => write(join(box.dir, name), "mine")).sort();
  await box.ok(["connect", "pi", "codex"]);
  const agent = await box.agent();
  const { thread_id } = await agent.send(QUEUE, { attachments: [strangers[0]] });
  const waiting = agent.refused("wait_for_reply", { thread_id });
  await box.untilWaiting(thread_id);

  const before = filesIn(box.home);
  const plan = await box.ok(["uninstall", "--purge", "--dry-run"]);
  assert.ok(plan.includes(`(pid ${box.registry.pid})`));
  const listed = [...plan.matchAll(/ould remove (.*)/g)].map(([, path]) => path);
  assert.deepEqual(before.filter((path) => !listed.some((each) => path.startsWith(each))), strangers);
  assert.equal((await box.run(["uninstall", "--purge"])).code, 2);
  assert.deepEqual(filesIn(box.home), before);

  await box.ok(["uninstall", "--purge", "--yes"]);
  assert.match(await waiting, /^inbox_stopped/);
  assert.equal((await box.run(["status"])).code, 1);
  assert.deepEqual(filesIn(box.home), strangers);
});

scenario(
  "uninstall keeps the data, and never signals a process that merely has the recorded pid",
  async (box) => {
    await box.ok(["send"], { input: "Keep" });
    assert.match(await box.ok(["uninstall"]), /Stopped/);
    assert.equal(box.lines.length, 1);
    const stranger = box.exec([Deno.execPath(), "eval", "await Deno.stdin.readable.getReader().read()"]);
    write(
      join(box.dir, "inbox.json"),
      JSON.stringify({ ...box.registry, pid: stranger.pid, stopped: false }),
    );
    await box.ok(["uninstall", "--purge", "--yes"]);
    assert.deepEqual([...Deno.readDirSync(box.home)], []);
    assert.partialDeepStrictEqual(await stranger.finish("go"), { code: 0, signal: null });
  },
);

scenario("in a terminal, purge asks first and the default is no", async (box) => {
  await box.ok(["send"], { input: "Keep" });
  for (const [key, code, threads] of [["Enter", 1, 1], ["y", 0, 0]]) {
    const tty = await terminal(box, [...box.command, "uninstall", "--purge"]);
    await tty.shows("Erase every thread");
    await tty.keys(key);
    await tty.shows(`[exit ${code}]`);
    assert.equal(filesIn(box.home).filter((path) => path.endsWith(".jsonl")).length, threads);
  }
}, { ignore: !POSIX });

scenario("inbox.log is bounded, and holds no message text, token or key", async (box) => {
  const log = write(join(box.dir, "inbox.log"), "an old line\n".repeat(LOG_BYTES / 10));
  const agent = await box.agent();
  const { thread_id } = await agent.send("hunter2");
  await box.reply(thread_id, "hunter2");
  await agent.send("hunter2", { reply_to: "hunter2" });
  await agent.refused("send_message", { body: "hunter2", attachments: ["hunter2"] });
  const { token } = box.registry;
  await box.ok(["stop"]);
  const text = read(log);
  assert.match(text, /^an old line\n.*started.*exit: stop\n$/s);
  assert.ok(text.length <= LOG_BYTES);
  for (const secret of ["hunter2", token, box.key]) assert.ok(!text.includes(secret));
});
