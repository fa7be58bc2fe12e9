import { prepareStart, stopServer } from "../../client/lifecycle.ts";
import { dataDir } from "../../system/folders.ts";
import { listDir } from "../../system/files.ts";
import { say } from "../command.ts";

export async function run(): Promise<void> {
  const dir = dataDir();
  using start = listDir(dir).length ? await prepareStart(dir) : null;
  say(start && await stopServer(dir, start) ? "Stopped the Inbox." : "The Inbox was not running.");
}
