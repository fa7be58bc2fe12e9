/** `inbox connect` and `disconnect`, on a temporary HOME. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { parse } from "@decimalturn/toml-patch";
import { filesIn, read, write } from "../support/files.ts";
import { POSIX, scenario } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";

const HOSTS = ["claude-code", "codex", "opencode", "pi"];
const CONFIG = `# My settings
model = "gpt-5"   # the good one

[mcp_servers.docs]
command = 'npx'
args = [
  "-y", # quietly
  "docs-server",
]

[projects."/work/店"]
trust_level = "trusted"
# the end
`;

const snapshot = (box) =>
  filesIn(box.home).map((path) => [path, Deno.readFileSync(path), Deno.statSync(path).mode]);
const configOf = (box) => join(box.home, ".codex", "config.toml");
async function states(box, options) {
  const { hosts } = JSON.parse((await box.run(["status", "--json"], options)).stdout);
  return Object.fromEntries(hosts.map(({ host, state }) => [host, state]));
}

scenario("connect then disconnect leaves a config byte for byte as it was", async (box) => {
  const crlf = CONFIG.replaceAll("\n", "\r\n");
  for (
    const text of [
      CONFIG,
      crlf,
      `${crlf}# mixed\n`,
      `\ufeff${crlf}`,
      CONFIG.trim(),
      `${CONFIG}\n\n`,
      "",
      "\ufeff",
      "\n",
    ]
  ) {
    write(configOf(box), text, 0o640);
    const before = snapshot(box);
    await box.ok(["connect", "codex"]);
    const connected = read(configOf(box));
    assert.ok(connected.startsWith(text));
    assert.equal(/[^\r]\n/.test(connected), !text.endsWith("\r\n"));
    const { command, args, env } = parse(connected).mcp_servers.inbox;
    assert.deepEqual([Deno.realPathSync(command), ...args, env.INBOX_DATA_DIR], [
      ...box.command,
      "mcp",
      box.dir,
    ]);
    await box.ok(["disconnect", "codex"]);
    assert.deepEqual(snapshot(box), before);
  }
});

scenario("connect is idempotent, says what it changed, and has a dry run", async (box) => {
  write(join(box.home, ".pi", "agent", "extensions", "mine.js"), "// mine");
  const before = snapshot(box);
  assert.equal((await states(box)).pi, "not_connected");
  assert.match(await box.ok(["connect", "--dry-run", ...HOSTS]), /Pi: would create .*inbox\.js/);
  assert.deepEqual(snapshot(box), before);
  const { stdout, stderr } = await box.run(["connect", "Claude", "CODEX", "opencode", "pi"]);
  assert.equal(stdout.match(/created/g).length, 6);
  assert.match(stderr, /try this prompt.*--watch-only/s);
  assert.partialDeepStrictEqual(
    await states(box),
    Object.fromEntries(HOSTS.map((host) => [host, "connected"])),
  );
  assert.equal((await box.ok(["connect", ...HOSTS])).match(/already connected/g).length, 4);
  assert.match(await box.ok(["disconnect", "--dry-run", "pi"]), /would remove/);
  await box.ok(["disconnect", ...HOSTS]);
  assert.deepEqual(snapshot(box), before);
  assert.equal((await box.run(["disconnect", "vim"])).code, 2);
});

scenario(
  "an outdated adapter or config is reported, and connect mends it around the person's edits",
  async (box) => {
    write(configOf(box), `\ufeff${CONFIG.replaceAll("\n", "\r\n")}`);
    await box.ok(["connect", "codex", "pi"]);
    const later = '\r\n# About the profile\r\n[profiles.fast]\r\nmodel = "mini"\r\n';
    const added =
      'tool_timeout_sec = 99 # slow\r\n\r\n[mcp_servers.inbox.tools.read_thread]\r\napproval_mode = "approve"\r\n';
    write(configOf(box), read(configOf(box)) + added + later);
    const elsewhere = {
      env: { INBOX_DATA_DIR: join(box.root, 'other "data"').replaceAll('"', POSIX ? '"' : "") },
    };
    assert.partialDeepStrictEqual(await states(box, elsewhere), { codex: "outdated", pi: "outdated" });
    await box.ok(["connect", "codex", "pi"], elsewhere);
    assert.partialDeepStrictEqual(await states(box, elsewhere), { codex: "connected", pi: "connected" });
    assert.ok(read(configOf(box)).endsWith(added + later));
    await box.ok(["disconnect", "codex"]);
    assert.equal(read(configOf(box)), `\ufeff${CONFIG.replaceAll("\n", "\r\n")}${later}`);
  },
);

scenario("a file that cannot be parsed, or is somebody else's, is refused and left alone", async (box) => {
  const foreign = write(join(box.home, ".pi", "agent", "extensions", "inbox.js"), "// mine");
  write(join(box.home, ".claude", "skills", "inbox", "SKILL.md"), "# Mine");
  for (
    const [content, message] of [
      ['model = "x"\n\n[broken\n', /config\.toml, line [34]/],
      ['[mcp_servers.inbox]\ncommand = "mail"\n', /already has an MCP server named inbox/],
      ["mcp_servers = {}\n", /Cannot add a table.*inline table/],
      [new Uint8Array([0xff, 0xfe, 0x61, 0]), /not UTF-8/],
    ]
  ) {
    write(configOf(box), content);
    const before = snapshot(box);
    const { code, stderr } = await box.run(["connect", "codex", "pi", "claude-code"]);
    assert.equal(code, 1);
    assert.match(stderr, message);
    assert.ok(stderr.includes(`${foreign} is not Inbox's`) && stderr.includes("SKILL.md is not Inbox's"));
    await box.run(["disconnect", ...HOSTS]);
    assert.deepEqual(snapshot(box), before);
  }
});

scenario("a symlinked config stays a symlink", async (box) => {
  const real = write(join(box.root, "dotfiles", "codex.toml"), CONFIG, 0o644);
  Deno.mkdirSync(join(box.home, ".codex"));
  Deno.symlinkSync(real, configOf(box));
  await box.ok(["connect", "codex"]);
  assert.match(read(real), /mcp_servers\.inbox/);
  await box.ok(["disconnect", "codex"]);
  assert.deepEqual([Deno.readLinkSync(configOf(box)), read(real), Deno.statSync(real).mode & 0o777], [
    real,
    CONFIG,
    0o644,
  ]);
}, { ignore: !POSIX });

scenario("the snippet for any other client works", async (box) => {
  const { command, args, env } = JSON.parse(await box.ok(["connect", "zed"])).mcpServers.inbox;
  const shim = box.exec([command, ...args], { env });
  const { stdout } = await shim.finish('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
  assert.deepEqual(JSON.parse(stdout).result, {});
});

scenario("in a terminal, connect offers the hosts that it finds", async (box) => {
  write(configOf(box), CONFIG);
  assert.match(await box.ok(["connect"]), /codex +not connected/);
  assert.equal(read(configOf(box)), CONFIG);
  const tty = await terminal(box, [...box.command, "connect"]);
  await tty.shows("Connect these?");
  await tty.keys("Enter");
  await tty.shows("[exit 0]");
  assert.equal((await states(box)).codex, "connected");
}, { ignore: !POSIX });

scenario(
  "disconnect leaves the person's own file beside the mod, and a table that is commented out",
  async (box) => {
    await box.ok(["connect", "claude-code", "codex"]);
    const notes = write(join(box.home, ".claude", "skills", "inbox", "hooks", "notes.md"), "mine");
    const commented = read(configOf(box)).replace(/^(?=.)/gm, "# ");
    write(configOf(box), commented);
    assert.equal((await states(box)).codex, "not_connected");
    await box.ok(["connect", "codex"]);
    await box.ok(["disconnect", ...HOSTS]);
    assert.deepEqual([filesIn(box.home), read(configOf(box))], [[notes, configOf(box)], commented]);
  },
);

scenario("connect and status check each host's version", async (box) => {
  const install = (program, version) =>
    write(join(box.bin, program), `#!/bin/sh\necho "${version}"\n`, 0o755);
  install("claude", "2.1.287 (Claude Code)");
  install("pi", "1.9.0");
  const { code, stderr } = await box.run(["connect", "claude-code", "pi"]);
  assert.equal(code, 1);
  assert.match(stderr, /2\.1\.287 is too old: Inbox needs 2\.1\.350.*Pi 1\.9\.0 is older than the 1\.10\.0/s);
  assert.partialDeepStrictEqual(await states(box), { "claude-code": "too_old", pi: "connected" });
  install("claude", "2.1.1000 (Claude Code)");
  await box.ok(["connect", "claude-code"]);
  assert.equal((await states(box))["claude-code"], "connected");
}, { ignore: !POSIX });

scenario("connect adds to Codex's table the setting that shows its model the tools", async (box) => {
  await box.ok(["connect", "codex"]);
  write(configOf(box), read(configOf(box)).replace(/omit_tools_from.*\n/, ""));
  assert.equal((await states(box)).codex, "outdated");
  await box.ok(["connect", "codex"]);
  assert.deepEqual(parse(read(configOf(box))).mcp_servers.inbox.omit_tools_from, ["deferred"]);
});
