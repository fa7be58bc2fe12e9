/** The person's answer to a prompt. The window stays afterwards, since the session's next prompt comes to the same place. */
import { isDecided } from "../../../core/answer.ts";
import { hasCode, messageOf, NO_ANSWER } from "../../../core/errors.ts";
import { answerInTime } from "../../../core/machines/answer_in_time.ts";
import type { AnswerInput } from "../../../core/requests.ts";
import { commentsText } from "../../../core/review/comments.ts";
import { linesOfText, textsIn } from "../../../core/review/lines.ts";
import { DENY } from "../../../core/sessions/allow.ts";
import { MAYBE_UNANSWERED, outcomeText } from "../../../core/sessions/text.ts";
import { showToast } from "../../basics/overlays.ts";
import { call } from "../connection/api.ts";
import type { OpenPrompt } from "../threads/open_prompt.ts";
import { currentReading } from "../threads/open_thread.ts";
import { Reading } from "../threads/reading.ts";

/** A host takes no words with an Allow, so comments on a plan stop one instead of being lost. */
function withComments(answer: AnswerInput, { comments, card }: OpenPrompt): AnswerInput {
  if (!comments.unsent.peek().length) return answer;
  if (!answer.selected?.includes(DENY)) {
    throw new Error("Comments go only with Deny. Pick that, or delete them.");
  }
  const lines = linesOfText(card.last.peek()?.detail ?? "");
  const text = commentsText(
    comments.unsent.peek().map((each) => ({ ...each, file: "plan", lines: textsIn(lines, each) ?? [] })),
  );
  return { ...answer, note: [answer.note?.trim(), text].filter(Boolean).join("\n\n") };
}

async function deliver(prompt: OpenPrompt): Promise<boolean> {
  const { id, questions } = prompt;
  if (!questions.every((question) => isDecided(prompt.answerTo(question)))) {
    throw new Error("Answer each question first.");
  }
  const answers = questions.map((question) => ({
    key: question.key,
    answer: withComments(prompt.answerTo(question), prompt),
  }));
  prompt.state.value = "sending";
  prompt.handOnComments();
  const { confirmed } = await answerInTime(
    () => call("GET /prompts/:id/deadline", { id }),
    (deadline) => call("POST /prompts/:id/answer", { id, body: { questions: answers, ...deadline } }),
  ).catch((error) => {
    throw hasCode(error, ...NO_ANSWER) ? new Error(`${error.message} ${MAYBE_UNANSWERED}`) : error;
  });
  return confirmed;
}

export async function sendAnswer(reading: Reading, prompt: OpenPrompt): Promise<void> {
  if (prompt.state.peek() !== "open" || (prompt.problem.value = reading.refusal)) return;
  try {
    showToast(outcomeText(prompt.session, await deliver(prompt)));
    prompt.state.value = "answered";
    reading.guard.holdBack();
  } catch (error) {
    [prompt.state.value, prompt.problem.value] = ["open", messageOf(error)];
    if (currentReading()?.answering !== prompt) showToast(messageOf(error));
  }
}
