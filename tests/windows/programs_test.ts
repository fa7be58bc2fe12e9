/** What only Windows does differently in starting programs. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { read, write } from "../support/files.ts";
import { QUEUE } from "../support/questions.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

/** The last line of the batch file that npm writes for a program in JavaScript. */
const BATCH = String
  .raw`endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%"  "%dp0%\node_modules\@openai\codex\bin\codex.js" %*`;

scenario("Codex from npm is found, and a reply reaches it without cmd.exe", async (box) => {
  const queued = join(box.root, "queued");
  write(join(box.bin, "codex.cmd"), `@ECHO off\r\n${BATCH}\r\n`);
  // Under the name node.exe, Deno runs a script as Node does.
  Deno.copyFileSync(Deno.execPath(), join(box.bin, "node.exe"));
  write(
    join(box.bin, "node_modules", "@openai", "codex", "bin", "codex.js"),
    `console.log(process.argv.includes("app-server") ? '{"id":1,"result":{}}' : "0.1.0");
    if (process.argv.includes("app-server")) {
      import("node:fs").then((fs) => process.stdin.pipe(fs.createWriteStream(${JSON.stringify(queued)})));
    }`,
  );
  assert.match((await box.run(["connect", "codex"])).stderr, /Codex 0\.1\.0 is older/);
  const { client } = await box.agent({ name: "codex-mcp-client" });
  const { structuredContent } = await client.callTool({
    name: "send_message",
    arguments: { body: QUEUE },
    _meta: { threadId: "s" },
  });
  const words = '"& echo %PATH% > ran ^| more';
  await box.reply(structuredContent.thread_id, words);
  await until(() => read(queued).includes(JSON.stringify(words).slice(1, -1)));
}, { ignore: POSIX });

scenario(
  "capturing the output of a background start ends, and a restart keeps the port and the key",
  async (box) => {
    const [url, key] = [await box.ok(["--background"]), await box.linkKey()];
    for (const _ of [1, 2, 3]) {
      assert.deepEqual([await box.ok(["restart"]), await box.takes(key)], [url, true]);
    }
  },
  { ignore: POSIX },
);

scenario("the window's Restart ends the old connections, so an agent's wait carries on", async (box) => {
  const agent = await box.agent();
  const { thread_id } = await agent.send(QUEUE);
  const waiting = agent.wait({ thread_id });
  const [{ url, pid }, key] = [box.registry, await box.linkKey()];
  const events = await fetch(`${url}/api/inbox/events`, { headers: { authorization: `Bearer ${key}` } });
  let isOver = false;
  void events.text().catch(() => {}).then(() => isOver = true);

  await Promise.all([box.api("restart", {}), box.api("restart", {})]);
  await until(() => isOver && box.registry.pid !== pid);
  assert.deepEqual([box.registry.url, await box.takes(key)], [url, true]);
  await box.reply(thread_id, "Redis");
  assert.equal((await waiting).reply.body, "Redis");
  const log = read(join(box.dir, "inbox.log"));
  assert.deepEqual(log.match(/started|exit: \w+|failed/g), ["started", "exit: restart", "started"]);
}, { ignore: POSIX });
