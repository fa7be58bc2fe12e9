// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** The pinned hosts, in a cache outside the checkout. No test uses a host that is on the machine. */
import { homedir } from "node:os";
import { join } from "node:path";

const CACHE = Deno.env.get("INBOX_TEST_HOSTS") ?? join(homedir(), ".cache", "inbox-test-hosts");
const PLATFORM = `linux-${Deno.build.arch === "aarch64" ? "arm64" : "x64"}`;

const PACKAGES = {
  pi: ["@earendil-works/pi-coding-agent@1.10.0", ".bin/pi"],
  opencode1: ["opencode-ai@1.19.5", `opencode-${PLATFORM}/bin/opencode`],
  opencode2: ["@opencode/cli@2.2.5", `@opencode/cli-${PLATFORM}/bin/opencode`],
  copilot: ["@github/copilot@1.0.102", `@github/copilot-${PLATFORM}/copilot`],
  gemini: ["@google/gemini-cli@0.72.0", ".bin/gemini"],
  qwen: ["@qwen-code/qwen-code@0.24.4", ".bin/qwen"],
  // No host, but the benchmark's baseline.
  reference: [
    "@modelcontextprotocol/server-memory@2026.8.31",
    "@modelcontextprotocol/server-memory/dist/index.js",
  ],
  claude: ["@anthropic-ai/claude-code@2.1.358", `@anthropic-ai/claude-code-${PLATFORM}/claude`],
  codex: [
    "@openai/codex@0.177.3",
    `@openai/codex-${PLATFORM}/vendor/${Deno.build.arch}-unknown-linux-musl/bin/codex`,
  ],
};

/** With INBOX_TEST_LATEST, each host is its newest version, in a folder of that name. */
const wanted = (name) => Deno.env.has("INBOX_TEST_LATEST") ? name.replace(/@[\d.]+$/, "@latest") : name;
const folderOf = (name) => join(CACHE, wanted(name).replace(/[/@]/g, "_"));

export const PROGRAMS = Object.fromEntries(
  Object.entries(PACKAGES).map(([host, [name, path]]) => [host, join(folderOf(name), "node_modules", path)]),
);

/** Copilot unpacks 235 MB at its first start. With these variables it does so once, and not in every sandbox. */
export const COPILOT_UNPACKED = { COPILOT_PKG_CACHE_HOME: join(folderOf(PACKAGES.copilot[0]), "unpacked") };

const has = (path) => Deno.stat(path).then(() => true, () => false);

async function run(program, ...args) {
  const { success } = await new Deno.Command(program, { args }).spawn().status;
  if (!success) throw new Error(`${program} ${args.join(" ")} failed`);
}

/** Pi needs Node 22.19 or later. */
const ownNode = join(CACHE, "node", "bin", "node");
const nodeIsRecent = () =>
  new Deno.Command("node", { args: ["-p", "process.versions.node"] }).output().then(({ stdout }) =>
    new TextDecoder().decode(stdout).localeCompare("22.19", "en", { numeric: true }) >= 0
  );
export const NODE = await nodeIsRecent() ? "node" : ownNode;

export async function installHosts(hosts) {
  for (const host of hosts) {
    const [name] = PACKAGES[host];
    if (await has(PROGRAMS[host])) continue;
    await run(
      "npm",
      "install",
      "--prefix",
      folderOf(name),
      "--ignore-scripts",
      "--loglevel=error",
      wanted(name),
    );
  }
  if (hosts.includes("copilot") && !await has(COPILOT_UNPACKED.COPILOT_PKG_CACHE_HOME)) {
    const env = { ...COPILOT_UNPACKED, HOME: folderOf(PACKAGES.copilot[0]), COPILOT_OFFLINE: "true" };
    await new Deno.Command(PROGRAMS.copilot, { args: ["--version"], env }).output();
  }
  if (NODE === ownNode && !await has(ownNode)) {
    await run("micromamba", "create", "-qy", "-p", join(CACHE, "node"), "-c", "conda-forge", "nodejs=22")
      .catch((cause) => {
        throw new Error("Pi needs Node 22.19 or later. Install that, or micromamba to fetch it.", { cause });
      });
  }
}
