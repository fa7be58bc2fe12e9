/** What a Send holds. The composer lists this, and the request is made from it and from nothing else. */
import { isDecided, quotedPrompt } from "../../core/answer.ts";
import type { AnswerInput, Comment, SendRequest } from "../../core/requests.ts";
import { distinctAgents, isReply } from "../../core/posts.ts";
import type { Agent, Message, Question, Reply } from "../../core/wire.ts";
import type { Shown } from "../files/files.ts";
import { commentsKey } from "../review/comments.ts";
import type { Editor } from "../thread/editor.ts";
import { answerKey, filesKey, questionId } from "../unsent/savers.ts";

export interface OutgoingPick {
  question: Question;
  answer: AnswerInput;
  to: Agent[];
}

export interface Outgoing {
  answers: OutgoingPick[];
  /** Notes with no choice. They go as words, and leave their questions open. */
  remarks: OutgoingPick[];
  text: string;
  files: Shown[];
  comments: Comment[];
  /** The names of the files that are still on their way into `files`. */
  uploading: string[];
  /** The post that it replies to. */
  replyTo: string;
  /** Everybody who gets a part. Each gets the words, the files and the comments. */
  to: Agent[];
}

/** Who gets what is written to a post. */
export function readersOf({ thread }: Editor, post: Message): Agent[] {
  const agents = isReply(post) ? post.deliveries.map(({ to }) => to) : [post.author];
  const heirs = new Map(Object.entries(thread.value.heirs));
  return distinctAgents(agents.map((agent) => heirs.get(agent.session) ?? agent));
}

export function outgoingOf(editor: Editor): Outgoing {
  const { unsent, target } = editor;
  const messages = new Map(editor.agentMessages.value.map((message) => [message.message_id, message]));
  const picks = editor.questions.value.filter((question) => unsent.hasPick(question)).map((question) => (
    { question, answer: unsent.answerTo(question), to: readersOf(editor, messages.get(question.message_id)!) }
  ));
  const { text, attachments: files, comments = [] } = unsent.draft.value.value;
  const commented = comments.flatMap((each) => editor.fileOf(each)?.message ?? []);
  const uploading = unsent.uploads.queue.value.map(({ name }) => name);
  const hasDraft = Boolean(text.trim() || files.length || uploading.length);
  return {
    answers: picks.filter(({ answer }) => isDecided(answer)),
    remarks: picks.filter(({ answer }) => !isDecided(answer)),
    text,
    files,
    comments,
    uploading,
    replyTo: (!hasDraft && picks.at(-1)?.question || target.value).message_id,
    to: distinctAgents([
      ...picks.flatMap(({ to }) => to),
      ...commented.flatMap((message) => readersOf(editor, message)),
      ...hasDraft ? readersOf(editor, target.value) : [],
    ]),
  };
}

export function isEmpty({ answers, remarks, text, files, comments, uploading }: Outgoing): boolean {
  return !text.trim() && [answers, remarks, files, comments, uploading].every(({ length }) => !length);
}

/** Whether the composer shows the same for both. An upload that has ended is the same file still. */
export function isSame(a: Outgoing, b: Outgoing): boolean {
  const keyOf = ({ answers, remarks, text, files, comments, uploading, replyTo, to }: Outgoing): string =>
    JSON.stringify([
      [...answers, ...remarks].map(({ question, answer }) => [questionId(question), answerKey(answer)]),
      [text, ...files.map(({ name }) => name), ...uploading],
      commentsKey(comments),
      [replyTo, ...to.map(({ session }) => session)],
    ]);
  return keyOf(a) === keyOf(b);
}

function wordsOf({ text, remarks }: Outgoing): string {
  const notes = remarks.map(({ question, answer }) => `On ${quotedPrompt(question)}: ${answer.note?.trim()}`);
  return [text.trimEnd(), ...notes].filter(Boolean).join("\n\n");
}

export function requestOf({ unsent, thread }: Editor, outgoing: Outgoing, key: string): SendRequest {
  return {
    idempotency_key: key,
    words: wordsOf(outgoing),
    questions: outgoing.answers.map(({ question, answer }) => (
      { message_id: question.message_id, key: question.key, revision: unsent.pick(question).revision, answer }
    )),
    attachments: outgoing.files.map(({ sha256, name }) => ({ sha256, name })),
    comments: outgoing.comments,
    also_to: outgoing.remarks.map(({ question }) => question.message_id),
    draft_revision: unsent.draft.revision,
    known_seq: thread.peek().messages.at(-1)?.seq,
  };
}

/** Whether a stored reply is what this Send would make. */
export function isStoredAs(outgoing: Outgoing, { words, answers, attachments, comments }: Reply): boolean {
  return words.trim() === wordsOf(outgoing).trim() && filesKey(attachments) === filesKey(outgoing.files) &&
    `${comments?.map(({ text }) => text) ?? ""}` === `${outgoing.comments.map(({ text }) => text)}` &&
    `${answers.map(answerKey)}` === `${outgoing.answers.map(({ answer }) => answerKey(answer))}`;
}
