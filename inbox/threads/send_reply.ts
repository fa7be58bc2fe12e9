/** The person's Send. Everything is checked before the one line is written. */
import { toAnswer } from "../../core/answer.ts";
import { InboxError, invalid } from "../../core/errors.ts";
import { checkTextSize } from "../../core/limits.ts";
import { type Answered, replyText } from "../../core/reply_text.ts";
import type { SendEntry, SendRequest } from "../../core/requests.ts";
import type { Agent, SendResult } from "../../core/wire.ts";
import { attach, pathForAgent } from "../../store/blobs.ts";
import { agentOf } from "../delivery/deliveries.ts";
import { idempotencyOf, keyPart, newId } from "../../store/ids.ts";
import { agentMessage, answerable, threadResolved } from "./save_picks.ts";
import type { SentAnswer } from "../../core/thread/records.ts";
import type { Store } from "../../store/history/history.ts";
import type { MessageEntry, Post, ReplyEntry } from "../../core/thread/state.ts";
import { answeredQuestions, messageView, replyView } from "./views.ts";

function collect(
  store: Store,
  target: Post,
  entries: SendEntry[],
): { byMessage: Map<MessageEntry, Answered>; answers: SentAnswer[] } {
  const byMessage = new Map<MessageEntry, Answered>();
  const answers = entries.map((entry, i) => {
    const field = `questions.${i}`;
    const message = agentMessage(store, entry.message_id ?? target.id);
    if (message.thread !== target.thread) {
      throw invalid(`${field}.message_id`, `${message.id} is in another thread.`);
    }
    const answered = byMessage.getOrInsertComputed(message, () => ({
      messageId: message.id,
      questions: messageView(store, message).questions,
      answers: new Map(),
    }));
    const question = answerable(answered.questions, entry);
    if (answered.answers.has(question.key)) throw invalid(`${field}.key`, `${question.key} is listed twice.`);
    const answer = entry.answer ? toAnswer(question, entry.answer, `${field}.answer`) : question.answer;
    if (!answer) throw invalid(`${field}.answer`, `${question.key} has no saved pick. Pass an answer.`);
    answered.answers.set(question.key, answer);
    return { message_id: message.id, revision: question.revision + (entry.answer ? 1 : 0), answer };
  });
  return { byMessage, answers };
}

function result(store: Store, reply: ReplyEntry, replayed: boolean): SendResult {
  return { questions: answeredQuestions(store, reply), reply: replyView(store, reply), replayed };
}

export function sendReply(store: Store, messageId: string, request: SendRequest): SendResult {
  const target = store.catalog.post(messageId);
  const { thread } = target;
  const entries = request.questions ?? [];
  // Leading spaces can be a code block's, so only blank lines go.
  const words = (request.words ?? "").trimEnd().replace(/^\s*\n/, "");
  const content = [
    words,
    entries.map(({ message_id, key, answer }) => [message_id ?? target.id, key, answer]),
    request.attachments ?? [],
  ];
  const idempotency = idempotencyOf(request.idempotency_key, content);
  const replies = (): ReplyEntry[] => thread.posts.filter((post) => post.kind === "reply");

  const earlier = replies().find((reply) => keyPart(reply.idempotency) === keyPart(idempotency));
  if (earlier?.idempotency === idempotency) return result(store, earlier, true);
  if (earlier) {
    throw new InboxError(
      "idempotency_key_reused",
      "This idempotency_key already sent another reply. Use a new key.",
    );
  }
  if (thread.resolvedBy) throw threadResolved();
  if (!words && !entries.length && !request.attachments?.length) {
    throw invalid("words", "There is nothing to send. Pick an answer or write a reply.");
  }

  const { byMessage, answers } = collect(store, target, entries);
  const ordered = [...byMessage].sort(([a], [b]) => a.seq - b.seq);
  const attachments = attach(store, request.attachments);
  const files = attachments.map((each) => ({ name: each.name, path: pathForAgent(store, each) }));
  const { body, wordsAt } = replyText(words, ordered.map(([, answered]) => answered), files);
  checkTextSize("The reply", body);
  const askers = ordered.length
    ? ordered.map(([message]) => message)
    : [target.kind === "message" ? target : thread.lastMessage];
  const { presence } = store;
  const latest = thread.lastMessage.author;
  // A session that has posted into the thread has taken it over from one that has gone.
  const addressee = ({ author }: MessageEntry): Agent =>
    presence.isGone(author.session) && !presence.isGone(latest.session) ? latest : author;
  store.commit(thread.log, "reply", newId("msg"), {
    thread_id: thread.id,
    reply_to: target.id,
    to: [...new Map(askers.map(addressee).map((author) => [author.session, agentOf(author)])).values()],
    idempotency,
    draft_revision: request.draft_revision ?? null,
    answers,
    attachments,
    words_at: wordsAt,
    body,
  });
  return result(store, replies().at(-1)!, false);
}
