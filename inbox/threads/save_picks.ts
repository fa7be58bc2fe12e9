/** The person's picks: answers that are saved but not yet sent. */
import { toAnswer } from "../../core/answer.ts";
import { InboxError, invalid } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import type { PickRequest } from "../../core/requests.ts";
import type { Question } from "../../core/wire.ts";
import type { Store } from "../../store/history/history.ts";
import type { MessageEntry } from "../../core/thread/state.ts";
import { messageView } from "./views.ts";

export function agentMessage(store: Store, id: string): MessageEntry {
  const post = store.catalog.post(id);
  if (post.kind === "message") return post;
  throw new InboxError("question_not_found", `${id} is a reply, which has no questions.`);
}

export function threadResolved(): InboxError {
  return new InboxError("thread_resolved", "The thread is resolved. Reopen it first.");
}

/** The question that an entry names, if it can be answered at that revision. */
export function answerable(
  questions: Question[],
  { key, revision }: { key: string; revision: number },
): Question {
  const question = questions.find((each) => each.key === key);
  if (!question) {
    throw new InboxError("question_not_found", `The message has no question "${oneLine(key, 40)}".`);
  }
  const details = { key, message_id: question.message_id };
  switch (question.state) {
    case "sent":
      throw new InboxError(
        "question_already_sent",
        `The answer to ${key} was already sent. Reply in words to change it.`,
        details,
      );
    case "superseded":
      throw new InboxError("question_superseded", `The agent withdrew ${key}. Leave it out.`, details);
    case "closed":
      throw threadResolved();
  }
  if (revision === question.revision) return question;
  throw new InboxError(
    "question_revision_conflict",
    `The pick for ${key} was changed elsewhere. Read it again.`,
    {
      ...details,
      current_revision: question.revision,
      current_answer: question.answer,
    },
  );
}

/** Saves or clears picks, all or none, and returns the message's questions. */
export function savePicks(store: Store, messageId: string, requests: PickRequest[]): Question[] {
  const message = agentMessage(store, messageId);
  const { questions } = messageView(store, message);
  const picks = message.picks ? store.read(message.picks).record.picks : {};
  requests.forEach((request, i) => {
    const question = answerable(questions, request);
    if (requests.findIndex(({ key }) => key === request.key) < i) {
      throw invalid(`questions.${i}.key`, `${question.key} is listed twice.`);
    }
    const answer = request.answer && toAnswer(question, request.answer, `questions.${i}.answer`);
    picks[question.key] = { revision: question.revision + 1, answer };
  });
  store.commit(message.log, "picks", message.id, { thread_id: message.thread.id, picks });
  return messageView(store, message).questions;
}
