import { asPerson } from "../../client/person.ts";
import { dataDir } from "../../system/folders.ts";
import { type Args, say, UsageError } from "../command.ts";

export async function run(args: Args): Promise<void> {
  const [id] = args.positionals;
  if (Boolean(id) === args.flag("all")) {
    throw new UsageError("Give the ID of one device or browser, or --all for every device.");
  }
  const call = asPerson(dataDir());
  await (id ? call("POST /devices/:id/revoke", { id: id.toLowerCase() }) : call("POST /devices/revoke"));
  say(
    id
      ? `Revoked ${id}.`
      : 'No device is paired any more. Browsers stay signed in, until "inbox url --reset".',
  );
}
