/** The shim, as an adapter starts it: it also puts wakes to that adapter. */
import { adapterHost } from "../../agent/delivery/adapter_host.ts";
import { Shim } from "../../agent/shim.ts";
import { HOSTS } from "../../hosts/hosts.ts";
import { dataDir } from "../../system/folders.ts";

export async function run(): Promise<void> {
  await new Shim(dataDir(), HOSTS, adapterHost).run();
}
