/** The child process of a host's adapter: the shim, and the link beside it. */
import { adapterHost, Link } from "../agent/delivery/couriers.ts";
import { Shim } from "../agent/shim.ts";
import { dataDir } from "../store/data_dir.ts";
import { type Ending, EXIT } from "./command.ts";

export async function run(): Promise<Ending> {
  const shim: Shim = new Shim(
    dataDir(),
    (host) => new Link(shim.agent.bridge, host ?? "agent", adapterHost(shim.peer)),
  );
  await shim.run();
  return EXIT.ok;
}
