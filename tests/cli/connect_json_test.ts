/** The hosts whose settings are JSON, and the editor that serves them all. */
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { jsonEntrySetup } from "../../hosts/json_entry.ts";
import { filesIn, read, write } from "../support/files.ts";
import { LINUX, scenario } from "../support/sandbox.ts";

const FILES = {
  copilot: ".copilot/mcp-config.json",
  gemini: ".gemini/settings.json",
  qwen: ".qwen/settings.json",
  cursor: ".cursor/mcp.json",
  ...LINUX && { vscode: ".config/Code/User/mcp.json" },
};
const HOSTS = Object.keys(FILES);
const MINE = `// Mine
{ // also mine
\t"mcpServers": { "docs": { "command": "npx", "args": ["a,b", "http://x"] }, },
\t/* no */ "tools": {"visible": [ "glob" ]},
\t"servers": {}
}
`;

const hostsOf = async (box) =>
  Object.fromEntries(
    JSON.parse((await box.run(["status", "--json"])).stdout).hosts.map((each) => [each.host, each]),
  );

scenario("each gets its entry, and connect then disconnect leaves its file as it was", async (box) => {
  for (const text of [undefined, MINE, `\ufeff${MINE.replaceAll("\n", "\r\n")}`]) {
    for (const file of text ? Object.values(FILES) : []) write(join(box.home, file), text);
    await box.ok(["connect", ...HOSTS]);
    for (const [host, file] of Object.entries(FILES)) {
      const settings = parse(read(join(box.home, file)).replace("\ufeff", ""));
      assert.equal(settings[host === "vscode" ? "servers" : "mcpServers"].inbox.args.at(-1), "mcp");
      if (host === "qwen") assert.ok(settings.tools.visible.includes("mcp__inbox__send_message"));
    }
    const states = await hostsOf(box);
    assert.deepEqual(HOSTS.map((host) => states[host].state), HOSTS.map(() => "connected"));
    assert.match(states.cursor.message, /has not been run/);
    await box.ok(["disconnect", ...HOSTS]);
    assert.deepEqual(
      filesIn(box.home).map((path) => Deno.readFileSync(path).toHex()),
      text ? HOSTS.map(() => Buffer.from(text).toString("hex")) : [],
    );
  }
});

scenario("any JSON, however it is laid out, comes back byte for byte", async (box) => {
  const path = join(box.home, "settings.json");
  const setup = jsonEntrySetup({
    path: () => path,
    servers: "servers",
    list: { at: ["tools", "visible"], items: ["a", "b"] },
  });
  const gap = fc.array(fc.constantFrom(" ", "\n", "\r\n", "\t", "// a, }\n", "/* , */"), { maxLength: 2 })
    .map((all) => all.join(""));
  const around = (text) => fc.tuple(gap, text, gap).map((parts) => parts.join(""));
  const joined = (open, items, close) =>
    fc.tuple(items, gap, fc.boolean()).map(([all, last, trailing]) =>
      `${open}${all.join(",")}${trailing && all.length ? "," : ""}${last}${close}`
    );
  const object = (fields) =>
    joined(
      "{",
      fc.shuffledSubarray(Object.entries(fields)).chain((chosen) =>
        fc.tuple(...chosen.map(([key, value]) => around(value.map((text) => `"${key}":${text}`))))
      ),
      "}",
    );
  const other = fc.constantFrom("1", '"http://x"', "{}", "[]");
  const list = joined("[", fc.array(around(fc.constantFrom('"own"', '"a"')), { maxLength: 2 }), "]");
  const file = fc.oneof(
    gap,
    around(
      object({ x: other, servers: object({ docs: other }), tools: object({ y: other, visible: list }) }),
    ),
  );
  await fc.assert(
    fc.asyncProperty(file, async (text) => {
      write(path, text);
      write(path, (await setup.connected()).get(path));
      assert.ok(setup.launch());
      assert.ok(["a", "b"].every((item) => parse(read(path)).tools.visible.includes(item)));
      assert.equal((await setup.connected()).get(path), read(path));
      assert.equal(setup.disconnected().get(path), text);
    }),
    { seed: 17, numRuns: 400 },
  );
});

scenario(
  "an entry that its host has rewritten is still Inbox's, and the person's additions stay",
  async (box) => {
    const path = join(box.home, FILES.qwen);
    await box.ok(["connect", "qwen"]);
    const { mcpServers: { inbox }, tools } = JSON.parse(read(path));
    const edited = { ...inbox, timeout: 5, env: { ...inbox.env, INBOX_DATA_DIR: "/old", MINE: "1" } };
    write(path, JSON.stringify({ theme: "dark", tools, mcpServers: { docs: {}, inbox: edited } }));
    assert.equal((await hostsOf(box)).qwen.state, "outdated");
    await box.ok(["connect", "qwen"]);
    assert.partialDeepStrictEqual(JSON.parse(read(path)).mcpServers.inbox, {
      timeout: 5,
      env: { INBOX_DATA_DIR: box.dir, MINE: "1" },
    });
    await box.ok(["disconnect", "qwen"]);
    assert.deepEqual(JSON.parse(read(path)), { theme: "dark", mcpServers: { docs: {} } });
  },
);

scenario("a file that cannot be read, or has another inbox, is refused and left alone", async (box) => {
  for (
    const [content, message] of [
      ['{\n"a": 1\n"b": 2}', /mcp\.json, line 3/],
      [
        '{"mcpServers": {"inbox": {"command": "mail", "args": ["mcp"]}}}',
        /already has an MCP server named inbox/,
      ],
      [
        '{"mcpServers": {"inbox": {"command": "npx", "args": ["inbox-zero", "mcp"]}}}',
        /already has an MCP server/,
      ],
      ['{"mcpServers": []}', /mcpServers is not an object/],
      ["[]", /the content is not an object/],
      [Uint8Array.of(0xff, 0xfe, 0x7b, 0), /not UTF-8/],
    ]
  ) {
    const path = write(join(box.home, FILES.cursor), content);
    assert.match((await box.run(["connect", "cursor"])).stderr, message);
    await box.run(["disconnect", "cursor"]);
    assert.deepEqual(Buffer.from(Deno.readFileSync(path)), Buffer.from(content));
  }
});

scenario(
  "Copilot gets its extension only once the person has turned that on, and never both",
  async (box) => {
    assert.match(
      (await box.run(["connect", "copilot", "--watch-only"])).stderr,
      /does not wake it.*"experimental": true/,
    );
    assert.deepEqual(filesIn(box.home), [join(box.home, FILES.copilot)]);
    const own = write(join(box.home, ".copilot", "settings.json"), '// Mine\n{ "experimental": true }');
    assert.equal((await hostsOf(box)).copilot.state, "outdated");
    assert.match((await box.run(["connect", "copilot"])).stderr, /only shows/);
    assert.deepEqual(filesIn(box.home), [
      join(box.home, ".copilot", "extensions", "inbox", "extension.mjs"),
      own,
    ]);
  },
);

scenario(
  "disconnect keeps the person's comment, and passes over a garbled file that was never connected",
  async (box) => {
    const path = join(box.home, FILES.cursor);
    await box.ok(["connect", "cursor"]);
    write(path, read(path).replace('"inbox"', '// "other": {}\n    "inbox"'));
    write(join(box.home, FILES.gemini), "{ oops");
    await box.ok(["uninstall"]);
    assert.deepEqual([parse(read(path)), /"other"/.test(read(path))], [{ mcpServers: {} }, true]);
  },
);

scenario("Gemini's own lists of servers are named when they shut Inbox out", async (box) => {
  for (const mcp of [{ excluded: ["inbox"] }, { allowed: ["docs"] }]) {
    write(join(box.home, FILES.gemini), JSON.stringify({ mcp }));
    assert.equal((await box.run(["connect", "gemini"])).code, 1);
    assert.match((await hostsOf(box)).gemini.message, /has no tools: mcp\.\w+ in/);
  }
});
