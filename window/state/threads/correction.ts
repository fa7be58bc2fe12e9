/** Follow-ups to a reply. Each is about one part of it, and goes only to those who got that part. */
import { answerSummary, quotedPrompt } from "../../../core/answer.ts";
import { sameQuestionKey } from "../../../core/decisions.ts";
import { blockQuote, oneLine } from "../../../core/text.ts";
import type { Reply, SentComment } from "../../../core/wire.ts";
import { type Addressee, Editor } from "./editor.ts";
import { readThread } from "./editors.ts";
import { takingBack } from "./outgoing.ts";

type Said = Reply["answers"][number];

async function begin(editor: Editor, postIds: string[], paragraph: string): Promise<void> {
  if (postIds.some((id) => !editor.post(id))) await readThread(editor.id, { only: postIds });
  const posts = postIds.flatMap((id) => editor.post(id) ?? []);
  const sessionsOf = (to: Addressee[]): string =>
    editor.readersOf(...to).map(({ session }) => session).sort().join();
  if (
    editor.unsent.draft.value.peek().text.trim() && sessionsOf(posts) !== sessionsOf(editor.targets.peek())
  ) {
    throw new Error("Your draft is for another agent. Send or erase it first.");
  }
  editor.unsent.append(`${paragraph}\n\n`);
  editor.writeTo(posts);
}

function quoted(texts: string[]): string {
  return blockQuote(oneLine(texts.filter(Boolean).join("; "), 200));
}

/** It also takes back the decision that the answer made. */
export function correctAnswer(editor: Editor, answer: Said): Promise<void> {
  const made = editor.thread.peek().decided.filter(({ thread_id, question_key }) =>
    answer.remember && thread_id === editor.id && question_key === sameQuestionKey(answer)
  );
  const heading = `Correction to my answer to ${quotedPrompt(answer)}:\n${quoted([answerSummary(answer)])}`;
  return begin(editor, [answer.message_id], [heading, ...made.slice(0, 1).map(takingBack)].join("\n\n"));
}

export function correctWords(editor: Editor, { message_id, words, attachments }: Reply): Promise<void> {
  return begin(
    editor,
    [message_id],
    `Correction to my reply:\n${quoted([words, ...attachments.map(({ name }) => name)])}`,
  );
}

export function correctComment(editor: Editor, { message_id, text }: SentComment): Promise<void> {
  return begin(editor, [message_id], `Correction to my comment:\n${quoted([text])}`);
}
