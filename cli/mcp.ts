import { codexHost } from "../hosts/codex/queue.ts";
import { Link } from "../agent/delivery/couriers.ts";
import { Shim } from "../agent/shim.ts";
import { dataDir } from "../store/data_dir.ts";
import { type Ending, EXIT } from "./command.ts";

export async function run(): Promise<Ending> {
  const shim: Shim = new Shim(dataDir(), (name) => {
    const host = name === "codex" && codexHost();
    return host ? new Link(shim.agent.bridge, name, host) : undefined;
  });
  await shim.run();
  return EXIT.ok;
}
