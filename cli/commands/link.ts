/** The shim, as an adapter starts it: it also puts wakes to that adapter. */
import { adapterHost } from "../../agent/delivery/adapter_host.ts";
import { Shim } from "../../agent/shim.ts";
import { HOSTS } from "../../hosts/hosts.ts";
import { dataDir } from "../../system/folders.ts";
import { type Ending, EXIT } from "../command.ts";

export async function run(): Promise<Ending> {
  await new Shim(dataDir(), HOSTS, adapterHost).run();
  return EXIT.ok;
}
