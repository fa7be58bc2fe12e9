/** What the person does to a prompt or a session, by key or by button. */
import type { Signal } from "@preact/signals";
import { hasCode, messageOf, NO_ANSWER } from "../../core/errors.ts";
import { answerInTime } from "../../core/machines/answer_in_time.ts";
import type { AnswerInput } from "../../core/requests.ts";
import { commentsText } from "../../core/review/comments.ts";
import { linesOfText, textsIn } from "../../core/review/lines.ts";
import { MAYBE_UNANSWERED, outcomeText } from "../../core/sessions/text.ts";
import { call } from "../connection/api.ts";
import { holdKeysFor, isRepeat } from "../input/pace.ts";
import { refreshList } from "../list/list.ts";
import { openId } from "../navigation/address.ts";
import { moveOn } from "../navigation/move_on.ts";
import { open } from "../navigation/navigation.ts";
import { showToast } from "../ui/overlays.ts";
import type { OpenPrompt } from "./open_prompt.ts";
import type { OpenSession } from "./open_session.ts";

interface Sending {
  sending: Signal<boolean>;
  problem: Signal<string | null>;
}

/** Runs one Send at a time, and resolves with whether it went. */
async function sendOnce({ sending, problem }: Sending, run: () => Promise<void>): Promise<boolean> {
  if (sending.peek() || isRepeat("send")) return false;
  const pressedAt = openId.peek();
  [sending.value, problem.value] = [true, null];
  try {
    await holdKeysFor(run());
    return true;
  } catch (error) {
    problem.value = messageOf(error);
    if (openId.peek() !== pressedAt) showToast(messageOf(error));
    return false;
  } finally {
    sending.value = false;
  }
}

/** A host takes no words with an Allow, so comments on a plan stop one instead of being lost. */
function withComments(answer: AnswerInput, { comments, card }: OpenPrompt): AnswerInput {
  if (!comments.unsent.peek().length) return answer;
  if (!answer.selected?.includes("Deny")) {
    throw new Error("Comments go only with Deny. Pick that, or delete them.");
  }
  const lines = linesOfText(card.peek()?.detail ?? "");
  const text = commentsText(
    comments.unsent.peek().map((each) => ({ ...each, file: "plan", lines: textsIn(lines, each) ?? [] })),
  );
  return { ...answer, note: [answer.note?.trim(), text].filter(Boolean).join("\n\n") };
}

export function sendAnswer(prompt: OpenPrompt): Promise<boolean> {
  return sendOnce(prompt, async () => {
    const { id, picks, questions, wait } = prompt;
    if (!questions.peek().length) throw new Error("This prompt cannot be answered from here.");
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
    if (confirmed) await moveOn(`prompt/${id}`, "send");
  });
}

/** Starts a thread. After a reply to a finished turn the next wait opens, and otherwise that thread. */
export function sendMessage(opened: OpenSession, now: boolean): Promise<boolean> {
  return sendOnce(opened, async () => {
    const { id, uploads, draft, session } = opened;
    const [{ text: words, answers: known_since }, wasWaiting] = [draft.peek(), session.peek()?.asks];
    await uploads.run();
    if (uploads.failed) throw new Error(`Not sent: “${uploads.failed.name}” did not upload.`);
    const attachments = opened.files.map(({ sha256, name }) => ({ sha256, name }));
    const body = { idempotency_key: opened.idempotencyKey, words, attachments, now, known_since };
    const { reply } = await call("POST /sessions/:id/message", { id, body }).catch(
      async (error) => {
        if (!hasCode(error, "session_changed")) throw error;
        await refreshList();
        opened.catchUp();
        throw error;
      },
    );
    const { text } = draft.peek();
    opened.write({
      text: text.startsWith(words) ? text.slice(words.length).trimStart() : text,
      attachments: [],
    });
    showToast(`Sent to ${session.peek()?.name}`);
    if (wasWaiting) await moveOn(`session/${id}`, "send");
    else if (openId.peek() === `session/${id}`) await open(reply.thread_id);
  });
}

export async function dismiss({ id, live }: OpenSession): Promise<void> {
  const session = live.peek();
  if (!session?.asks || isRepeat("resolve")) return;
  await call("POST /sessions/:id/dismiss", { id, body: { known_since: session.since } });
  await moveOn(`session/${id}`, "resolve");
}
