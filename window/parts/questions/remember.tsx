/** A question's earlier answers, and the box that keeps this one. */
import { History } from "lucide-preact";
import type { VNode } from "preact";
import { rememberedText } from "../../../core/decisions.ts";
import { LIMITS } from "../../../core/limits.ts";
import type { Decision } from "../../../core/wire.ts";
import { chordText } from "../../basics/chords.ts";
import { Key } from "../../basics/parts.tsx";
import type { Props } from "./controls.tsx";

export function EarlierAnswers({ earlier }: { earlier: Decision[] }): VNode {
  return (
    <>
      {earlier.map(({ id, at, text }) => (
        <p key={id} class="stake earlier">
          <History />
          <span>
            You decided on {new Date(at).toLocaleDateString(undefined, { dateStyle: "medium" })}:{" "}
            <q dir="auto">{text}</q>
          </span>
        </p>
      ))}
    </>
  );
}

export function Remember({ picks, question, answer, earlier }: Props & { earlier: Decision[] }): VNode {
  const text = rememberedText(question, answer);
  // A tick stays with its decision, also when a newer one has been kept since.
  const replaced = answer.replaces
    ? earlier.find(({ id }) => id === answer.replaces)
    : earlier.find((each) => each.text !== text);
  return (
    <div class="remember">
      <label class="tick">
        <input
          type="checkbox"
          checked={answer.remember ?? false}
          onChange={() => picks.toggleRemember(question)}
        />
        Remember for this project
        {question.suggests_decision && <span class="tag">The agent suggests this</span>}
        <Key>{chordText("remember")}</Key>
      </label>
      {answer.remember && (
        <p>
          {!text
            ? "Nothing is kept until you answer."
            : text.length > LIMITS.decision
            ? <span class="problem">This is too long to keep: over {LIMITS.decision} characters.</span>
            : (
              <>
                New sessions will read: <q dir="auto">{text}</q>
              </>
            )}
        </p>
      )}
      {text && (replaced || answer.replaces) && (
        <label class="tick">
          <input
            type="checkbox"
            checked={Boolean(answer.replaces)}
            onChange={({ currentTarget }) =>
              picks.change(question, { replaces: currentTarget.checked ? replaced?.id : undefined })}
          />
          <span>
            Replace {replaced ? <q dir="auto">{replaced.text}</q> : "the earlier decision"}
          </span>
        </label>
      )}
    </div>
  );
}
