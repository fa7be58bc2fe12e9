/** A real disk of a few megabytes, or a read-only one, under the sandbox's data folder, in a mount namespace of its own. */
import { machineHas } from "./needs.ts";
import { LINUX } from "./sandbox.ts";
import { until } from "./waiting.ts";
import { join } from "node:path";

const UNSHARE = ["unshare", "--map-root-user", "--mount"];

/** Some systems keep namespaces from ordinary users. */
export const CAN_MOUNT = LINUX &&
  machineHas(
    "mount namespaces",
    new Deno.Command(UNSHARE[0], { args: [...UNSHARE.slice(1), "mount", "-t", "tmpfs", "none", "/mnt"] })
      .outputSync().success,
  );

export async function smallDisk(box, megabytes = 12) {
  const { dir, command } = box;
  Deno.mkdirSync(dir);
  const script = `mount -t tmpfs -o size=${megabytes}m,mode=700 none "$0" && echo mounted && read _`;
  const holder = box.exec([...UNSHARE, "sh", "-c", script, dir]);
  await until(() => holder.stdout);
  box.command = [
    "nsenter",
    `--target=${holder.pid}`,
    "--user",
    "--mount",
    "--preserve-credentials",
    `--wdns=${box.project}`,
    ...command,
  ];
  box.dir = join(`/proc/${holder.pid}/root`, dir);
  // The sandbox cannot prove a server whose folder has another name here, so it neither waits for it nor ends it.
  box.defer(() => box.run(["stop"]));
  const filler = join(box.dir, "filler");
  return {
    fill: () => box.exec(["sh", "-c", 'cat /dev/zero >> "$0"', filler]).finish(),
    free: () => Deno.removeSync(filler),
  };
}

/** The command for Inbox as an agent's sandbox runs it: it can read the whole home folder, and write none of it. */
export function readOnlyCommand({ home, command }) {
  return [...UNSHARE, "sh", "-c", 'mount --bind -o ro "$0" "$0" && exec "$@"', home, ...command];
}
