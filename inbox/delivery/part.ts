/** What one addressee gets of a Send: the answers to its own questions, and the words, files and comments that are for it. */
import { type Answered, attachedLinesOf, passedOnText, replyText } from "../../core/reply_text.ts";
import type { Records } from "../../core/thread/records.ts";
import type { DeliveryFacts } from "../../core/thread/state.ts";
import type { Question, Share } from "../../core/wire.ts";
import type { Inbox } from "../inbox.ts";
import { verdictScope } from "../reviews/versions.ts";
import { findMessage } from "../threads/find.ts";
import { messageView } from "../threads/views.ts";
import { type Delivery, hasWords } from "./delivery.ts";

/** A message with its questions as they stood just before the reply with that seq. */
function answeredBy(inbox: Inbox, messageId: string, seq: number, { answers }: Records["reply"]): Answered {
  const message = findMessage(inbox, messageId);
  const questions = messageView(inbox, message).questions.map((question, i): Question => {
    const { sentIn, supersededAt } = message.questions[i]!;
    return (sentIn?.seq ?? supersededAt ?? seq) < seq ? question : { ...question, state: "open" };
  });
  const own = answers.filter(({ message_id }) => message_id === messageId);
  const scope = verdictScope(inbox, message.threadId, messageId, seq);
  return { messageId, questions, scope, answers: new Map(own.map(({ answer }) => [answer.key, answer])) };
}

export function shareOf(record: Records["reply"], facts: DeliveryFacts): Share {
  const { body, words_at, attachments, comments = [], comments_to } = record;
  const isReader = hasWords(record, facts);
  return {
    words: isReader ? body.slice(...words_at) : "",
    attachments: isReader ? attachments : [],
    comments: comments.filter(({ message_id }) =>
      !comments_to || comments_to[message_id] === facts.addressee
    ),
  };
}

/** The agents' messages that a reply answers: those whose questions it answers, or else the last one before it. */
function answeredMessages({ index }: Inbox, { reply, facts }: Delivery, replyTo: string): string[] {
  if (facts.answers.length) return facts.answers;
  if (index.post(replyTo)?.kind === "message") return [replyTo];
  const last = index.outline(reply.threadId).findLast(({ kind, seq }) =>
    kind === "message" && seq < reply.seq
  );
  return last ? [last.id] : [];
}

function ownPart(inbox: Inbox, { reply, facts }: Delivery, record: Records["reply"]): string {
  if (reply.deliveries.length === 1) return record.body;
  const answered = facts.answers.map((id) => answeredBy(inbox, id, reply.seq, record));
  const { words, attachments, comments } = shareOf(record, facts);
  return replyText(words, answered, attachments.length ? attachedLinesOf(record) : [], comments).body;
}

/** A session that the person chose in place of another never saw what the reply answers, so it is told that too. */
export function partOf(inbox: Inbox, delivery: Delivery): string {
  const { record } = inbox.history.read(delivery.reply);
  const part = ownPart(inbox, delivery, record);
  if (!delivery.facts.chosen) return part;
  const asked = answeredMessages(inbox, delivery, record.reply_to).map((id) =>
    inbox.history.message(id).record.body
  );
  return passedOnText(part, record.thread_id, asked.filter(Boolean));
}
