/** The check that a pick and a Send share. */
import { InboxError } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import type { Question } from "../../core/wire.ts";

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
      throw new InboxError(
        "thread_resolved",
        `${key} was closed when the thread was resolved. Reopen it first.`,
        details,
      );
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
