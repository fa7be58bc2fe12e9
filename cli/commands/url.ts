import { ensureRunning } from "../../client/lifecycle.ts";
import { asPerson } from "../../client/person.ts";
import { dataDir } from "../../system/folders.ts";
import type { Args } from "../command.ts";
import { printLink } from "../sign_in.ts";

export async function run(args: Args): Promise<void> {
  const dir = dataDir();
  const { registry } = await ensureRunning(dir);
  if (args.flag("reset")) await asPerson(dir)("POST /keys/revoke");
  printLink(dir, registry);
}
