/** The file that a verdict is about, and whether the agent has sent a newer version of it. */
import { pathOf } from "../../../core/attachments.ts";
import { APPROVE, isReview, reviewedFile } from "../../../core/review/verdict.ts";
import type { AgentMessage, Attachment, Question } from "../../../core/wire.ts";
import { call } from "../connection/api.ts";
import type { Editor } from "./editor.ts";
import { readThread } from "./editors.ts";

export interface UnderReview {
  question: Question;
  message: AgentMessage;
  file: Attachment;
  /** Among the messages that are not folded away. */
  newer?: Attachment;
}

/** Undefined for any question but a review of a file. */
export function underReview({ agentMessages }: Editor, question: Question): UnderReview | undefined {
  const message = isReview(question) &&
    agentMessages.value.find(({ message_id }) => message_id === question.message_id);
  const file = message && reviewedFile(message.attachments);
  if (!file) return undefined;
  const newest = agentMessages.value.flatMap(({ attachments }) => attachments)
    .findLast((each) => pathOf(each) === pathOf(file));
  return { question, message, file, newer: newest?.sha256 === file.sha256 ? undefined : newest };
}

/** The files that a Send would approve. */
export function approvalsIn(editor: Editor): UnderReview[] {
  return editor.questions.value
    .filter((each) => editor.unsent.hasPick(each) && editor.unsent.answerTo(each).selected?.includes(APPROVE))
    .flatMap((each) => underReview(editor, each) ?? []);
}

/** A newer version of what is approved may lie in a fold, where the guard would not see it. */
export async function unfoldNewerVersions(editor: Editor): Promise<void> {
  const { id, thread } = editor;
  const hidden = await Promise.all(
    approvalsIn(editor).map(async ({ message, file }) => {
      if (!thread.peek().folds.some(({ last_seq }) => last_seq > message.seq)) return [];
      const { newer } = await call("GET /threads/:id/files/:file", { id, file: file.id });
      return newer && !editor.post(newer.message_id) ? [newer.message_id] : [];
    }),
  );
  if (hidden.flat().length) await readThread(id, { only: hidden.flat() });
}
