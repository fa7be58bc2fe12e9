/** The controls with which a question is answered. */
import type { VNode } from "preact";
import { useId } from "preact/hooks";
import type { AnswerInput } from "../../core/requests.ts";
import type { Question } from "../../core/wire.ts";
import { focusIn } from "../input/focus.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { Key } from "../ui/parts.tsx";
import { TYPING_DELAY } from "../unsent/field.ts";
import type { Picks } from "../unsent/picks.ts";

export interface Props {
  picks: Picks;
  question: Question;
  answer: AnswerInput;
  locked: boolean;
  /** A field that is being typed in when its question is locked stays open, so that the sentence is not cut off. */
  readOnly: boolean;
}

export function Choices(
  { picks, question, answer, locked, readOnly, takesOther }: Props & { takesOther: boolean },
): VNode {
  const { selected = [], other = "" } = answer;
  const single = question.kind === "single";
  const control = { type: single ? "radio" : "checkbox", name: useId(), disabled: locked } as const;
  const hint = (number: number): VNode | false => number <= 9 && <Key>{number}</Key>;
  const writeOther = (other: string): void =>
    picks.change(question, { other, ...(single && other && { selected: [] }) }, TYPING_DELAY);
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
          {hint(i + 1)}
        </label>
      ))}
      {takesOther && (
        <div class="choice other">
          <input
            {...control}
            aria-label="Other"
            checked={other !== ""}
            onClick={(event) => {
              if (other && !single) return writeOther("");
              event.preventDefault();
              focusIn(question, ".typed");
            }}
          />
          <input
            class="typed"
            type="text"
            aria-label="Your own answer"
            placeholder="Other…"
            readOnly={readOnly}
            value={other}
            onInput={({ currentTarget }) => writeOther(currentTarget.value)}
          />
          {hint(question.choices.length + 1)}
        </div>
      )}
    </div>
  );
}

export function Typed(
  { picks, question, answer, readOnly, part }: Props & { part: "text" | "note" },
): VNode {
  const label = part === "text" ? "Your answer" : "Note";
  return (
    <textarea
      class={part === "text" ? "typed" : "note"}
      rows={1}
      dir="auto"
      aria-label={label}
      placeholder={`${label}…`}
      readOnly={readOnly}
      value={answer[part] ?? ""}
      onInput={({ currentTarget }) => picks.change(question, { [part]: currentTarget.value }, TYPING_DELAY)}
    />
  );
}
