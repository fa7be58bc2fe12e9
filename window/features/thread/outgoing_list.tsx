/** What a Send would hold, and who would get it. */
import type { VNode } from "preact";
import { answerSummary } from "../../../core/answer.ts";
import { pathOf } from "../../../core/attachments.ts";
import { rememberedText } from "../../../core/decisions.ts";
import { promptLine } from "../../../core/prose.ts";
import type { AnswerInput } from "../../../core/requests.ts";
import { pathText } from "../../../core/review/comments.ts";
import { count, oneLine } from "../../../core/text.ts";
import type { Agent, Question } from "../../../core/wire.ts";
import { Button, Time } from "../../basics/parts.tsx";
import { showQuestion } from "../../parts/focus/focus.ts";
import { viewed } from "../../state/place/viewed.ts";
import { Editor } from "../../state/threads/editor.ts";
import { OpenPrompt } from "../../state/threads/open_prompt.ts";
import { isEmpty, type Outgoing } from "../../state/threads/outgoing.ts";
import { underReview } from "../../state/threads/verdicts.ts";
import { questionId } from "../../state/unsent/savers.ts";
import { CommentLink } from "./comment_link.tsx";

/** In characters. The rest is a click away. */
const SHOWN = 200;

function answerText(answer: AnswerInput, what = answerSummary(answer)): string {
  return oneLine(what, SHOWN) + (answer.note?.trim() ? `; note: ${oneLine(answer.note, SHOWN)}` : "");
}

/** What becomes of a question that gets words and no answer. Only a script's question is literal. */
function fateOf({ literal, kind }: Question): string {
  if (!literal) return "Stays open";
  return kind === "text" ? "The script takes your words as its answer" : "No answer, which ends the script";
}

/** Names the version that a verdict is about, and leads to it. */
function JudgedFile({ editor, question }: { editor: Editor; question: Question }): VNode | null {
  const { message, file, newer } = underReview(editor, question) ?? {};
  if (!message || !file) return null;
  return (
    <button type="button" class="link clip" onClick={() => viewed.value = file}>
      {pathText(pathOf(file))} of <Time at={message.created_at} clock />
      {newer && " (an earlier version)"}
    </button>
  );
}

export function OutgoingList({ editor, outgoing }: { editor: Editor; outgoing: Outgoing }): VNode | null {
  if (isEmpty(outgoing)) return null;
  const { answers, remarks, cutShort, text, files, comments, uploading, forgets, wordsTo } = outgoing;
  const to = (agents: Agent[]): VNode => (
    <span class="to">to {agents.map((agent) => editor.nameOf(agent)).join(", ")}</span>
  );
  const readers = editor.readersOf(...wordsTo);
  const fileCount = files.length + uploading.length;
  const draft = [text.trim() && "Your words", fileCount && count(fileCount, "file")].filter(Boolean);
  const picks = [
    ...answers.map((pick) => ({ ...pick, what: undefined })),
    // A remark is part of the words.
    ...remarks.map((pick) => ({ ...pick, what: fateOf(pick.question), to: readers })),
    ...cutShort.map((pick) => ({ ...pick, what: fateOf(pick.question) })),
  ];
  return (
    <ul class="outgoing" aria-label="What Send holds">
      {picks.map(({ question, answer, what, to: agents }) => (
        <li key={questionId(question)}>
          <button type="button" class="link clip" dir="auto" onClick={() => showQuestion(question)}>
            {promptLine(question, SHOWN)}
          </button>
          <bdi class="what">{answerText(answer, what)}</bdi>
          <JudgedFile editor={editor} question={question} />
          {rememberedText(question, answer) && <span class="tag accent">Remember</span>}
          {to(agents)}
        </li>
      ))}
      {comments.map((comment, i) => (
        <li key={i}>
          <CommentLink editor={editor} comment={comment} />
          <bdi class="what clip">{oneLine(comment.text, SHOWN)}</bdi>
          {to(editor.readersOf(...[editor.commentedPost(comment) ?? []].flat()))}
        </li>
      ))}
      {draft.length > 0 && (
        <li>
          <span class="what">{draft.join(" and ")}</span>
          {forgets.length > 0 && <span class="tag accent">Deletes {count(forgets.length, "decision")}</span>}
          {to(readers)}
        </li>
      )}
    </ul>
  );
}

export function OutgoingAnswer({ prompt, keepsDraft }: { prompt: OpenPrompt; keepsDraft: boolean }): VNode {
  const comments = prompt.comments.unsent.value.length;
  const said = prompt.questions.map((question) => answerText(prompt.answerTo(question)));
  return (
    <ul class="outgoing" aria-label="What Send holds">
      <li>
        <bdi class="what">
          {said.join("; ")}
          {comments > 0 && `; ${count(comments, "comment")}, for a Deny`}
        </bdi>
        <span class="to">to {prompt.session.name}'s prompt{keepsDraft && ". Your reply stays here."}</span>
        <Button look="quiet" label="Clear" run={() => prompt.clear()} />
      </li>
    </ul>
  );
}
