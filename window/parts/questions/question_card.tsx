import { useComputed, useSignal } from "@preact/signals";
import { Hourglass, OctagonPause } from "lucide-preact";
import type { VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { answerSummary, isBlank, recommendedAnswer } from "../../../core/answer.ts";
import type { AnswerInput } from "../../../core/requests.ts";
import type { Question, QuestionState } from "../../../core/wire.ts";
import { Button } from "../../basics/parts.tsx";
import { Reading } from "../../state/threads/reading.ts";
import { lineOf } from "../../state/unsent/answer_line.ts";
import { type Field, TYPING_DELAY } from "../../state/unsent/field.ts";
import { questionId } from "../../state/unsent/savers.ts";
import { releaseClicked } from "../focus/focus.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { Choices, Line, type Props } from "./controls.tsx";
import { FieldNotes } from "./field_notes.tsx";
import { EarlierAnswers, Remember } from "./remember.tsx";

const STATE_LABELS: Partial<Record<QuestionState, string>> = {
  sent: "Sent",
  superseded: "Withdrawn by the agent",
  closed: "Closed",
};

function Advice({ picks, question, locked }: Props): VNode | null {
  const { recommendation, suggested_text, choices } = question;
  // A recommendation that is only a label is already marked on its choice.
  if (!recommendation || choices.some(({ label }) => label === recommendation)) return null;
  return (
    <p class="line advice">
      <span>
        Recommended: <Markdown inline text={recommendation} />
      </span>
      {suggested_text && !locked && (
        <Button
          look="quiet"
          label="Use it"
          run={() => picks.replace(question, recommendedAnswer(question) ?? {})}
        />
      )}
    </p>
  );
}

function describe(answer: AnswerInput): string {
  return [answerSummary(answer), answer.note].filter(Boolean).join("; ");
}

/** What this browser still holds for a question that can no longer take it. */
function Leftover({ field }: { field: Field<AnswerInput> }): VNode | null {
  if (field.safety.value === "saved" || field.safety.value === "saving") return null;
  return (
    <div class="warning">
      <span>
        Not sent: <q>{describe(field.value.value)}</q>
      </span>
      <Button label="Discard" run={() => field.discard()} />
    </div>
  );
}

export function QuestionCard({ reading, question }: { reading: Reading; question: Question }): VNode {
  const [{ questions, editor: { unsent } }, picks] = [reading, reading.picksOf(question)];
  const id = questionId(question);
  // A prompt's answer is not saved, and cannot be skipped or remembered.
  const field = picks === unsent ? unsent.pick(question) : undefined;
  const locked = !questions.value.some((each) => questionId(each) === id);
  const isCurrent = useComputed(() => reading.currentId.value === id).value;
  const hasFocus = useSignal(false);
  const isSent = question.state === "sent";
  const answer = isSent ? question.answer ?? {} : picks.answerTo(question);
  const line = isSent ? lineOf(question, answer, false) : picks.line(question);
  const readOnly = locked && (isSent || !hasFocus.value);
  const props = { picks, question, answer, line, locked, readOnly };
  const earlier = locked || !field ? [] : reading.decidedOn(question);
  const noting = useSignal(false);
  const promptId = useId();
  const noteField = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => void (noting.value && noteField.current?.focus()), [noting.value]);
  const showsNote = line.part !== "note" && Boolean(noting.value || answer.note);
  /** After a choice, the line itself is the note. */
  function addNote(): void {
    picks.change(question, {});
    noting.value = picks.line(question).part !== "note";
  }

  return (
    <fieldset
      class={`question ${question.kind} ${question.state} ${locked ? "locked" : isCurrent ? "current" : ""}`}
      data-question={id}
      tabIndex={-1}
      aria-labelledby={promptId}
      onClick={({ currentTarget }) => releaseClicked(currentTarget)}
      onFocusIn={() => {
        hasFocus.value = true;
        if (!locked) reading.highlight(question);
      }}
      onFocusOut={() => hasFocus.value = false}
    >
      <div class="prompt">
        <span id={promptId}>
          <Markdown inline text={question.prompt} />
        </span>
        {question.kind === "multi" && !locked && <span class="tag">Pick any</span>}
        {locked && STATE_LABELS[question.state] && (
          <span class="tag state">
            {answer.skipped && question.state === "sent" ? "Skipped" : STATE_LABELS[question.state]}
          </span>
        )}
      </div>
      {question.context && <Markdown text={question.context} />}
      {!locked && question.stopped && (
        <p class="stake stopped">
          <OctagonPause />
          <span>
            Stopped: <Markdown inline text={question.stopped} />
          </span>
        </p>
      )}
      {!locked && question.holds_up.length > 0 && (
        <p class="stake holds">
          <Hourglass />
          <span>Holds up: {question.holds_up.join("; ")}</span>
        </p>
      )}
      <EarlierAnswers earlier={earlier} />
      {question.kind === "text" ? <Line {...props} /> : <Choices {...props} />}
      <Advice {...props} />
      {showsNote && (
        <textarea
          ref={noteField}
          rows={1}
          dir="auto"
          aria-label="Note"
          placeholder="Note…"
          readOnly={readOnly}
          value={answer.note ?? ""}
          onFocus={() => noting.value = true}
          onInput={({ currentTarget }) => picks.change(question, { note: currentTarget.value }, TYPING_DELAY)}
        />
      )}
      {!locked && field && !answer.skipped && <Remember {...props} earlier={earlier} />}
      {field && (locked ? <Leftover field={field} /> : <FieldNotes field={field} describe={describe} />)}
      {!locked && !picks.isPermission && (
        <div class="extras">
          {!showsNote && line.part !== "note" && <Button look="quiet" label="Add a note" run={addNote} />}
          {field && (
            <Button
              look="quiet"
              label={answer.skipped ? "Skipped" : "Skip"}
              chord="skip"
              pressed={answer.skipped ?? false}
              run={() => picks.toggleSkip(question)}
            />
          )}
          {field && !isBlank(answer) && <Button look="quiet" label="Clear" run={() => field.edit({})} />}
        </div>
      )}
    </fieldset>
  );
}
