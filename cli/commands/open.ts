import { ensureRunning, spawnServer } from "../../client/lifecycle.ts";
import { HOST_ABILITIES } from "../../hosts/hosts.ts";
import { LAUNCHERS } from "../../hosts/launchers.ts";
import { dataDir } from "../../system/folders.ts";
import { type Args, type Ending, EXIT, print, say } from "../command.ts";
import { chosenPort } from "../port.ts";

export async function run(args: Args): Promise<Ending> {
  const dir = dataDir();
  const port = chosenPort(args);
  const background = args.flag("background");
  const { registry } = await ensureRunning(dir, {
    launch: async () =>
      background
        ? spawnServer(dir, port)
        : (await import("../../server/supervisor.ts")).supervise(dir, HOST_ABILITIES, LAUNCHERS, port),
  });
  if (port && port !== registry.port) {
    throw new Error(
      `The Inbox is already running on port ${registry.port}. To move it, run "inbox restart --port ${port}".`,
    );
  }
  if (background) {
    print(registry.url);
    if (Deno.stderr.isTerminal()) say('To sign in, run "inbox", or open the link that "inbox url" prints.');
    return EXIT.ok;
  }
  // Making a key loads node:crypto, which a start in the background need not wait for.
  const { openOrSayWhy, printLink } = await import("../sign_in.ts");
  const here = registry.pid === Deno.pid;
  printLink(
    dir,
    registry,
    here ? "The Inbox is running; Ctrl+C stops it. Your link:" : "The Inbox is already running. Your link:",
  );
  if (!args.flag("no-open")) await openOrSayWhy(dir, registry);
  return here ? "stay" : EXIT.ok;
}
