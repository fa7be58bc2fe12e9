/** Installs the hosts, then runs their tests with no network but loopback, and no daemon left behind. */
import { onPath } from "../../client/on_path.ts";
import { installHosts } from "./install.ts";

if (Deno.build.os !== "linux") throw new Error("The host tests need Linux, for its namespaces.");
const tools = { ip: "iproute2", tmux: "tmux", unshare: "util-linux", ps: "procps" };
const missing = Object.entries(tools).filter(([tool]) => !onPath(tool)).map(([, name]) => name).join(" ");
if (missing) {
  const command = `apt-get update -qq && apt-get install -y -qq ${missing}`;
  const installed = Deno.uid() === 0 &&
    (await new Deno.Command("sh", { args: ["-c", command] }).spawn().status).success;
  if (!installed) throw new Error(`The host tests need: ${missing}`);
}
await installHosts(["pi", "opencode1", "opencode2", "claude", "codex"]);

const { code } = await new Deno.Command("unshare", {
  args: [
    ...(Deno.uid() === 0 ? [] : ["--map-root-user"]),
    ...["--net", "--pid", "--fork", "--mount-proc", "--kill-child"],
    // The shell stays as process 1, which reaps orphans.
    ...["sh", "-c", 'ip link set lo up && "$@"; exit $?', "sh"],
    ...[Deno.execPath(), "test", "-A", "--no-check", "--cached-only", "--parallel"],
    ...(Deno.args.length ? Deno.args : [import.meta.dirname]),
  ],
}).spawn().status;
Deno.exit(code);
