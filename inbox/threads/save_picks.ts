/** The person's picks: answers that are saved but not yet sent. */
import { toAnswer } from "../../core/answer.ts";
import { invalid } from "../../core/errors.ts";
import type { PickRequest } from "../../core/requests.ts";
import type { Question } from "../../core/wire.ts";
import type { Inbox } from "../inbox.ts";
import { answerable } from "./answerable.ts";
import { findMessage, justWritten } from "./find.ts";
import { messageView } from "./views.ts";

/** Saves or clears picks, all or none, and returns the message's questions. */
export function savePicks(inbox: Inbox, messageId: string, requests: PickRequest[]): Question[] {
  const message = findMessage(inbox, messageId);
  const { questions } = messageView(inbox, message);
  const earlier = questions.filter(({ revision, state }) => revision && state !== "sent");
  const picks = Object.fromEntries(earlier.map(({ key, revision, answer }) => [key, { revision, answer }]));
  requests.forEach((request, i) => {
    const question = answerable(questions, request);
    if (requests.findIndex(({ key }) => key === request.key) < i) {
      throw invalid(`questions.${i}.key`, `${question.key} is listed twice.`);
    }
    const answer = request.answer && toAnswer(question, request.answer, `questions.${i}.answer`);
    picks[question.key] = { revision: question.revision + 1, answer };
  });
  inbox.history.saveUnsent({ kind: "picks", id: message.id, record: { thread_id: message.threadId, picks } });
  return messageView(inbox, justWritten(inbox, messageId)).questions;
}
