import { withOwnIds } from "../../core/machines/ids.ts";
import { dataDir } from "../../system/folders.ts";
import { type Args, printJson } from "../command.ts";
import { findThread } from "../find_thread.ts";
import { threadText } from "../print/thread_text.ts";

export async function run(args: Args): Promise<void> {
  const dir = dataDir();
  const found = await findThread(dir, args.positionals[0] ?? "");
  if (args.flag("json")) printJson(withOwnIds(found));
  else console.log(await threadText(dir, found));
}
