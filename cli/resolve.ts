import { callAsPerson } from "../client/person.ts";
import { routeOn } from "../core/machines/names.ts";
import { isAnswerable } from "../core/states.ts";
import { oneLine } from "../core/text.ts";
import { dataDir } from "../system/folders.ts";
import { type Args, type Ending, EXIT, say } from "./command.ts";
import { findThread } from "./find_thread.ts";

export async function run(args: Args): Promise<Ending> {
  const [dir, resolved] = [dataDir(), !args.flag("reopen")];
  const { machine, thread: { thread_id, subject, messages } } = await findThread(
    dir,
    args.positionals[0] ?? "",
  );
  await callAsPerson(dir, routeOn(machine, `messages/${thread_id}/resolve`), { resolved });
  say(`${resolved ? "Resolved" : "Reopened"}: ${oneLine(subject, 100)}`);
  if (
    resolved && messages.some(({ questions }) => questions.some((each) => each.stopped && isAnswerable(each)))
  ) {
    say("An agent is stopped on it, and gets no reply. To answer after all, use --reopen.");
  }
  return EXIT.ok;
}
