import { codexHost } from "../hosts/codex_queue.ts";
import { Link } from "../hosts/link.ts";
import { Shim } from "../mcp/shim.ts";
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
