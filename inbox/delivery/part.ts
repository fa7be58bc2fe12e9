/** What one addressee gets of a Send: the answers to its own questions, and the person's words, files and comments. */
import { type Answered, attachedLinesOf, replyText } from "../../core/reply_text.ts";
import type { Records } from "../../core/thread/records.ts";
import type { Question } from "../../core/wire.ts";
import type { Inbox } from "../inbox.ts";
import { findMessage } from "../threads/find.ts";
import { messageView } from "../threads/views.ts";
import type { Delivery } from "./delivery.ts";

/** A message with its questions as they stood just before the reply with that seq. */
function answeredBy(inbox: Inbox, messageId: string, seq: number, { answers }: Records["reply"]): Answered {
  const message = findMessage(inbox, messageId);
  const questions = messageView(inbox, message).questions.map((question, i): Question => {
    const { sentIn, supersededAt } = message.questions[i]!;
    return (sentIn?.seq ?? supersededAt ?? seq) < seq ? question : { ...question, state: "open" };
  });
  const own = answers.filter(({ message_id }) => message_id === messageId);
  return { messageId, questions, answers: new Map(own.map(({ answer }) => [answer.key, answer])) };
}

export function partOf(inbox: Inbox, { reply, facts }: Delivery): string {
  const { record } = inbox.history.read(reply);
  if (reply.deliveries.length === 1) return record.body;
  const answered = facts.answers.map((id) => answeredBy(inbox, id, reply.seq, record));
  return replyText(record.body.slice(...record.words_at), answered, attachedLinesOf(record), record.comments)
    .body;
}
