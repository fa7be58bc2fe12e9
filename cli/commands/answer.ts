import { asPerson } from "../../client/person.ts";
import { hasCode } from "../../core/errors.ts";
import { type SessionWait, waitsOf } from "../../core/sessions/waits.ts";
import { dataDir } from "../../system/folders.ts";
import { answerWait } from "../interactive/answer_session.ts";
import { answerThread } from "../interactive/answer_thread.ts";
import { Cancelled } from "../interactive/ask_person.ts";
import { type Args, type Ending, EXIT, say, UsageError } from "../command.ts";
import { findThread, readThread } from "../find_thread.ts";
import { sayWhoIsAway, settledMachines } from "../print/machine_text.ts";
import { hasTerminal } from "../interactive/load_prompts.ts";
import { readSessions } from "../print/session_text.ts";

/** A thread's id, or what a session waits on. In each section the sessions come first. */
async function nextWaiting(dir: string, done: Set<string>): Promise<string | SessionWait | undefined> {
  const { sections } = await asPerson(dir)("GET /threads", {
    query: { machines: true, order: "wait", limit: done.size + 200 },
  });
  const waits = waitsOf((await readSessions(dir)).filter(({ away }) => !away));
  return sections.flatMap(({ id, threads }) => [
    ...waits.filter(({ section, key }) => section === id && !done.has(key)),
    ...threads.filter((row) => row.waiting_on_person && !row.away)
      .map((row) => row.thread_id).filter((id) => !done.has(id)),
  ])[0];
}

export async function run(args: Args): Promise<Ending> {
  if (!hasTerminal()) {
    throw new UsageError("This needs a terminal, so that no script or agent answers by accident.");
  }
  const dir = dataDir();
  const [named] = args.positionals;
  const done = new Set<string>();
  try {
    if (named) await answerThread(dir, await findThread(dir, named));
    else await settledMachines(dir);
    for (let next; !named && (next = await nextWaiting(dir, done));) {
      if (typeof next !== "string") {
        await answerWait(dir, next);
        done.add(next.key);
        continue;
      }
      try {
        if (!await answerThread(dir, await readThread(dir, next))) return EXIT.ok;
      } catch (error) {
        if (!hasCode(error, "machine_unreachable")) throw error;
      }
      done.add(next);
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
