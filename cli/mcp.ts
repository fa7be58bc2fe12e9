import { Shim } from "../mcp/shim.ts";
import { dataDir } from "../store/data_dir.ts";
import { type Ending, EXIT } from "./command.ts";

export async function run(): Promise<Ending> {
  await new Shim(dataDir()).run();
  return EXIT.ok;
}
