import { useComputed, useSignal } from "@preact/signals";
import { Hourglass, OctagonPause } from "lucide-preact";
import type { VNode } from "preact";
import { useId, useLayoutEffect } from "preact/hooks";
import { answerSummary, isBlank, recommendedAnswer } from "../../core/answer.ts";
import type { AnswerInput } from "../../core/requests.ts";
import type { Question, QuestionState } from "../../core/wire.ts";
import { EarlierAnswers, Remember } from "../decisions/remember.tsx";
import { focusedQuestionId, focusIn, releaseClicked } from "../input/focus.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { Button } from "../ui/parts.tsx";
import type { Field } from "../unsent/field.ts";
import { FieldNotes } from "../unsent/field_notes.tsx";
import { questionId } from "../unsent/savers.ts";
import { Choices, type Props, Typed } from "./controls.tsx";
import type { QuestionSet } from "./question_set.ts";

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
    <p class="advice">
      <span>
        Recommended: <Markdown inline text={recommendation} />
      </span>
      {suggested_text && !locked && (
        <Button
          look="quiet"
          label="Use it"
          run={() => picks.change(question, { selected: [], ...recommendedAnswer(question) })}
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

export function QuestionCard({ set, question }: { set: QuestionSet; question: Question }): VNode {
  const { questions, picks, takes } = set;
  const id = questionId(question);
  const field = picks.pick(question);
  const locked = !questions.value.some((each) => questionId(each) === id);
  const standing =
    useComputed(() => focusedQuestionId.value === id ? "active" : set.currentId.value === id ? "current" : "")
      .value;
  const answer = question.state === "sent" ? question.answer ?? {} : picks.answerTo(question);
  const readOnly = locked && (standing !== "active" || question.state === "sent");
  const props = { picks, question, answer, locked, readOnly };
  const earlier = locked ? [] : set.decidedOn(question);
  const noting = useSignal(false);
  const promptId = useId();
  useLayoutEffect(() => {
    if (noting.value) focusIn(question, ".note");
  }, [noting.value]);

  return (
    <fieldset
      class={`question ${question.kind} ${question.state} ${locked ? "locked" : standing}`}
      data-question={id}
      tabIndex={-1}
      aria-labelledby={promptId}
      onClick={({ currentTarget }) => releaseClicked(currentTarget)}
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
      {question.kind === "text"
        ? <Typed {...props} part="text" />
        : <Choices {...props} takesOther={takes.other} />}
      <Advice {...props} />
      {(noting.value || answer.note) && (
        <div onFocusIn={() => noting.value = true}>
          <Typed {...props} part="note" />
        </div>
      )}
      {!locked && takes.remember && !answer.skipped && <Remember {...props} earlier={earlier} />}
      {locked ? <Leftover field={field} /> : <FieldNotes field={field} describe={describe} />}
      {!locked && (
        <div class="extras">
          {!noting.value && !answer.note && (
            <Button
              look="quiet"
              label={takes.other ? "Add a note" : "Give a reason to deny"}
              run={() => noting.value = true}
            />
          )}
          {takes.skip && (
            <Button
              look="quiet"
              label={answer.skipped ? "Skipped" : "Skip"}
              pressed={answer.skipped ?? false}
              run={() => picks.toggleSkip(question)}
            />
          )}
          {!isBlank(answer) && <Button look="quiet" label="Clear" run={() => field.edit({})} />}
        </div>
      )}
    </fieldset>
  );
}
