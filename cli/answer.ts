import { callAsPerson } from "../client/person.ts";
import { isDecided } from "../core/answer.ts";
import { hasCode } from "../core/errors.ts";
import { onMachine, routeOn } from "../core/machines/names.ts";
import { type SessionWait, waitsOf } from "../core/sessions/wire.ts";
import { isAnswerable } from "../core/states.ts";
import { count } from "../core/text.ts";
import type { SendRequest } from "../core/requests.ts";
import { isReply, type Question, type ThreadList } from "../core/wire.ts";
import { dataDir } from "../system/folders.ts";
import { answerWait } from "./answer_session.ts";
import { askQuestion, Cancelled, line, menu } from "./ask_person.ts";
import { type Args, type Ending, EXIT, say, UsageError } from "./command.ts";
import { findThread, type FoundThread, readThread } from "./find_thread.ts";
import { sayWhoIsAway, settledMachines } from "./machine_text.ts";
import { hasTerminal } from "./prompts.ts";
import { sendAnswer } from "./send_answer.ts";
import { readSessions } from "./session_text.ts";
import { threadText } from "./thread_text.ts";

/** Each pick is saved as it is made, so that Ctrl+C keeps it. */
async function pick(dir: string, machine: string | undefined, question: Question): Promise<Question> {
  const answer = await askQuestion(question);
  if (!answer) return question;
  const { key, revision, message_id } = question;
  const { questions } = await sendAnswer<{ questions: Question[] }>(
    dir,
    routeOn(machine, `messages/${message_id}/picks`),
    { questions: [{ key, revision, answer: { ...answer, note: question.answer?.note } }] },
    answer.text ?? answer.other,
  );
  return questions.find((each) => each.key === key) ?? question;
}

/** Resolves with false when the person wants to stop. */
async function answerThread(dir: string, found: FoundThread): Promise<boolean> {
  const { thread, machine } = found;
  const last = thread.messages.findLast((message) => !isReply(message)) ?? thread.messages.at(-1);
  const shown = thread.messages.filter((message) =>
    message === last || message.questions.some(isAnswerable) ||
    (!isReply(message) && message.seq > thread.seen_seq)
  );
  console.log(`\n${await threadText(dir, found, shown)}\n`);
  const questions = thread.messages.flatMap((message) => message.questions).filter(isAnswerable);
  const path = routeOn(machine, `messages/${last?.message_id}`);
  let words = "";

  for (let asked = false;;) {
    const picked = questions.filter(({ answer }) => answer && isDecided(answer));
    const ready = [picked.length && count(picked.length, "answer"), words.trim() && "your words"].filter(
      Boolean,
    );
    const answerFirst = !asked && picked.length < questions.length;
    const choice = await menu("What now?", {
      answer: answerFirst && `Answer ${count(questions.length, "question")}`,
      send: ready.length > 0 && `Send ${ready.join(" and ")}`,
      words: "Reply in words",
      change: !answerFirst && questions.length > 0 && "Change the answers",
      resolve: "Resolve, and send nothing",
      next: "Leave it for later",
      quit: "Quit",
    });
    if (choice === "next" || choice === "quit") return choice === "next";
    if (choice === "words") words = await line("Your reply", words);
    else if (choice === "answer" || choice === "change") {
      for (const [i, question] of questions.entries()) questions[i] = await pick(dir, machine, question);
      asked = true;
    } else if (choice === "resolve") {
      await callAsPerson(dir, `${path}/resolve`, {});
      say("Resolved.");
      return true;
    } else {
      const request: SendRequest = {
        idempotency_key: crypto.randomUUID(),
        words,
        questions: picked.map(({ message_id, key, revision }) => ({ message_id, key, revision })),
      };
      if (thread.resolved_at) await sendAnswer(dir, `${path}/resolve`, { resolved: false }, words);
      await sendAnswer(dir, `${path}/reply`, request, words);
      say("Sent.");
      return true;
    }
  }
}

/** A thread's id, or what a session waits on. In each section the sessions come first. */
async function nextWaiting(dir: string, done: Set<string>): Promise<string | SessionWait | undefined> {
  const { sections } = await callAsPerson<ThreadList>(
    dir,
    `threads?machines=true&order=wait&limit=${done.size + 200}`,
  );
  const waits = waitsOf((await readSessions(dir)).filter(({ away }) => !away));
  return sections.flatMap(({ id, threads }) => [
    ...waits.filter(({ section, key }) => section === id && !done.has(key)),
    ...threads.filter((row) => row.waiting_on_person && !row.away)
      .map((row) => onMachine(row.machine, row.thread_id)).filter((id) => !done.has(id)),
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
        done.add(next);
      } catch (error) {
        if (hasCode(error, "machine_unreachable")) {
          done.add(next);
          continue;
        }
        if (
          !hasCode(
            error,
            "question_revision_conflict",
            "question_superseded",
            "question_already_sent",
            "thread_resolved",
          )
        ) throw error;
        say("The thread changed meanwhile. Here is what waits now.");
      }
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
