/** The part of `inbox answer` that is about a host's prompt. */
import { asPerson } from "../../client/person.ts";
import { hasCode } from "../../core/errors.ts";
import { answerInTime } from "../../core/machines/answer_in_time.ts";
import type { AnswerInput } from "../../core/requests.ts";
import { DENY } from "../../core/sessions/allow.ts";
import { MAYBE_UNANSWERED, outcomeText } from "../../core/sessions/text.ts";
import type { PromptSummary, SessionSummary } from "../../core/sessions/wire.ts";
import { spelledOut } from "../../core/text.ts";
import type { Question } from "../../core/wire.ts";
import { askQuestion, line, menu } from "./ask_person.ts";
import { say } from "../command.ts";
import { paint } from "../print/screen.ts";
import { sayTyped } from "./send_answer.ts";
import { sessionHead } from "../print/session_text.ts";

/** Leaving it comes first, so that an Enter which was meant for something else allows nothing. */
async function askVerdict({ prompt, choices }: Question): Promise<AnswerInput | null> {
  const allows = choices.filter(({ label }) => label !== DENY);
  // A menu's hint shows only on the marked line, and a grant's scope has to be seen before it is chosen.
  for (const { label, description } of allows) {
    if (description) console.log(spelledOut(`${label}: ${description}\n`));
  }
  const verdict = await menu<string>(spelledOut(prompt), {
    later: "Leave it for later",
    [DENY]: DENY,
    ...Object.fromEntries(allows.map(({ label }) => [label, spelledOut(label)])),
  });
  if (verdict === "later") return null;
  return {
    selected: [verdict],
    note: verdict === DENY ? await line("Why? The model reads this") : undefined,
  };
}

async function askAndSend(dir: string, session: SessionSummary, summary: PromptSummary): Promise<void> {
  const [call, { id }] = [asPerson(dir), summary];
  const prompt = { ...summary, ...await call("GET /prompts/:id", { id }) };
  if (prompt.detail) console.log(`${spelledOut(prompt.detail)}\n`);
  // They come last, since a long detail scrolls whatever is above it out of sight.
  for (const note of prompt.notes) console.log(`${paint("yellow", `! ${spelledOut(note)}`)}\n`);
  if (!prompt.answerable) {
    console.log(prompt.questions.map((question) => paint("bold", question.prompt)).join("\n"));
    return say(`Answer it in its terminal. ${paint(null, prompt.only_shown ?? "")}`);
  }
  const questions: { key: string; answer: AnswerInput }[] = [];
  for (const question of prompt.questions) {
    const answer =
      await (prompt.kind === "question" ? askQuestion(question, { isPrompt: true }) : askVerdict(question));
    if (!answer) return say("Nothing was sent, and the prompt stays open.");
    questions.push({ key: question.key, answer });
  }
  const { confirmed } = await answerInTime(
    () => call("GET /prompts/:id/deadline", { id }),
    (deadline) => call("POST /prompts/:id/answer", { id, body: { questions, ...deadline } }),
  ).catch((error) => {
    sayTyped(
      error,
      questions.flatMap(({ answer }) => answer.text || answer.other || answer.note || []).join("\n"),
    );
    throw error;
  });
  say(outcomeText(session, confirmed));
}

export async function answerPrompt(
  dir: string,
  session: SessionSummary,
  prompt: PromptSummary,
): Promise<void> {
  console.log(`\n${sessionHead(session)}\n`);
  try {
    await askAndSend(dir, session, prompt);
  } catch (error) {
    if (hasCode(error, "machine_unreachable")) return say(`${error.message} ${MAYBE_UNANSWERED}`);
    if (!hasCode(error, "prompt_gone", "prompt_not_answerable")) throw error;
    say(paint(null, error.message));
  }
}
