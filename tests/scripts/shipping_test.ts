/** The forms that Inbox ships in: the npm package, the compiled binary, and an update of a running one. */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { probe } from "../../client/find.ts";
import { VERSION } from "../../core/version.ts";
import { browse, button, press, replyBox, saved, sees } from "../support/browser.ts";
import { Child } from "../support/child.ts";
import { read, write } from "../support/files.ts";
import { httpServer } from "../support/net.ts";
import { QUEUE } from "../support/questions.ts";
import { readmeExample } from "../support/readme.ts";
import { commandOf, LINUX, POSIX, ROOT, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

/** A build tool, with this machine's own settings for its package cache. */
async function tool(argv, options) {
  const { code, stdout, stderr } = await new Child(argv, options).finish();
  assert.equal(code, 0, stderr);
  return stdout.trim();
}

const SOURCES = {
  tarball: async (box, copy) =>
    join(box.root, await tool(["npm", "pack", "-s", "--pack-destination", box.root], { cwd: copy })),
  "git URL"(box, copy) {
    for (const args of [["init", "-q"], ["add", "-A"], ["commit", "-qm", "copy"]]) box.git(copy, ...args);
    return `git+${pathToFileURL(copy)}`;
  },
};

for (const [name, source] of Object.entries(SOURCES)) {
  scenario(`installed by npm from a ${name}, the whole loop works with the checkout gone`, async (box) => {
    const [copy, prefix] = [box.copyOfSource("checkout"), join(box.root, "with spaces")];
    await tool([
      "npm",
      "install",
      "-g",
      "--prefer-offline",
      "--ignore-scripts",
      "--prefix",
      prefix,
      await source(box, copy),
    ], { cwd: box.root });
    Deno.renameSync(copy, `${copy} moved`);
    box.command = [join(prefix, "bin", "inbox")];
    box.env.NODE_OPTIONS = "-r dotenv/config";
    assert.equal(await box.ok(["--background"]), `${box.registry.url}\n`);
    const asking = box.ok(readmeExample());
    const page = await (await browse(box)).tab({
      thread: (await until(async () => (await box.rows())[0])).thread_id,
    });
    await press(page, "2", "Control+Enter");
    assert.equal(await asking, "SQS\n");
    await page.close();

    await box.ok(["connect", "pi"]);
    assert.match(await box.ok(["status"], { cwd: box.root }), /pi +connected/);
    const { command } = JSON.parse(await box.ok(["connect", "other"])).mcpServers.inbox;
    assert.ok(command.startsWith(prefix) && command.endsWith("/deno"), command);
    assert.equal((await box.run(["nonsense"])).code, 2);
    await box.ok(["stop"]);
    const foreground = box.spawn(["--no-open"]);
    await until(() => foreground.stdout);
    foreground.kill("SIGTERM");
    assert.deepEqual([(await foreground.done).code, box.registry.stopped], [0, true]);
  }, { ignore: !POSIX });
}

scenario("a first run says that it downloads, and fetches none of the tests' tools", async (box) => {
  const copy = box.copyOfSource("checkout");
  const deno = join(copy, "node_modules", "@deno", `linux-${process.arch}-glibc`);
  write(join(deno, "package.json"), "{}");
  Deno.symlinkSync(Deno.execPath(), join(deno, "deno"));
  // The registry never answers, so all that this run can do is to ask for packages.
  const asked = [];
  const registry = httpServer(box, (request) => {
    asked.push(new URL(request.url).pathname);
    return new Promise((done) => request.signal.addEventListener("abort", () => done(new Response())));
  });
  const env = { DENO_DIR: join(box.root, "empty"), NPM_CONFIG_REGISTRY: registry.url };
  const first = box.exec(["node", join(copy, "bin", "inbox.js"), "--version"], { env });
  await until(() =>
    first.stderr.includes("Downloading its libraries") && asked.some((path) => path.endsWith(".tgz"))
  );
  assert.deepEqual(asked.filter((path) => /playwright|axe-core|fast-check|mermaid/.test(path)), []);
  first.kill("SIGTERM");
  await first.done;
}, { ignore: !LINUX });

scenario("the compile checks its output, and fails when a permission is widened", async (box) => {
  const dist = join(box.root, "dist");
  cpSync(join(ROOT, "dist"), dist, { recursive: true });
  // With Deno itself as the runtime nothing is downloaded. The output can be inspected, but not run.
  const compile = () =>
    box.exec([
      Deno.execPath(),
      "run",
      "-A",
      join(ROOT, "scripts", "compile.ts"),
      "--dist",
      dist,
      "--output",
      join(box.root, "inbox"),
    ], {
      env: { DENORT_BIN: Deno.execPath() },
    }).finish();
  const good = await compile();
  assert.equal(good.code, 0, good.stderr);

  const config = JSON.parse(read(join(dist, "deno.json")));
  Object.assign(config.permissions.default, { net: true, env: true, ffi: true });
  write(join(dist, "deno.json"), JSON.stringify(config));
  write(join(dist, "forgotten.json"), JSON.stringify(crypto.randomUUID()));
  const { code, stderr } = await compile();
  assert.equal(code, 1);
  assert.match(
    stderr,
    /allow_net is \[\]; allow_env is \[\]; allow_ffi is \[\].*forgotten\.json is not inside/,
  );
}, { ignore: !LINUX });

scenario(
  "a new version shows in health, and Restart keeps the port, the draft and the reply",
  async (box) => {
    const main = join(box.root, "app", "main.js");
    cpSync(join(ROOT, "dist"), dirname(main), { recursive: true });
    const install = (text) => Deno.renameSync(write(`${main}.new`, text), main);
    const [source, newer] = [box.copyOfSource("source"), join(box.root, "newer")];
    write(join(source, "package.json"), read(join(source, "package.json")).replace(VERSION, "99.0.0"));
    await tool([Deno.execPath(), "task", "build", newer], { cwd: source });
    box.command = commandOf(main);
    const agent = await box.agent();
    const { thread_id } = await agent.send(QUEUE);
    const waiting = agent.refused("wait_for_reply", { thread_id });
    const before = box.registry;
    const health = async () => (await probe(box.dir)).health;
    const page = await (await browse(box, { failures: /net::ERR_|409/ })).tab({ thread: thread_id });
    await replyBox(page).fill("Half a thought");
    await saved(page);

    const program = read(join(newer, "main.js"));
    cpSync(newer, dirname(main), { recursive: true, filter: (path) => !path.endsWith("main.js") });
    install(program);
    await sees(page, "Version 99.0.0 is installed");
    assert.deepEqual((await health()).update, { available: true, version: "99.0.0" });
    install(program.slice(0, 300));
    await until(async () => (await health()).update === null);
    assert.equal((await health()).pid, before.pid, "a half-written program is ignored");

    install(program);
    const reloaded = page.waitForEvent("load");
    await button(page, "Restart").click();
    await reloaded;
    assert.partialDeepStrictEqual(await health(), { version: "99.0.0", update: null });
    assert.equal(box.registry.port, before.port);
    await saved(page);
    await button(page, "Send").click();
    assert.match(await waiting, /updated to 99\.0\.0.*restart this agent/);
    await sees(page, "An agent still runs an earlier version of Inbox");
    await agent.close();
    assert.equal((await (await box.agent()).wait({ thread_id })).reply.body, "Half a thought");
  },
);
