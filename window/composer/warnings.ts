/** What changed under the person's answer. The composer says each, and each stops Send once. */
import { quotedPrompt } from "../../core/answer.ts";
import { isEmptyDraft } from "../../core/states.ts";
import type { Question } from "../../core/wire.ts";
import type { Editor } from "../thread/editor.ts";
import { questionId } from "../unsent/savers.ts";

export interface Warning {
  id: string;
  text: string;
  /** The question that is asked now. */
  instead?: Question;
  /** Whether a Send would reopen the thread. */
  reopens?: boolean;
}

export function resolvedWarning({ thread }: Editor): Warning | null {
  const { resolved_by, resolved_at } = thread.value;
  if (!resolved_by) return null;
  return {
    id: `${resolved_at}`,
    text: `${resolved_by === "agent" ? "The agent" : "You"} resolved this thread.`,
    reopens: true,
  };
}

function questionWarnings({ lostQuestions, agentMessages, questions, unsent }: Editor): Warning[] {
  // A pick is on its own question's card, so with nothing but picks the person has answered what they saw.
  const hasOnlyPicks = isEmptyDraft(unsent.draft.value.value) &&
    questions.value.some((each) => unsent.hasPick(each));
  return lostQuestions.value.filter((lost) => !hasOnlyPicks || unsent.hasPick(lost)).map((lost) => {
    const asking = agentMessages.value.findLast((message) =>
      message.questions.some((each) => each === lost || questions.value.includes(each))
    );
    const instead = asking?.message_id === lost.message_id ? undefined : asking?.questions[0];
    const fate = lost.state === "closed" ? "closed" : instead ? "replaced" : "withdrawn";
    const now = instead ? ` The newest question is ${quotedPrompt(instead)}` : "";
    return {
      id: questionId(lost),
      text: `${quotedPrompt(lost)} was ${fate} while you were answering.${now}`,
      instead,
    };
  });
}

export function warningsOf(editor: Editor): Warning[] {
  return [resolvedWarning(editor) ?? [], questionWarnings(editor)].flat();
}
