/** What a Send holds. The composer lists this, and the request is made from it and from nothing else. */
import { isDecided, quotedPrompt } from "../../../core/answer.ts";
import type { AnswerInput, Comment, SendRequest } from "../../../core/requests.ts";
import type { Agent, Decision, Question, Reply } from "../../../core/wire.ts";
import type { Shown } from "../place/viewed.ts";
import { commentsKey } from "../unsent/comments.ts";
import { answerKey, filesKey, questionId } from "../unsent/savers.ts";
import type { Addressee, Editor } from "./editor.ts";

export interface OutgoingPick {
  question: Question;
  answer: AnswerInput;
  to: Agent[];
}

export interface Outgoing {
  answers: OutgoingPick[];
  /** Notes with no choice. They go as words, and answer nothing. */
  remarks: OutgoingPick[];
  /** The questions of scripts that get words and no answer. A script takes one reply, so it then ends. */
  cutShort: OutgoingPick[];
  text: string;
  files: Shown[];
  comments: Comment[];
  /** The names of the files that are still on their way into `files`. */
  uploading: string[];
  /** The decisions that the words take back. */
  forgets: Decision[];
  /** The posts whose readers get the words, the remarks and the files. */
  wordsTo: Addressee[];
  /** Everybody who gets a part. */
  to: Agent[];
}

/** The sentence with which a correction takes a decision back. Erasing it from the draft keeps the decision. */
export function takingBack({ text }: Decision): string {
  return `I take back the decision “${text}”.`;
}

export function outgoingOf(editor: Editor, text: string = editor.unsent.draft.value.value.text): Outgoing {
  const { unsent, thread, questions, targets } = editor;
  const askedIn = ({ question }: Pick<OutgoingPick, "question">): Addressee =>
    editor.post(question.message_id)!;
  const pickOf = (question: Question): OutgoingPick => (
    { question, answer: unsent.answerTo(question), to: editor.readersOf(askedIn({ question })) }
  );
  const picks = questions.value.filter((question) => unsent.hasPick(question)).map(pickOf);
  const remarks = picks.filter(({ answer }) => !isDecided(answer));
  const { attachments: files, comments = [] } = unsent.draft.value.value;
  const uploading = unsent.uploads.queue.value.map(({ name }) => name);
  const hasWords = Boolean(text.trim() || files.length || uploading.length);
  const wordsTo = [...hasWords ? targets.value : [], ...remarks.map(askedIn)];
  const commented = comments.flatMap((each) => editor.commentedPost(each) ?? []);
  const addressed = [...picks.map(askedIn), ...commented, ...wordsTo];
  return {
    answers: picks.filter(({ answer }) => isDecided(answer)),
    remarks,
    cutShort: questions.value.filter((question) => question.literal && !unsent.hasPick(question))
      .map(pickOf).filter((pick) => editor.reaches(addressed, askedIn(pick))),
    text,
    files,
    comments,
    uploading,
    forgets: thread.value.decided.filter((decision) => text.includes(takingBack(decision))),
    wordsTo,
    to: editor.readersOf(...addressed),
  };
}

/** The post that a Send replies to. */
export function replyToOf({ targets }: Editor, { wordsTo, answers }: Outgoing): string {
  return (wordsTo[0] ?? answers.at(-1)?.question ?? targets.peek()[0]!).message_id;
}

export function isEmpty({ answers, remarks, text, files, comments, uploading }: Outgoing): boolean {
  return !text.trim() && [answers, remarks, files, comments, uploading].every(({ length }) => !length);
}

/** Whether the composer shows the same for both. An upload that has ended is the same file still. */
export function isSame(a: Outgoing, b: Outgoing): boolean {
  const keyOf = ({ answers, remarks, text, files, comments, uploading, wordsTo, to }: Outgoing): string =>
    JSON.stringify([
      [...answers, ...remarks].map(({ question, answer }) => [questionId(question), answerKey(answer)]),
      [text, ...files.map(({ name }) => name), ...uploading],
      commentsKey(comments),
      [...wordsTo.map(({ message_id }) => message_id), ...to.map(({ session }) => session)],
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
    words_to: outgoing.wordsTo.map(({ message_id }) => message_id),
    forgets: outgoing.forgets.map(({ id }) => id),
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
