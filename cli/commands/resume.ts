import { asPerson } from "../../client/person.ts";
import { oneLine } from "../../core/text.ts";
import { dataDir } from "../../system/folders.ts";
import { type Args, say } from "../command.ts";
import { findThread } from "../find_thread.ts";
import { showScreenOf } from "../print/start_failure.ts";

export async function run(args: Args): Promise<void> {
  const dir = dataDir();
  const { thread } = await findThread(dir, args.positionals[0] ?? "");
  await asPerson(dir)("POST /threads/:id/resume", { id: thread.thread_id }).catch(showScreenOf);
  say(`Running: ${oneLine(thread.subject, 100)}`);
}
