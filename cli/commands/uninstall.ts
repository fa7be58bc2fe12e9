import { busyError, inspect, takeStartLock } from "../../client/find.ts";
import { stopServer } from "../../client/lifecycle.ts";
import { HOSTS } from "../../hosts/hosts.ts";
import { pathIn } from "../../store/data_dir.ts";
import { dataDir } from "../../system/folders.ts";
import { Lock } from "../../system/lock.ts";
import { ownedPaths, purge, removeEmptyFolders } from "../../store/purge.ts";
import { type Args, type Ending, EXIT, print, say, UsageError } from "../command.ts";
import { changeHosts } from "../host_changes.ts";
import { hasTerminal, loadPrompts } from "../interactive/load_prompts.ts";

async function agreesToPurge(dir: string): Promise<boolean> {
  if (!hasTerminal()) throw new UsageError("--purge asks first, and this is no terminal. Add --yes.");
  const { confirm } = await loadPrompts();
  return await confirm({ message: `Erase every thread and attachment in ${dir}?`, initialValue: false }) ===
    true;
}

async function describe(dir: string, purging: boolean): Promise<void> {
  const { state, registry } = await inspect(dir);
  if (state !== "stopped") print(`Would stop the Inbox at ${registry?.url} (pid ${registry?.pid})`);
  if (purging) { for (const path of ownedPaths(dir)) print(`Would remove ${path}`); }
}

async function stop(dir: string, purging: boolean): Promise<void> {
  using start = await takeStartLock(dir);
  if (await stopServer(dir, start)) print("Stopped the Inbox");
  if (!purging) return;
  using server = Lock.try(pathIn(dir, "serverLock"));
  if (!server) throw busyError(dir);
  purge(dir);
  print(`Removed the Inbox's data from ${dir}`);
}

export async function run(args: Args): Promise<Ending> {
  const dir = dataDir();
  const [purging, dryRun] = [args.flag("purge"), args.flag("dry-run")];
  if (purging && !dryRun && !args.flag("yes") && !await agreesToPurge(dir)) {
    throw new Error("Nothing was changed.");
  }
  // First, so that no new agent session starts the Inbox again.
  const worked = await changeHosts(HOSTS, "disconnected", { dryRun, quietIfSame: true });
  if (ownedPaths(dir).length) {
    await (dryRun ? describe : stop)(dir, purging);
    if (purging && !dryRun) removeEmptyFolders(dir);
    if (!purging) say(`Your threads stay in ${dir}. "inbox uninstall --purge" erases them.`);
  }
  if (!dryRun) say("Close any agent that is still open, then remove the program the way you installed it.");
  return worked ? EXIT.ok : EXIT.failure;
}
