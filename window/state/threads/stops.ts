/** What changed under the person's answer in a thread. */
import { quotedPrompt } from "../../../core/answer.ts";
import { pathOf } from "../../../core/attachments.ts";
import { pathText } from "../../../core/review/comments.ts";
import type { Stop } from "../unsent/guard.ts";
import { questionId } from "../unsent/savers.ts";
import { Editor } from "./editor.ts";
import { approvalsIn } from "./verdicts.ts";

export function stopsIn(editor: Editor): Stop[] {
  const { thread, isConversation, lostQuestions, wentOnWith, agentMessages, questions } = editor;
  const stops = lostQuestions.map((lost): Stop => {
    const asking = agentMessages.value.findLast((message) =>
      message.questions.some((each) => each === lost || questions.value.includes(each))
    );
    const instead = asking?.message_id === lost.message_id ? undefined : asking?.questions[0];
    const fate = lost.state === "closed" ? "closed" : instead ? "replaced" : "withdrawn";
    const now = instead ? ` The newest question is ${quotedPrompt(instead)}` : "";
    const text = `${quotedPrompt(lost)} was ${fate} while you were answering.${now}`;
    return { id: questionId(lost), text, instead };
  });
  for (const { question, file, newer } of approvalsIn(editor)) {
    const text = `A newer version of ${
      pathText(pathOf(file))
    } has come. Your Approve is for the earlier one.`;
    if (newer) stops.push({ id: `${questionId(question)} ${newer.id}`, text, newer });
  }
  if (wentOnWith) {
    stops.push({ id: wentOnWith.message_id, text: "The session has gone on since you began to write." });
  }
  const { resolved_by, resolved_at } = thread.value;
  const text = `${resolved_by === "agent" ? "The agent" : "You"} resolved this thread. A Send reopens it.`;
  return resolved_at && !isConversation ? [{ id: resolved_at, text }, ...stops] : stops;
}
