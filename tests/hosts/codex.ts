/** What the tests of Codex with its daemon share. */
import { join } from "node:path";
import { Daemon } from "../../hosts/codex/daemon.ts";
import { read, write } from "../support/files.ts";
import { ROOT } from "../support/sandbox.ts";
import { size } from "../support/stress.ts";
import { until } from "../support/waiting.ts";
import { PROGRAMS } from "./install.ts";
import { callWords } from "./model.ts";
import { idle } from "./person.ts";

export const COMMAND = callWords("exec_command", {
  cmd: "echo ran >> runs",
  sandbox_permissions: "require_escalated",
  justification: "To count",
});

/** A server whose tools, unlike those of Inbox's own entry, are not approved beforehand. */
export function addOtherServer(box) {
  const script = join(import.meta.dirname, "other_server.ts");
  const args = ["run", "-A", "--cached-only", "--config", join(ROOT, "deno.json"), script];
  const table = [
    "[mcp_servers.other]",
    `command = "${Deno.execPath()}"`,
    `args = ${JSON.stringify(args)}`,
    'env_vars = ["DENO_DIR", "NPM_CONFIG_REGISTRY"]',
    // Codex would otherwise begin a turn without its tools, if it is slow to start.
    "required = true",
  ];
  configure(box, (text) => `${text}${table.join("\n")}\n`);
}

export async function opened({ box, open }) {
  await box.start();
  const host = await open();
  await idle(box);
  return host;
}

/** The words that have the model call one of Codex's tools from a script. */
export const toolWords = (tool, input) =>
  callWords("exec", `text(await tools.${tool}(${JSON.stringify(input)}))`);

/** Changes Codex's config.toml. */
export function configure(box, change) {
  const config = join(box.home, ".codex", "config.toml");
  write(config, change(read(config)));
}

/** The daemon unloads an idle thread this long after its last subscriber has left. Its own default is a minute. */
const UNLOAD_SECONDS = size(3, 60);

export function unloadSoon(box) {
  configure(box, (text) => `thread_unload_delay_secs = ${UNLOAD_SECONDS}\n${text}`);
}

export function untilUnloaded(client, threadId) {
  const isLoaded = async () => (await client.request("thread/loaded/list", {})).data.includes(threadId);
  return until(async () => !await isLoaded(), "a thread to be unloaded", 120_000);
}

export function daemonPid(box) {
  const folder = join(box.home, ".codex", "app-server-daemon");
  const { name } = Deno.readDirSync(folder).find(({ name }) => /^(app-server|daemon)\.pid$/.test(name));
  return JSON.parse(read(join(folder, name))).pid;
}

/** Another client of the daemon, as an editor is. */
export async function otherClient(box) {
  const client = await Daemon.connect(["env", "-i", `HOME=${box.home}`, PROGRAMS.codex], () => {});
  box.defer(() => client[Symbol.dispose]());
  await client.initialize();
  return client;
}
