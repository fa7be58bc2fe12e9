/** The detached server. Its starter holds the start lock, and reads one line of its stdout. */
import { READY, TAKEN } from "../../client/lifecycle.ts";
import { messageOf } from "../../core/errors.ts";
import { HOST_ABILITIES } from "../../hosts/hosts.ts";
import { LAUNCHERS } from "../../hosts/launchers.ts";
import { supervise } from "../../server/supervisor.ts";
import { dataDir } from "../../system/folders.ts";
import { type Args, type Ending, EXIT, print } from "../command.ts";
import { chosenPort } from "../port.ts";

export async function run(args: Args): Promise<Ending> {
  try {
    if (!await supervise(dataDir(), HOST_ABILITIES, LAUNCHERS, chosenPort(args))) throw new Error(TAKEN);
  } catch (error) {
    print(messageOf(error));
    return EXIT.failure;
  }
  print(READY);
  return "stay";
}
