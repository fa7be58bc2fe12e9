import { ensureRunning, prepareStart, spawnServer, stopServer } from "../../client/lifecycle.ts";
import { checkLoopback } from "../../client/loopback.ts";
import { dataDir } from "../../system/folders.ts";
import { type Args, print } from "../command.ts";
import { chosenPort } from "../port.ts";

export async function run(args: Args): Promise<void> {
  const dir = dataDir();
  const port = chosenPort(args);
  await checkLoopback();
  {
    // Held throughout, so that a waiting agent does not start its own copy of the program first.
    using start = await prepareStart(dir);
    await stopServer(dir, start, { restart: true });
    await spawnServer(dir, port);
  }
  print((await ensureRunning(dir)).registry.url);
}
