/** What the person does to a prompt or a session, by key or by button. */
import { hasCode, messageOf, NO_ANSWER } from "../../../core/errors.ts";
import { answerInTime } from "../../../core/machines/answer_in_time.ts";
import type { AnswerInput } from "../../../core/requests.ts";
import { commentsText } from "../../../core/review/comments.ts";
import { linesOfText, textsIn } from "../../../core/review/lines.ts";
import { DENY } from "../../../core/sessions/prompt.ts";
import { MAYBE_UNANSWERED, outcomeText } from "../../../core/sessions/text.ts";
import { showToast } from "../../basics/overlays.ts";
import { call } from "../connection/api.ts";
import { refreshList } from "../lists/list.ts";
import { openId } from "../place/address.ts";
import type { OpenPrompt } from "../sessions/open_prompt.ts";
import type { OpenSession } from "../sessions/open_session.ts";
import { movingOnFrom } from "./move_on.ts";
import { openRow } from "./navigation.ts";
import { watchTyping } from "./typing.ts";

/** Runs one Send at a time, unless the guard refuses it. It is given the way on to the next row. */
async function sendOnce(
  { sending, problem }: OpenPrompt | OpenSession,
  refusal: string | null,
  run: (moveOn: () => Promise<void>) => Promise<void>,
): Promise<void> {
  if (sending.peek() || (problem.value = refusal)) return;
  const pressedAt = openId.peek();
  sending.value = true;
  try {
    await run(movingOnFrom(pressedAt));
  } catch (error) {
    problem.value = messageOf(error);
    if (openId.peek() !== pressedAt) showToast(messageOf(error));
  }
  sending.value = false;
}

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

export function sendAnswer(prompt: OpenPrompt): Promise<void> {
  return sendOnce(prompt, prompt.refusal, async (moveOn) => {
    const { id, picks, questions, wait } = prompt;
    if (!prompt.isComplete) throw new Error("Answer each question first.");
    const answers = questions.peek().map((question) => ({
      key: question.key,
      answer: withComments(picks.answerTo(question), prompt),
    }));
    const { confirmed } = await answerInTime(
      () => call("GET /prompts/:id/deadline", { id }),
      (deadline) => call("POST /prompts/:id/answer", { id, body: { questions: answers, ...deadline } }),
    ).catch((error) => {
      throw hasCode(error, ...NO_ANSWER) ? new Error(`${error.message} ${MAYBE_UNANSWERED}`) : error;
    });
    showToast(outcomeText(wait.peek()!.session, confirmed));
    if (confirmed) await moveOn();
  });
}

/** Starts a thread. After a reply to a finished turn the next wait opens, and otherwise that thread. */
export function sendMessage(opened: OpenSession, now: boolean): Promise<void> {
  return sendOnce(opened, opened.guard.refusal, async (moveOn) => {
    const { id, uploads, draft, session, knownSince: known_since } = opened;
    const [words, wasWaiting, hasTyped] = [draft.peek().text, session.peek()?.asks, watchTyping()];
    await uploads.run();
    if (uploads.failed) throw new Error(`Not sent: “${uploads.failed.name}” did not upload.`);
    const attachments = opened.files.map(({ sha256, name }) => ({ sha256, name }));
    const body = { idempotency_key: opened.idempotencyKey, words, attachments, now, known_since };
    const { reply } = await call("POST /sessions/:id/message", { id, body }).catch(
      async (error) => {
        if (hasCode(error, "session_changed")) await refreshList();
        throw error;
      },
    );
    const { text } = draft.peek();
    opened.write({
      text: text.startsWith(words) ? text.slice(words.length).trimStart() : text,
      attachments: [],
    });
    showToast(`Sent to ${session.peek()?.name}`);
    if (wasWaiting) await moveOn();
    else if (openId.peek() === `session/${id}` && !hasTyped()) await openRow(reply.thread_id);
  });
}

export async function dismiss({ id, live, guard }: OpenSession): Promise<void> {
  const [session, moveOn] = [live.peek(), movingOnFrom(`session/${id}`)];
  if (!session?.asks || guard.isFresh.peek()) return;
  await call("POST /sessions/:id/dismiss", { id, body: { known_since: session.since } });
  await moveOn();
}
