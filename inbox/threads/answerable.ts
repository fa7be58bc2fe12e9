/** The checks that what the person answers is still as they saw it. */
import { quotedPrompt } from "../../core/answer.ts";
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
  const named = quotedPrompt(question);
  switch (question.state) {
    case "sent":
      throw new InboxError(
        "question_already_sent",
        `The answer to ${named} was already sent. Reply in words to change it.`,
        details,
      );
    case "superseded":
      throw new InboxError("question_superseded", `The agent withdrew ${named}. Leave it out.`, details);
    case "closed":
      throw new InboxError(
        "thread_resolved",
        `${named} was closed when the thread was resolved. Reopen it first.`,
        details,
      );
  }
  if (revision === question.revision) return question;
  throw new InboxError(
    "question_revision_conflict",
    `The pick for ${named} was changed elsewhere. Read it again.`,
    {
      ...details,
      current_revision: question.revision,
      current_answer: question.answer,
    },
  );
}

/** Refuses a write if the post with `seq` is newer than the newest that the caller says it has seen. */
export function checkKnown(seq: number, knownSeq = seq): void {
  if (seq > knownSeq) {
    throw new InboxError("thread_changed", "Something new came in this thread. Read it first.");
  }
}
