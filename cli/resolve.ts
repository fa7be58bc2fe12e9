import { callAsPerson } from "../client/person.ts";
import { isAnswerable } from "../core/states.ts";
import { oneLine } from "../core/text.ts";
import { dataDir } from "../system/folders.ts";
import { type Args, type Ending, EXIT, say } from "./command.ts";
import { readThread } from "./thread_text.ts";

export async function run(args: Args): Promise<Ending> {
  const [dir, resolved] = [dataDir(), !args.flag("reopen")];
  const { thread: { thread_id, subject, messages } } = await readThread(dir, args.positionals[0] ?? "");
  await callAsPerson(dir, `messages/${thread_id}/resolve`, { resolved });
  say(`${resolved ? "Resolved" : "Reopened"}: ${oneLine(subject, 100)}`);
  if (
    resolved && messages.some(({ questions }) => questions.some((each) => each.stopped && isAnswerable(each)))
  ) {
    say("An agent is stopped on it, and gets no reply. To answer after all, use --reopen.");
  }
  return EXIT.ok;
}
