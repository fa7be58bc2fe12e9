import { asPerson } from "../../client/person.ts";
import { hasCode } from "../../core/errors.ts";
import type { Row } from "../../core/wire.ts";
import { dataDir } from "../../system/folders.ts";
import { answerPrompt } from "../interactive/answer_prompt.ts";
import { answerThread } from "../interactive/answer_thread.ts";
import { Cancelled } from "../interactive/ask_person.ts";
import { type Args, type Ending, EXIT, say, UsageError } from "../command.ts";
import { findThread, type FoundThread, readThread, sinceLastAsked } from "../find_thread.ts";
import { sayWhoIsAway, settledMachines } from "../print/machine_text.ts";
import { hasTerminal } from "../interactive/load_prompts.ts";
import { blockedSessionOf } from "../print/session_text.ts";
import { threadText } from "../print/thread_text.ts";

/** A key for each thing that a row waits for, so that a conversation comes again with each new prompt or turn. */
function waitsIn({ kind, thread_id, prompts, waiting_since }: Row): string[] {
  return prompts?.map(({ id }) => id) ??
    [kind === "conversation" ? `${thread_id} ${waiting_since}` : thread_id];
}

async function nextWaiting(dir: string, done: Set<string>): Promise<Row | undefined> {
  const { sections } = await asPerson(dir)("GET /threads", {
    query: { machines: true, order: "wait", limit: done.size + 200 },
  });
  return sections.flatMap(({ threads }) => threads).find((row) =>
    row.waiting_on_person && !row.away && waitsIn(row).some((key) => !done.has(key))
  );
}

/** Answers a conversation's open prompts that are not yet done, or else the thread. It resolves with false when the person wants to stop. */
async function answer(dir: string, found: FoundThread, done: Set<string>): Promise<boolean> {
  const session = await blockedSessionOf(dir, found.thread);
  if (!session) return await answerThread(dir, found);
  console.log(`\n${await threadText(dir, found, sinceLastAsked(found.thread))}`);
  for (const prompt of session.prompts.filter(({ id }) => !done.has(id))) {
    await answerPrompt(dir, session, prompt);
    done.add(prompt.id);
  }
  return true;
}

export async function run(args: Args): Promise<Ending> {
  if (!hasTerminal()) {
    throw new UsageError("This needs a terminal, so that no script or agent answers by accident.");
  }
  const dir = dataDir();
  const [named] = args.positionals;
  const done = new Set<string>();
  try {
    if (named) await answer(dir, await findThread(dir, named), done);
    else await settledMachines(dir);
    for (let next; !named && (next = await nextWaiting(dir, done));) {
      try {
        if (!await answer(dir, await readThread(dir, next.thread_id), done)) return EXIT.ok;
      } catch (error) {
        if (!hasCode(error, "machine_unreachable", "thread_not_found")) throw error;
      }
      for (const key of waitsIn(next)) done.add(key);
    }
  } catch (error) {
    if (!(error instanceof Cancelled)) throw error;
    say("Nothing more was sent. Your picks are kept.");
    return EXIT.interrupted;
  }
  if (!named && await sayWhoIsAway(dir)) {
    say(done.size ? "That was the last one." : "Nothing is waiting on you.");
  }
  return EXIT.ok;
}
