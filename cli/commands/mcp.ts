/** The shim, as any MCP client starts it. */
import { Shim } from "../../agent/shim.ts";
import { HOSTS } from "../../hosts/hosts.ts";
import { dataDir } from "../../system/folders.ts";
import { type Ending, EXIT } from "../command.ts";

export async function run(): Promise<Ending> {
  await new Shim(dataDir(), HOSTS).run();
  return EXIT.ok;
}
