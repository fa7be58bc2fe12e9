/** An agent's message: where it goes, whether it is a repeat, and what it withdraws. */
import { basename } from "node:path";
import type { Upload } from "../../core/requests.ts";
import { InboxError, invalid } from "../../core/errors.ts";
import { checkTextSize, LIMITS, tooLarge } from "../../core/limits.ts";
import { parseQuestions } from "../../core/questions/parse.ts";
import { firstLine, plainLine } from "../../core/prose.ts";
import { oneLine } from "../../core/text.ts";
import type { AgentAuthor, ParsedQuestion } from "../../core/wire.ts";
import { attach } from "../../store/blobs.ts";
import type { Book } from "../../store/book.ts";
import { idempotencyOf, newId } from "../../store/ids.ts";
import type { Records } from "../../core/thread/records.ts";
import type { Store } from "../../store/history/history.ts";
import type { MessageEntry, ThreadState } from "../../core/thread/state.ts";

const DEFAULT_SUBJECT_LENGTH = 120;

export interface NewMessage {
  /** The project's root. A reply to a message goes to that message's project, and needs none. */
  root: () => string;
  author: AgentAuthor;
  body: string;
  subject?: string;
  reply_to?: string;
  thread?: string;
  idempotency_key?: string;
  supersedes?: string[];
  attachments?: Upload[];
}

export interface Posted {
  message: MessageEntry;
  questions: ParsedQuestion[];
  warnings: string[];
  replayed: boolean;
}

function readBody(body: string): { questions: ParsedQuestion[]; warnings: string[] } {
  if (!body.trim()) throw invalid("body", "The body is empty. Write the message in Markdown.");
  checkTextSize("The body", body);
  const parsed = parseQuestions(body);
  if (parsed.questions.length > LIMITS.questions) {
    throw tooLarge("The message", `${LIMITS.questions} questions`, "Ask fewer at a time.");
  }
  const crowded = parsed.questions.find(({ choices }) => choices.length > LIMITS.choices);
  if (crowded) {
    throw tooLarge(`The question on line ${crowded.line}`, `${LIMITS.choices} choices`, "Offer fewer.");
  }
  return parsed;
}

function earlierSend(book: Book, mark: string, session: string): MessageEntry | undefined {
  const keyed = book.withKeyOf(mark);
  const same = keyed.find((message) => message.idempotency === mark);
  if (same) return same;
  if (book.deletedSends.has(mark)) {
    throw new InboxError("thread_not_found", "The person deleted this message. Do not send it again.");
  }
  if (keyed.some((message) => message.author.session === session)) {
    throw new InboxError(
      "idempotency_key_reused",
      "You used this idempotency_key for other content. Use a new key.",
    );
  }
}

function withdrawn(
  store: Store,
  thread: ThreadState | undefined,
  names: string[],
  warnings: string[],
): Records["message"]["supersedes"] {
  return [...new Set(names)].flatMap((name) => {
    const [message_id = "", key] = name.split("/");
    const message = store.catalog.post(message_id);
    if (message.thread !== thread || message.kind !== "message") {
      throw invalid(
        "supersedes",
        `${message_id} is not an agent's message in this thread. Set reply_to to the message whose questions you withdraw.`,
      );
    }
    const slots = message.slots.filter((slot) => key === undefined || slot.key === key);
    if (key !== undefined && !slots.length) {
      throw new InboxError(
        "question_not_found",
        `${message_id} has no question "${oneLine(key, 40)}". read_thread lists its keys.`,
      );
    }
    for (const { key, sentIn } of slots) {
      if (sentIn) {
        warnings.push(`${message_id}/${key} was not withdrawn: the person answered it in ${sentIn.id}.`);
      }
    }
    return slots.filter((slot) => !slot.sentIn && !slot.superseded).map(({ key }) => ({ message_id, key }));
  });
}

export function postMessage(store: Store, input: NewMessage): Posted {
  const { catalog } = store;
  const { author, body, subject, reply_to, thread: name, supersedes = [], attachments = [] } = input;
  const { questions, warnings } = readBody(body);
  const parent = reply_to ? catalog.post(reply_to).thread : undefined;
  const root = parent?.project.root ?? input.root();
  const book = parent?.book ?? store.bookAt(root);

  const content = [body, subject, reply_to, name, supersedes, attachments];
  const idempotency = input.idempotency_key ? idempotencyOf(input.idempotency_key, content) : null;
  const earlier = idempotency && earlierSend(book, idempotency, author.session);
  if (earlier) return { message: earlier, questions, warnings, replayed: true };

  const thread = parent ??
    (name ? book.named(author.worktree, name).findLast((each) => !each.resolvedBy) : undefined);
  const id = newId("msg");
  const defaultSubject = (): string =>
    questions[0]
      ? plainLine(questions[0].prompt, DEFAULT_SUBJECT_LENGTH)
      : firstLine(body, DEFAULT_SUBJECT_LENGTH);
  store.commit(book.log, "message", id, {
    thread_id: thread?.id ?? id,
    project: book.project ?? { id: newId("prj"), name: basename(root) || root, root },
    subject: thread?.subject ?? (oneLine(subject ?? "", LIMITS.name) || defaultSubject()),
    thread_name: name ?? null,
    reply_to: reply_to ?? null,
    author,
    idempotency,
    supersedes: withdrawn(store, thread, supersedes, warnings),
    questions,
    attachments: attach(store, attachments),
    body,
  });
  return { message: catalog.thread(id).lastMessage, questions, warnings, replayed: false };
}
