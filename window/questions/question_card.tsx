import { useComputed, useSignal } from "@preact/signals";
import { Hourglass, OctagonPause } from "lucide-preact";
import type { VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { answerSummary, isBlank, recommendedAnswer } from "../../core/answer.ts";
import type { AnswerInput } from "../../core/requests.ts";
import type { Question, QuestionState } from "../../core/wire.ts";
import { type Editor, TYPING_DELAY } from "../thread/editor.ts";
import { questionId } from "../unsent/savers.ts";
import { FieldNotes } from "../unsent/field_notes.tsx";
import { Markdown } from "../markdown/markdown.tsx";
import { Button, Key } from "../ui/parts.tsx";

const STATE_LABELS: Partial<Record<QuestionState, string>> = {
  sent: "Sent",
  superseded: "Withdrawn by the agent",
  closed: "Closed",
};

/**
 * Once a question is locked its text fields turn read-only and stay, since one that lost the focus
 * would turn the rest of the person's sentence into commands.
 */
interface Props {
  editor: Editor;
  question: Question;
  answer: AnswerInput;
  locked: boolean;
}

function Choices({ editor, question, answer, locked }: Props): VNode {
  const { selected = [], other = "" } = answer;
  const single = question.kind === "single";
  const control = { type: single ? "radio" : "checkbox", name: useId(), disabled: locked } as const;
  const otherText = useRef<HTMLInputElement>(null);
  const hint = (number: number): VNode | false => number <= 9 && <Key>{number}</Key>;
  const writeOther = (other: string): void =>
    editor.change(question, { other, ...(single && other && { selected: [] }) }, TYPING_DELAY);
  return (
    <div class="choices">
      {question.choices.map(({ label, description, recommended, settled }, i) => (
        <label class="choice" key={label}>
          <input
            {...control}
            checked={selected.includes(label)}
            onChange={() =>
              editor.choose(question, label)}
          />
          <span class="words">
            <span class="label">
              <Markdown inline text={label} />
            </span>
            {recommended && <span class="tag accent">Recommended</span>}
            {settled && <span class="tag">Agent calls this settled</span>}
            {description && (
              <span class="description">
                <Markdown inline text={description} />
              </span>
            )}
          </span>
          {hint(i + 1)}
        </label>
      ))}
      <div class="choice other">
        <input
          {...control}
          aria-label="Other"
          checked={other !== ""}
          onClick={(event) => {
            if (other && !single) return writeOther("");
            event.preventDefault();
            otherText.current?.focus();
          }}
        />
        <input
          ref={otherText}
          class="typed"
          type="text"
          aria-label="Your own answer"
          placeholder="Other…"
          readOnly={locked}
          value={other}
          onInput={({ currentTarget }) => writeOther(currentTarget.value)}
        />
        {hint(question.choices.length + 1)}
      </div>
    </div>
  );
}

function Typed({ editor, question, answer, locked, part }: Props & { part: "text" | "note" }): VNode {
  const label = part === "text" ? "Your answer" : "Note";
  return (
    <textarea
      class={part === "text" ? "typed" : "note"}
      rows={1}
      dir="auto"
      aria-label={label}
      placeholder={`${label}…`}
      readOnly={locked}
      value={answer[part] ?? ""}
      onInput={({ currentTarget }) => editor.change(question, { [part]: currentTarget.value }, TYPING_DELAY)}
    />
  );
}

function Advice({ editor, question, locked }: Props): VNode | null {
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
          run={() => editor.change(question, { selected: [], ...recommendedAnswer(question) })}
        />
      )}
    </p>
  );
}

export function QuestionCard({ editor, question }: { editor: Editor; question: Question }): VNode {
  const id = questionId(question);
  const field = editor.pick(question);
  const locked = !editor.questions.value.some((each) => questionId(each) === id);
  const active = useComputed(() => editor.activeId.value === id).value && !locked;
  const answer = question.state === "sent" ? question.answer ?? {} : field.value.value;
  const props = { editor, question, answer, locked };
  const noting = useSignal(false);
  const card = useRef<HTMLFieldSetElement>(null);
  const promptId = useId();

  const wasActive = useRef(active);
  useLayoutEffect(() => {
    if (active && !wasActive.current) card.current?.scrollIntoView({ block: "nearest" });
    wasActive.current = active;
  }, [active]);
  useLayoutEffect(() => {
    if (noting.value) card.current?.querySelector<HTMLElement>(".note")?.focus();
  }, [noting.value]);

  return (
    <fieldset
      ref={card}
      class={`question ${question.state} ${active ? "active" : ""} ${locked ? "locked" : ""}`}
      aria-labelledby={promptId}
      onFocusIn={() => {
        // Scrolling now would move the control from under the pointer.
        if (!locked) [wasActive.current, editor.activeId.value] = [true, id];
      }}
    >
      <div class="prompt">
        <span id={promptId}>
          <Markdown inline text={question.prompt} />
        </span>
        {question.kind === "multi" && !locked && <span class="tag">Pick any</span>}
        {locked && (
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
      {question.kind === "text" ? <Typed {...props} part="text" /> : <Choices {...props} />}
      <Advice {...props} />
      {(noting.value || answer.note) && (
        <div onFocusIn={() => noting.value = true}>
          <Typed {...props} part="note" />
        </div>
      )}
      {!locked && (
        <FieldNotes
          field={field}
          describe={(theirs) => [answerSummary(theirs), theirs.note].filter(Boolean).join("; ")}
        />
      )}
      {!locked && (
        <div class="extras">
          {!noting.value && !answer.note && (
            <Button
              look="quiet"
              label="Add a note"
              run={() => noting.value = true}
            />
          )}
          <Button
            look="quiet"
            label={answer.skipped ? "Skipped" : "Skip"}
            pressed={answer.skipped ?? false}
            run={() => editor.toggleSkip(question)}
          />
          {!isBlank(answer) && <Button look="quiet" label="Clear" run={() => field.edit({})} />}
        </div>
      )}
    </fieldset>
  );
}
