import { withOwnIds } from "../../core/machines/ids.ts";
import { dataDir } from "../../system/folders.ts";
import { type Args, printJson } from "../command.ts";
import { findThread } from "../find_thread.ts";
import { paint } from "../print/screen.ts";
import { blockedSessionOf } from "../print/session_text.ts";
import { threadText } from "../print/thread_text.ts";

export async function run(args: Args): Promise<void> {
  const dir = dataDir();
  const found = await findThread(dir, args.positionals[0] ?? "");
  if (args.flag("json")) return printJson(withOwnIds(found));
  console.log(await threadText(dir, found));
  const { prompts = [] } = await blockedSessionOf(dir, found.thread) ?? {};
  for (const { title } of prompts) console.log(`\n${paint("red", `Stopped at a prompt: ${title}`)}`);
}
