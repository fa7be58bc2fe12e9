/** Installs the hosts, then runs their tests with no network but loopback, and no daemon left behind. */
import { need } from "../../scripts/test_tools.ts";
import { installHosts } from "./install.ts";

if (Deno.build.os !== "linux") throw new Error("The host tests need Linux, for its namespaces.");
await need({ ip: "iproute2", unshare: "util-linux", ps: "procps" });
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
