/** The shim, as any MCP client starts it. */
import { Shim } from "../../agent/shim.ts";
import { HOSTS } from "../../hosts/hosts.ts";
import { dataDir } from "../../system/folders.ts";

export async function run(): Promise<void> {
  await new Shim(dataDir(), HOSTS).run();
}
