/** An agent's message: where it goes, whether it is a repeat, and what it withdraws. */
import { InboxError, invalid } from "../../core/errors.ts";
import { checkTextSize, LIMITS, tooLarge } from "../../core/limits.ts";
import { firstLine, promptLine } from "../../core/prose.ts";
import { type Parsed, parseQuestions } from "../../core/questions/parse.ts";
import { scriptQuestion } from "../../core/questions/script.ts";
import type { ScriptQuestion, Upload } from "../../core/requests.ts";
import { questionName } from "../../core/reply_text.ts";
import { oneLine } from "../../core/text.ts";
import type { Records } from "../../core/thread/records.ts";
import { isUnsettled, type MessageState, type ThreadState } from "../../core/thread/state.ts";
import type { AgentAuthor, ParsedQuestion } from "../../core/wire.ts";
import { idempotencyOf, newId, threadNameHash } from "../../store/ids.ts";
import type { Inbox } from "../inbox.ts";
import { newProject, projectIn } from "../projects.ts";
import { guideWarnings } from "../reviews/guide_warnings.ts";
import { anonymousSession } from "../sessions/anonymous.ts";
import { attachWithPaths } from "./attachments.ts";
import { findPost, justWritten, projectOf, threadOf } from "./find.ts";
import { subjectForAgents } from "./views.ts";

const DEFAULT_SUBJECT_LENGTH = 120;

export interface NewMessage {
  /** The project's root. A reply to a message goes to that message's project, and needs none. */
  root: () => string;
  /** Its session is undefined for a caller that names none. */
  author: Omit<AgentAuthor, "session"> & { session?: string };
  body: string;
  /** A script's question. When it is set, the body is not searched for question blocks. */
  question?: ScriptQuestion;
  subject?: string;
  reply_to?: string;
  thread?: string;
  idempotency_key?: string;
  supersedes?: string[];
  attachments?: Upload[];
}

export interface Posted {
  message: MessageState;
  questions: ParsedQuestion[];
  warnings: string[];
  replayed: boolean;
}

function readBody({ body, question }: NewMessage): Parsed {
  if (!body.trim()) throw invalid("body", "The body is empty. Write the message in Markdown.");
  checkTextSize("The body", body);
  const parsed = question
    ? { body, questions: [scriptQuestion(question, body)], warnings: [] }
    : parseQuestions(body);
  if (parsed.questions.length > LIMITS.questions) {
    throw tooLarge("The message", `${LIMITS.questions} questions`, "Ask fewer at a time.");
  }
  const crowded = parsed.questions.find(({ choices }) => choices.length > LIMITS.choices);
  if (crowded) {
    throw tooLarge(`The question on line ${crowded.line}`, `${LIMITS.choices} choices`, "Offer fewer.");
  }
  return parsed;
}

function earlierSend(
  { index }: Inbox,
  folder: string,
  idempotency: string,
  session?: string,
): MessageState | undefined {
  const keyed = index.messagesWithKey(folder, idempotency);
  const same = keyed.find((message) => message.idempotency === idempotency);
  if (same) return same;
  if (index.wasDeleted(idempotency, folder)) {
    throw new InboxError("thread_not_found", "The person deleted this message. Do not send it again.");
  }
  if (keyed.some((message) => message.session === session)) {
    throw new InboxError(
      "idempotency_key_reused",
      "You used this idempotency_key for other content. Use a new key.",
    );
  }
}

function withdrawn(
  inbox: Inbox,
  thread: ThreadState | undefined,
  names: string[],
  warnings: string[],
): Records["message"]["supersedes"] {
  return [...new Set(names)].flatMap((name) => {
    const [message_id = "", key] = name.split("/");
    const message = findPost(inbox, message_id);
    if (message.threadId !== thread?.id || message.kind !== "message") {
      throw invalid(
        "supersedes",
        `${message_id} is not an agent's message in this thread. Set reply_to to the message whose questions you withdraw.`,
      );
    }
    const named = message.questions.map((facts, i) => ({ ...facts, name: questionName({ position: i + 1 }) }))
      .filter((question) => key === undefined || question.key === key || question.name === key.toUpperCase());
    if (key !== undefined && !named.length) {
      throw new InboxError(
        "question_not_found",
        `${message_id} has no question "${oneLine(key, 40)}". read_thread lists them as Q1, Q2 and so on.`,
      );
    }
    for (const { name, sentIn } of named) {
      if (sentIn) {
        warnings.push(`${message_id}/${name} was not withdrawn: the person answered it in ${sentIn.id}.`);
      }
    }
    return named.filter(isUnsettled).map(({ key }) => ({ message_id, key }));
  });
}

export function postMessage(inbox: Inbox, input: NewMessage): Posted {
  const { body, questions, warnings } = readBody(input);
  const { history, index } = inbox;
  const { author, subject, reply_to, thread: name, supersedes = [], attachments = [] } = input;
  const parent = reply_to ? threadOf(inbox, findPost(inbox, reply_to)) : undefined;
  const root = parent ? projectOf(inbox, parent.id).root : input.root();
  const folder = (parent && index.folderOf(parent.id)) ?? history.folderAt(root);

  // Without the paths, a repeat also matches a send whose shim did not give them.
  const files = attachments.map(({ path: _, ...file }) => file);
  const content = [input.body, subject, reply_to, name, supersedes, files];
  const idempotency = input.idempotency_key ? idempotencyOf(input.idempotency_key, content) : null;
  const earlier = idempotency && earlierSend(inbox, folder, idempotency, author.session);
  if (earlier) return { message: earlier, questions, warnings, replayed: true };

  const thread = parent ??
    (name
      ? index.threadsNamed(folder, threadNameHash(author.worktree, name)).find((each) => !each.resolvedBy)
      : undefined);
  const id = newId("msg");
  const defaultSubject = (): string =>
    questions[0] ? promptLine(questions[0], DEFAULT_SUBJECT_LENGTH) : firstLine(body, DEFAULT_SUBJECT_LENGTH);
  const record = {
    thread_id: thread?.id ?? id,
    project: projectIn(inbox, folder) ?? newProject(root),
    subject: thread
      ? subjectForAgents(inbox, thread)
      : oneLine(subject ?? "", LIMITS.name) || defaultSubject(),
    thread_name: name ?? null,
    reply_to: reply_to ?? null,
    author: { ...author, session: author.session ?? anonymousSession(thread?.id ?? id) },
    idempotency,
    supersedes: withdrawn(inbox, thread, supersedes, warnings),
    questions,
    attachments: attachWithPaths(inbox, attachments),
    body,
  };
  warnings.push(...guideWarnings(inbox, body, record.attachments));
  history.append({ kind: "message", id, record });
  return { message: justWritten(inbox, id), questions, warnings, replayed: false };
}
