import { dataDir } from "../system/folders.ts";
import { type Args, type Ending, EXIT, printJson } from "./command.ts";
import { headText, messageText, readThread } from "./thread_text.ts";

export async function run(args: Args): Promise<Ending> {
  const dir = dataDir();
  const found = await readThread(dir, args.positionals[0] ?? "");
  const { thread } = found;
  if (args.flag("json")) printJson(found);
  else {console.log([
      headText(thread),
      ...thread.messages.map((each) => messageText(dir, thread, each)),
    ].join("\n\n"));}
  return EXIT.ok;
}
