/** The person's Send. Everything is checked before the one line is written. */
import { toAnswer } from "../../core/answer.ts";
import { InboxError, invalid } from "../../core/errors.ts";
import { checkTextSize } from "../../core/limits.ts";
import { distinctAgents } from "../../core/posts.ts";
import { type Answered, attachedLine, replyText } from "../../core/reply_text.ts";
import type { SendEntry, SendRequest } from "../../core/requests.ts";
import type { SentAnswer } from "../../core/thread/records.ts";
import type { MessageState, ReplyState, ThreadState } from "../../core/thread/state.ts";
import type { Agent, SendResult } from "../../core/wire.ts";
import { copyForAgent } from "../../store/copies.ts";
import { idempotencyOf, newId } from "../../store/ids.ts";
import { storeConversation } from "../conversations/store_facts.ts";
import { keepingAnswers } from "../decisions/write.ts";
import { hasWords } from "../delivery/delivery.ts";
import { addresseeFor } from "../delivery/take_over.ts";
import type { Inbox } from "../inbox.ts";
import { withLines } from "../reviews/comments.ts";
import { verdictScope } from "../reviews/versions.ts";
import { answerable, checkKnown } from "./answerable.ts";
import { attach } from "./attachments.ts";
import { authorOf, findMessage, findTarget, justWritten, type Target, threadOf } from "./find.ts";
import { answeredQuestions, draftView, messageView, replyView } from "./views.ts";

function messageBeside(inbox: Inbox, target: Target, id: string, field: string): MessageState {
  const message = findMessage(inbox, id);
  if (message.threadId === target.thread.id) return message;
  throw invalid(field, `${id} is in another thread.`);
}

/** The answers of a Send, and the messages that they answer, oldest first. */
function collect(
  inbox: Inbox,
  target: Target,
  entries: SendEntry[],
): { answered: Answered[]; answers: SentAnswer[] } {
  const byMessage = new Map<string, Answered & { seq: number }>();
  const answers = entries.map((entry, i) => {
    const field = `questions.${i}`;
    const messageId = entry.message_id ?? target.id;
    const answered = byMessage.getOrInsertComputed(messageId, () => {
      const message = messageBeside(inbox, target, messageId, `${field}.message_id`);
      return {
        messageId,
        seq: message.seq,
        questions: messageView(inbox, message).questions,
        answers: new Map(),
        scope: verdictScope(inbox, message.threadId, messageId),
      };
    });
    const question = answerable(answered.questions, entry);
    if (answered.answers.has(question.key)) throw invalid(`${field}.key`, `${question.key} is listed twice.`);
    const answer = entry.answer ? toAnswer(question, entry.answer, `${field}.answer`) : question.answer;
    if (!answer) throw invalid(`${field}.answer`, `${question.key} has no saved pick. Pass an answer.`);
    answered.answers.set(question.key, answer);
    return { message_id: messageId, revision: question.revision + (entry.answer ? 1 : 0), answer };
  });
  return { answered: [...byMessage.values()].sort((a, b) => a.seq - b.seq), answers };
}

/** Each asker once, with the thread's heir in place of one that has gone. */
function addresseesOf(inbox: Inbox, thread: ThreadState, askers: Agent[]): Agent[] {
  return distinctAgents(askers.map((asker) => addresseeFor(inbox, thread, asker)));
}

/** Who gets what is written to a post: a message's author, those who got a reply's words, or else the conversation's session. */
function readersOf(inbox: Inbox, { post, thread }: Target): Agent[] {
  if (post?.kind !== "reply") return [authorOf(inbox, (post ?? thread).id)];
  const { record } = inbox.history.read(post);
  return post.deliveries.filter((facts) => hasWords(record, facts)).map(({ to }) => to);
}

/** The posts whose readers get a Send's words and files. */
function writtenTo(inbox: Inbox, target: Target, { words_to, also_to }: SendRequest): Target[] {
  if (!words_to) {
    const others = [...new Set(also_to)].map((id) => ({
      ...target,
      id,
      post: messageBeside(inbox, target, id, "also_to"),
    }));
    return [target, ...others];
  }
  return [...new Set(words_to)].map((id) => {
    const other = findTarget(inbox, id);
    if (other.thread.id === target.thread.id) return other;
    throw invalid("words_to", `${id} is in another thread.`);
  });
}

function result(inbox: Inbox, reply: ReplyState, replayed: boolean): SendResult {
  return {
    questions: answeredQuestions(inbox, reply),
    reply: replyView(inbox, reply),
    replayed,
    draft: draftView(inbox, threadOf(inbox, reply)),
  };
}

/** `check` throws to refuse the reply. A repeat of one that is stored is not checked. */
export function sendReply(
  inbox: Inbox,
  messageId: string,
  request: SendRequest,
  check?: () => void,
): SendResult {
  const target = findTarget(inbox, messageId);
  const { thread } = target;
  const entries = request.questions ?? [];
  // Leading spaces can be a code block's, so only blank lines go.
  const words = (request.words ?? "").trimEnd().replace(/^\s*\n/, "");
  const content = [
    words,
    entries.map(({ message_id, key, answer }) => [message_id ?? target.id, key, answer]),
    request.attachments ?? [],
    ...request.comments ?? [],
    // A Send without these keeps the hash that earlier releases stored for it.
    ...request.words_to ? [{ words_to: request.words_to }] : [],
    ...request.forgets?.length ? [{ forgets: request.forgets }] : [],
  ];
  const idempotency = idempotencyOf(request.idempotency_key, content);
  const earlier = inbox.index.replyWithKey(thread.id, idempotency);
  if (earlier?.idempotency === idempotency) return result(inbox, earlier, true);
  if (earlier) {
    throw new InboxError(
      "idempotency_key_reused",
      "This idempotency_key already sent another reply. Use a new key.",
    );
  }
  if (thread.conversation && inbox.index.wasDeleted(idempotency)) {
    throw new InboxError("thread_not_found", "That message was stored, and has since been deleted.");
  }
  if (thread.resolvedBy && !thread.conversation) {
    throw new InboxError("thread_resolved", "The thread is resolved. Reopen it first.");
  }
  check?.();
  checkKnown(thread.conversation?.lastPostSeq ?? thread.lastSeq, request.known_seq);
  if (!words && !entries.length && !request.attachments?.length && !request.comments?.length) {
    throw invalid("words", "There is nothing to send. Pick an answer or write a reply.");
  }

  const { answered, answers } = collect(inbox, target, entries);
  const attachments = attach(inbox, request.attachments);
  const comments = withLines(inbox, thread.id, request.comments ?? []);
  const posts = writtenTo(inbox, target, request);
  const saysMore = Boolean(words || attachments.length);
  if (saysMore && !posts.length) {
    throw invalid("words_to", "Name a post whose readers get the words and files.");
  }
  const files = attachments.map((each) =>
    attachedLine(each.name, copyForAgent(inbox.writer, thread.id, each))
  );
  const { body, wordsAt } = replyText(words, answered, files, comments);
  checkTextSize("The reply", body);
  const readers = saysMore
    ? addresseesOf(inbox, thread, posts.flatMap((post) => readersOf(inbox, post)))
    : [];
  const commented = new Map(
    comments.map(({ message_id }) => [message_id, addresseeFor(inbox, thread, authorOf(inbox, message_id))]),
  );
  const to = distinctAgents([
    ...addresseesOf(inbox, thread, answered.map(({ messageId }) => authorOf(inbox, messageId))),
    ...commented.values(),
    ...readers,
  ]);
  storeConversation(inbox, thread, words);
  const id = newId("msg");
  keepingAnswers(
    inbox,
    { id, threadId: thread.id, forgets: new Set(request.forgets) },
    answers.map(({ answer }) => answer),
    () =>
      inbox.history.append({
        kind: "reply",
        id,
        record: {
          thread_id: thread.id,
          reply_to: target.id,
          to,
          idempotency,
          // A draft that has changed since is not the one that was sent.
          draft_revision: request.draft_revision === thread.draftRevision ? thread.draftRevision : null,
          answers,
          attachments,
          comments: comments.length ? comments : undefined,
          words_at: wordsAt,
          words_to: request.words_to && saysMore ? readers.map(({ session }) => session) : undefined,
          comments_to: request.words_to && commented.size
            ? Object.fromEntries([...commented].map(([id, { session }]) => [id, session]))
            : undefined,
          now: request.now || undefined,
          body,
        },
      }),
  );
  return result(inbox, justWritten(inbox, id), false);
}
