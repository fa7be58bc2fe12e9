/** Where people really run it: "connected" has to be true, and a set-up that cannot work has to say why. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "@decimalturn/toml-patch";
import { isAlive } from "../../client/find.ts";
import { messageOf } from "../../core/errors.ts";
import { filesIn, read, write } from "../support/files.ts";
import { end } from "../support/processes.ts";
import { QUEUE } from "../support/questions.ts";
import { commit } from "../support/review.ts";
import { commandOf, LINUX, POSIX, ROOT, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

const codexConfig = (box) => join(box.home, ".codex", "config.toml");
const stateOf = async (box, host, options?) =>
  JSON.parse((await box.run(["status", "--json"], options)).stdout).hosts.find((each) => each.host === host);
const posix = { ignore: !POSIX };

scenario("status starts each host's command, and that starts no server", async (box) => {
  await box.ok(["connect", "codex", "pi"]);
  assert.equal((await stateOf(box, "pi")).state, "connected");
  assert.ok(!existsSync(box.dir));
  write(
    codexConfig(box),
    read(codexConfig(box)).replace("env = { ", 'env = { DENO_V8_FLAGS = "--no-such-flag", '),
  );
  const { state, message } = await stateOf(box, "codex");
  assert.equal(state, "broken");
  assert.match(message, /no-such-flag/);
});

scenario("from source, an adapter is the same whatever folder connect and status run in", async (box) => {
  await box.ok(["connect", "pi", "opencode", "claude-code"]);
  for (const host of ["pi", "claude-code"]) {
    assert.equal((await stateOf(box, host, { cwd: box.root })).state, "connected");
  }
}, { command: commandOf(join(ROOT, "main.ts")) });

scenario("the report has versions, states and the log, and no secret or text", async (box) => {
  await box.ok(["notify", "--after", "0", "--", "sh", "-c", "cat >&2; exit 1"]);
  await (await box.agent()).send("hunter2");
  await until(async () => (await box.api("notify")).failure);
  const report = await box.ok(["status", "--report"]);
  assert.match(report, /^Inbox \d.*Deno 2.*Waiting: 0.*~\/data.*codex .*started: version/s);
  for (const secret of ["hunter2", box.key, box.registry.token, box.home]) {
    assert.ok(!report.includes(secret), secret);
  }
}, posix);

scenario("Codex's entry is Inbox's by what it runs, once a tool has rewritten the file", async (box) => {
  const inline = (inbox) =>
    `model = "x"\n[mcp_servers]\ninbox = { command = ${JSON.stringify(inbox.command)}, args = ${
      JSON.stringify(inbox.args)
    } }\n`;
  for (const rewrite of [(inbox) => stringify({ model: "x", mcp_servers: { inbox } }), inline]) {
    write(codexConfig(box), "");
    await box.ok(["connect", "codex"]);
    write(codexConfig(box), rewrite(parse(read(codexConfig(box))).mcp_servers.inbox));
    assert.equal((await stateOf(box, "codex")).state, rewrite === inline ? "outdated" : "connected");
    await box.ok(["uninstall"]);
    assert.doesNotMatch(read(codexConfig(box)), /inbox/);
    assert.equal(parse(read(codexConfig(box))).model, "x");
  }
});

scenario("the link to Deno is written, and outlasts an upgrade", async (box) => {
  const install = (version) => {
    const real = join(box.root, "Cellar", version, "deno");
    Deno.mkdirSync(join(real, ".."), { recursive: true });
    Deno.copyFileSync(Deno.execPath(), real);
    Deno.symlinkSync(real, join(box.bin, "deno"));
  };
  install("1");
  box.command = commandOf(join(ROOT, "dist", "main.js")).with(0, join(box.bin, "deno"));
  await box.ok(["connect", "codex", "pi"]);
  for (const path of [join(box.root, "Cellar"), join(box.bin, "deno")]) {
    Deno.removeSync(path, { recursive: true });
  }
  install("2");
  for (const host of ["codex", "pi"]) {
    assert.equal((await stateOf(box, host, { env: { PATH: "/usr/bin:/bin" } })).state, "connected");
  }
}, posix);

scenario("a read-only config gets the text to add by hand", async (box) => {
  const stored = write(join(box.root, "store", "config.toml"), 'model = "x"\n', 0o444);
  Deno.mkdirSync(join(box.home, ".codex"));
  Deno.symlinkSync(stored, codexConfig(box));
  write(join(box.home, ".qwen", "settings.json"), "{}", 0o444);
  const { code, stderr } = await box.run(["connect", "codex", "qwen"]);
  const [toml, json] = [...stderr.matchAll(/is read-only\..*?\n\n(.*?)\n\n/gs)].map(([, text]) => text);
  assert.deepEqual([code, read(stored), JSON.parse(json).mcpServers.inbox.trust], [1, 'model = "x"\n', true]);
  Deno.chmodSync(stored, 0o644);
  write(stored, toml);
  Deno.chmodSync(stored, 0o444);
  assert.equal((await stateOf(box, "codex")).state, "connected");
  assert.match((await box.run(["disconnect", "codex"])).stderr, /read-only\. Take Inbox out/);
}, posix);

scenario("a dangling link makes a clean round trip", async (box) => {
  const dotfiles = join(box.root, "dotfiles");
  Deno.mkdirSync(join(box.home, ".codex"));
  Deno.symlinkSync("../../dotfiles/codex.toml", codexConfig(box));
  Deno.symlinkSync(join(dotfiles, "cursor"), join(box.home, ".cursor"));
  await box.ok(["connect", "codex", "cursor"]);
  assert.equal(filesIn(dotfiles).length, 2);
  await box.ok(["disconnect", "codex", "cursor"]);
  assert.deepEqual([filesIn(dotfiles), Deno.readLinkSync(codexConfig(box))], [
    [],
    "../../dotfiles/codex.toml",
  ]);
}, posix);

scenario(
  "a host's variables are read as it reads them, and a setting that shuts Inbox out is named",
  async (box) => {
    await box.ok(["connect", "pi", "opencode"], {
      env: { PI_CODING_AGENT_DIR: "~/pi", OPENCODE_CONFIG_DIR: join(box.home, "oc") },
    });
    assert.deepEqual(filesIn(box.home), [
      join(box.home, "oc", "plugins", "inbox.js"),
      join(box.home, "pi", "extensions", "inbox.js"),
    ]);
    assert.match(
      (await box.run(["connect", "codex"], { env: { CODEX_HOME: "~/codex" } })).stderr,
      /CODEX_HOME starts with ~/,
    );
    assert.ok(!existsSync(join(box.project, "~")));

    await box.ok(["connect", "claude-code", "codex"]);
    write(join(box.home, ".claude", "settings.json"), '\ufeff{ "disableAllHooks": true }');
    assert.match(
      (await stateOf(box, "claude-code")).message,
      /has no tools: disableAllHooks in .*settings\.json/,
    );
    assert.match((await box.run(["connect", "claude-code"])).stderr, /disableAllHooks/);
    write(join(box.project, ".claude", "settings.json"), '{ "disableAllHooks": false }');
    assert.equal((await stateOf(box, "claude-code")).state, "connected");
    write(codexConfig(box), `${read(codexConfig(box))}enabled = false\n`);
    assert.match((await stateOf(box, "codex")).message, /enabled = false/);
  },
);

const inOwnNetwork = (box, args, script = "true") =>
  box.exec(["unshare", "-rn", "sh", "-c", `${script} && exec "$@"`, "sh", ...box.command, ...args]).finish(
    QUEUE,
  );

scenario("with no loopback a command says so, and starts or stops nothing", async (box) => {
  assert.match((await inOwnNetwork(box, ["send"])).stderr, /Loopback is blocked.*tools/);
  assert.ok(!existsSync(join(box.dir, "inbox.json")));
  const { pid } = (await box.start()).registry;
  for (const command of ["send", "restart"]) {
    assert.match((await inOwnNetwork(box, [command])).stderr, /Loopback is blocked/);
  }
  assert.match(
    (await inOwnNetwork(box, ["send"], "ip link set lo up")).stderr,
    /loopback is blocked from here/,
  );
  assert.equal((await box.api("health")).pid, pid);
}, { ignore: !LINUX });

scenario(
  "a server that was started in a network of its own is named, and can be brought back",
  async (box) => {
    assert.equal((await inOwnNetwork(box, ["send"], "ip link set lo up")).code, 0);
    const { pid } = box.registry;
    box.defer(() => end(pid));
    assert.match((await box.run(["status"])).stdout, /network of its own.*inbox restart/);
    await box.ok(["restart"]);
    assert.equal((await box.rows()).length, 1);
    await until(() => !isAlive(pid));
  },
  { ignore: !LINUX },
);

scenario("the window opens with the first opener that is installed", async (box) => {
  await box.start();
  box.recorder("b", "second");
  await box.ok([], { env: { BROWSER: "no-such-browser:b --new %s" } });
  assert.match(
    `${await until(() => box.recorded("second").length && box.recorded("second"))}`,
    /^--new,http\S+#code=\w+$/,
  );
  Deno.removeSync(join(box.bin, "xdg-open"));
  box.recorder("wslview", "windows");
  await box.ok([], { env: { PATH: box.bin } });
  await until(() => box.recorded("windows").length);
}, { ignore: !LINUX });

async function placeOf(box, cwd) {
  const { thread_id, project } = await (await box.agent({ cwd })).send("Hello");
  const { worktree, branch } = (await box.thread(thread_id)).messages[0].author;
  return [project.root, worktree, branch];
}

scenario("a submodule's worktree belongs to the submodule's project", async (box) => {
  const library = box.repository("library");
  commit(box, { a: "a" }, library);
  box.git(box.project, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "lib");
  const [checkout, worktree] = [join(box.project, "lib"), join(box.root, "lib-fix")];
  box.git(checkout, "worktree", "add", "-q", "-b", "fix", worktree);
  assert.deepEqual(await placeOf(box, checkout), [checkout, checkout, "main"]);
  assert.deepEqual(await placeOf(box, worktree), [checkout, worktree, "fix"]);
});

scenario("a project under /dev/shm is found, and git is not asked on every call", async (box) => {
  const folder = Deno.makeTempDirSync({ dir: "/dev/shm", prefix: "inbox-test-" });
  box.defer(() => Deno.removeSync(folder, { recursive: true }));
  assert.deepEqual(await placeOf(box, folder), [folder, folder, null]);
  box.git(folder, "init", "-q", "-b", "quick");
  write(join(folder, "src", "a.txt"), "a");
  assert.deepEqual(await placeOf(box, join(folder, "src")), [folder, folder, "quick"]);

  write(
    join(box.bin, "git"),
    `#!/bin/sh\necho "$5" >> '${box.root}/git'\nPATH=\${PATH#*:} exec git "$@"\n`,
    0o755,
  );
  const agent = await box.agent();
  for (let i = 0; i < 20; i++) {
    assert.equal((await agent.send(`${i}`, { project_path: folder })).project.root, folder);
  }
  assert.ok(box.recorded("git").filter((command) => command === "rev-parse").length < 10);
  assert.match(
    await agent.refused("send_message", { body: "x", project_path: `${folder}-none` }),
    /does not exist/,
  );
  assert.match(
    await agent.refused("send_message", { body: "x", attachments: [join(folder, "src", "a.txt")] }),
    /Attach a copy/,
  );
}, { ignore: !LINUX });

Deno.test("an error shows its cause, also when a clean-up has failed after it", () => {
  assert.throws(() => {
    using _failing = { [Symbol.dispose]: () => assert.fail("Lock violation") };
    throw new Error("Could not start", { cause: new Error("No space") });
  }, (error) => messageOf(error) === "Could not start (No space); and then: Lock violation");
});
