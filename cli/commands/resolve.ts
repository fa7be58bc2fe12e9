import { asPerson } from "../../client/person.ts";
import { quotedPrompt } from "../../core/answer.ts";
import { hasCode } from "../../core/errors.ts";
import { isAnswerable } from "../../core/states.ts";
import { oneLine } from "../../core/text.ts";
import { dataDir } from "../../system/folders.ts";
import { type Args, say } from "../command.ts";
import { findThread, type FoundThread, lastSeqOf, readThread } from "../find_thread.ts";
import { threadText } from "../print/thread_text.ts";

async function showWhatIsNew(dir: string, { thread }: FoundThread): Promise<void> {
  const found = await readThread(dir, thread.thread_id);
  console.log(
    await threadText(dir, found, found.thread.messages.filter(({ seq }) => seq > lastSeqOf(thread))),
  );
}

export async function run(args: Args): Promise<void> {
  const [dir, resolved] = [dataDir(), !args.flag("reopen")];
  const found = await findThread(dir, args.positionals[0] ?? "");
  const { thread } = found;
  // Reopening closes nothing, so it does not matter what has come since.
  const body = { resolved, known_seq: resolved ? lastSeqOf(thread) : undefined };
  try {
    await asPerson(dir)("POST /messages/:id/resolve", { id: thread.thread_id, body });
  } catch (error) {
    if (hasCode(error, "thread_changed")) await showWhatIsNew(dir, found);
    throw error;
  }
  say(`${resolved ? "Resolved" : "Reopened"}: ${oneLine(thread.subject, 100)}`);
  // This command cannot know when the person last looked, so it names every question that it closed.
  const closed = resolved ? thread.messages.flatMap(({ questions }) => questions).filter(isAnswerable) : [];
  for (const question of closed) say(`Closed without an answer: ${quotedPrompt(question)}`);
  if (closed.some(({ stopped }) => stopped)) {
    say("An agent is stopped on it, and gets no reply. To answer after all, use --reopen.");
  }
}
