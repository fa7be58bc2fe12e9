/** The part of `inbox answer` that is about one thread. Each write says what the person was shown of it. */
import { asPerson } from "../../client/person.ts";
import { isDecided } from "../../core/answer.ts";
import { hasCode } from "../../core/errors.ts";
import { isAnswerable, isFailure } from "../../core/states.ts";
import { count } from "../../core/text.ts";
import { CARRY_ON } from "../../core/reply_text.ts";
import { isAgentMessage } from "../../core/posts.ts";
import type { Question } from "../../core/wire.ts";
import { askQuestion, Cancelled, line, menu } from "./ask_person.ts";
import { say } from "../command.ts";
import { type FoundThread, lastSeqOf, readThread, sinceLastAsked } from "../find_thread.ts";
import { sayTyped, sendAnswer } from "./send_answer.ts";
import { runIfCommand } from "./slash_command.ts";
import { threadText } from "../print/thread_text.ts";

/** The person's reply in words, which outlasts a change of the thread. */
interface Typed {
  words: string;
}

function hasMovedOn(error: unknown): boolean {
  return hasCode(
    error,
    "thread_changed",
    "question_revision_conflict",
    "question_superseded",
    "question_already_sent",
    "thread_resolved",
  );
}

/** Each pick is saved as it is made, so that Ctrl+C keeps it. */
async function pick(dir: string, machine: string | undefined, question: Question): Promise<Question> {
  const answer = await askQuestion(question);
  if (!answer) return question;
  const { key, revision, message_id: id } = question;
  const body = { questions: [{ key, revision, answer: { ...answer, note: question.answer?.note } }] };
  const { questions } = await sendAnswer(
    () => asPerson(dir)("POST /messages/:id/picks", { id, machine, body }),
    answer.text ?? answer.other,
  );
  return questions.find((each) => each.key === key) ?? question;
}

/** Shows the thread from its last message on, with what is open or later than `shownSeq`, and does as the person says. */
async function showAndAsk(dir: string, found: FoundThread, shownSeq: number, typed: Typed): Promise<boolean> {
  const { thread, machine } = found;
  const isConversation = thread.kind === "conversation";
  const last = isConversation
    ? sinceLastAsked(thread)[0]
    : thread.messages.findLast(isAgentMessage) ?? thread.messages.at(-1);
  const shown = thread.messages.filter((message) =>
    message.seq >= (last?.seq ?? 0) || message.seq > shownSeq || message.questions.some(isAnswerable) ||
    (isAgentMessage(message) && message.seq > thread.seen_seq)
  );
  console.log(`\n${await threadText(dir, found, shown)}\n`);
  const questions = thread.messages.flatMap((message) => message.questions).filter(isAnswerable);
  const [call, known_seq] = [asPerson(dir), lastSeqOf(thread)];
  const id = isConversation ? thread.thread_id : last!.message_id;
  const setResolved = (resolved: boolean): Promise<unknown> =>
    sendAnswer(() => call("POST /messages/:id/resolve", { id, machine, body: { resolved, known_seq } }));
  const newest = thread.messages.at(-1);
  const hasFailed = Boolean(newest && isAgentMessage(newest) && isFailure(newest.turn?.outcome));

  for (let asked = false;;) {
    const { words } = typed;
    const picked = questions.filter(({ answer }) => answer && isDecided(answer));
    const ready = [picked.length && count(picked.length, "answer"), words.trim() && "your words"].filter(
      Boolean,
    );
    const answerFirst = !asked && picked.length < questions.length;
    const choice = await menu("What now?", {
      answer: answerFirst && `Answer ${count(questions.length, "question")}`,
      send: ready.length > 0 && `Send ${ready.join(" and ")}`,
      carryOn: hasFailed && !ready.length && "Tell it to carry on",
      words: "Reply in words",
      change: !answerFirst && questions.length > 0 && "Change the answers",
      resolve: isConversation ? "Done" : "Resolve, and send nothing",
      next: "Leave it for later",
      quit: "Quit",
    });
    if (choice === "next" || choice === "quit") return choice === "next";
    if (choice === "words") {
      typed.words = await line("Your reply", words);
      if (await runIfCommand(dir, thread, typed.words)) return true;
    } else if (choice === "answer" || choice === "change") {
      for (const [i, question] of questions.entries()) questions[i] = await pick(dir, machine, question);
      asked = true;
    } else if (choice === "resolve") {
      await setResolved(true);
      say(isConversation ? "Done." : "Resolved.");
      return true;
    } else {
      const body = {
        idempotency_key: crypto.randomUUID(),
        words: choice === "carryOn" ? CARRY_ON : words,
        questions: picked.map(({ message_id, key, revision }) => ({ message_id, key, revision })),
        known_seq,
      };
      if (thread.resolved_at && !isConversation) await setResolved(false);
      await sendAnswer(() => call("POST /messages/:id/reply", { id, machine, body }));
      say("Sent.");
      return true;
    }
  }
}

/** Resolves with false when the person wants to stop. A thread that changes meanwhile is shown again. */
export async function answerThread(dir: string, found: FoundThread): Promise<boolean> {
  const typed = { words: "" };
  try {
    for (let shownSeq = Infinity;;) {
      try {
        return await showAndAsk(dir, found, shownSeq, typed);
      } catch (error) {
        if (!hasMovedOn(error)) throw error;
      }
      say(
        `The thread changed meanwhile, so that was not done.${typed.words.trim() && " Your words are kept."}`,
      );
      shownSeq = lastSeqOf(found.thread);
      found = await readThread(dir, found.thread.thread_id);
    }
  } catch (error) {
    if (!(error instanceof Cancelled)) sayTyped(error, typed.words);
    throw error;
  }
}
