/** The controls with which a question is answered. */
import type { VNode } from "preact";
import { useId } from "preact/hooks";
import type { AnswerInput } from "../../../core/requests.ts";
import type { Question } from "../../../core/wire.ts";
import { Key } from "../../basics/parts.tsx";
import { type AnswerLine, numbersOf, pickedBy } from "../../state/unsent/answer_line.ts";
import type { Picks } from "../../state/unsent/picks.ts";
import { Markdown } from "../markdown/markdown.tsx";

export interface Props {
  picks: Picks;
  question: Question;
  answer: AnswerInput;
  line: AnswerLine;
  locked: boolean;
  /** A field that is being typed in when its question is locked stays open, so that the sentence is not cut off. */
  readOnly: boolean;
}

const LABELS = { text: "Your answer", other: "Your own answer", note: "Note" };

function placeholderOf({ picks, question }: Props, part: AnswerLine["part"]): string {
  if (part === "text") return "Type your answer…";
  const numbers = question.kind === "multi" ? "numbers" : "a number";
  const words = picks.isPermission ? "a reason to deny" : part === "note" ? "a note" : "your own answer";
  return `Type ${numbers}, or ${words}…`;
}

/** The field that takes what is typed at a question. */
export function Line(props: Props): VNode {
  const { picks, question, line: { text, part }, readOnly } = props;
  return (
    <textarea
      class="typed"
      rows={1}
      dir="auto"
      aria-label={picks.isPermission ? "Reason to deny" : LABELS[part]}
      placeholder={placeholderOf(props, part)}
      readOnly={readOnly}
      value={text}
      onInput={({ currentTarget }) => picks.type(question, currentTarget.value)}
    />
  );
}

export function Choices(props: Props): VNode {
  const { picks, question, answer: { selected = [], other, note }, line, locked } = props;
  const control = {
    type: question.kind === "single" ? "radio" : "checkbox",
    name: useId(),
    disabled: locked,
  } as const;
  const numbers = numbersOf(question);
  const noteRole = line.part === "note" && note && (picks.isPermission ? "Reason" : "Note");
  const role = pickedBy(question, line.text).length ? "Picks by number" : noteRole;
  return (
    <div class="choices">
      {question.choices.map(({ label, description, recommended, settled }, i) => (
        <label class="choice" key={label}>
          <input
            {...control}
            checked={selected.includes(label)}
            onChange={() =>
              picks.choose(question, label)}
          />
          <span class="words">
            <span class="label">
              <Markdown inline text={label} />
            </span>
            {recommended && <span class="tag accent">Recommended</span>}
            {settled && <span class="tag">Agent calls this settled</span>}
            {description && (
              <span class="description">
                <Markdown inline={!description.includes("\n")} text={description} />
              </span>
            )}
          </span>
          {numbers[i] && <Key>{numbers[i]}</Key>}
        </label>
      ))}
      <div class="choice other">
        {!picks.isPermission && (
          <input
            {...control}
            aria-label="Other"
            checked={Boolean(other)}
            onChange={() => picks.toggleOther(question)}
          />
        )}
        <Line {...props} />
        {role && <span class="tag">{role}</span>}
      </div>
    </div>
  );
}
