/** Runs tests with no network but loopback, and no daemon left behind. */
import { need } from "../../scripts/test_tools.ts";

/** Runs the files that the command line names, or else the folder's, and exits as they do. */
export async function testIsolated(folder) {
  await need({ ip: "iproute2", unshare: "util-linux", ps: "procps" });
  const { code } = await new Deno.Command("unshare", {
    args: [
      ...(Deno.uid() === 0 ? [] : ["--map-root-user"]),
      ...["--net", "--pid", "--fork", "--mount-proc", "--kill-child"],
      // The shell stays as process 1, which reaps orphans.
      ...["sh", "-c", 'ip link set lo up && "$@"; exit $?', "sh"],
      ...[Deno.execPath(), "test", "-A", "--no-check", "--cached-only", "--parallel"],
      ...(Deno.args.length ? Deno.args : [folder]),
    ],
  }).spawn().status;
  Deno.exit(code);
}
