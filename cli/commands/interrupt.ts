import { asPerson } from "../../client/person.ts";
import { sessionLabel } from "../../core/sessions/text.ts";
import { dataDir } from "../../system/folders.ts";
import { type Args, say } from "../command.ts";
import { findSession } from "../find_session.ts";

export async function run(args: Args): Promise<void> {
  const session = await findSession(dataDir(), args.positionals[0]!);
  await asPerson(dataDir())("POST /sessions/:id/interrupt", {
    id: session.id,
    body: { known_since: session.since },
  });
  say(`Stopped ${sessionLabel(session)}`);
}
