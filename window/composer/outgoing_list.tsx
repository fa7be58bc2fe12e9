/** What a Send would hold, and who would get it. */
import type { VNode } from "preact";
import { answerSummary } from "../../core/answer.ts";
import { rememberedText } from "../../core/decisions.ts";
import { promptLine } from "../../core/prose.ts";
import { count, oneLine } from "../../core/text.ts";
import type { Agent, Question } from "../../core/wire.ts";
import { viewed } from "../files/files.ts";
import { focusQuestion } from "../input/focus.ts";
import { CommentLink } from "../review/comment_link.tsx";
import type { Reading } from "../thread/reading.ts";
import { questionId } from "../unsent/savers.ts";
import { isEmpty, type Outgoing } from "./outgoing.ts";

/** In characters. The rest is a click away. */
const SHOWN = 200;

/** Goes to a question, also to one in the part of a long message that is not drawn yet. */
export function showQuestion(reading: Reading, question: Question): void {
  // On a phone an open file takes the messages' place.
  if (!document.querySelector(".messages")?.checkVisibility()) viewed.value = null;
  reading.drawWhole(question.message_id);
  requestAnimationFrame(() => focusQuestion(question));
}

export function OutgoingList({ reading, outgoing }: { reading: Reading; outgoing: Outgoing }): VNode | null {
  if (isEmpty(outgoing)) return null;
  const { answers, remarks, text, files, comments, uploading, to } = outgoing;
  const names = (agents: Agent[]): string => agents.map((agent) => reading.editor.nameOf(agent)).join(", ");
  const fileCount = files.length + uploading.length;
  const draft = [text.trim() && "Your words", fileCount && count(fileCount, "file")].filter(Boolean);
  const picks = [
    ...answers.map((pick) => ({ ...pick, what: answerSummary(pick.answer) })),
    // A remark goes with the words, which everybody gets.
    ...remarks.map((pick) => ({ ...pick, what: "Stays open", to })),
  ];
  return (
    <ul class="outgoing" aria-label="What Send holds">
      {picks.map(({ question, answer, answer: { note }, what, to }) => (
        <li key={questionId(question)}>
          <button type="button" class="link clip" dir="auto" onClick={() => showQuestion(reading, question)}>
            {promptLine(question, SHOWN)}
          </button>
          <bdi class="what">{oneLine(what, SHOWN)}{note?.trim() && `; note: ${oneLine(note, SHOWN)}`}</bdi>
          {rememberedText(question, answer) && <span class="tag accent">Remember</span>}
          <span class="to">to {names(to)}</span>
        </li>
      ))}
      {comments.map((comment, i) => (
        <li key={i}>
          <CommentLink editor={reading.editor} comment={comment} />
          <bdi class="what clip">{oneLine(comment.text, SHOWN)}</bdi>
          <span class="to">to {names(to)}</span>
        </li>
      ))}
      {draft.length > 0 && (
        <li>
          <span class="what">{draft.join(" and ")}</span>
          <span class="to">to {names(to)}</span>
        </li>
      )}
    </ul>
  );
}
