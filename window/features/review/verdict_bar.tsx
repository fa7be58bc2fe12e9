import { Check, Undo2 } from "lucide-preact";
import type { VNode } from "preact";
import { APPROVE, VERDICTS } from "../../../core/review/verdict.ts";
import { Button } from "../../basics/parts.tsx";
import { type Shown, viewed } from "../../state/place/viewed.ts";
import type { Editor } from "../../state/threads/editor.ts";
import { underReview } from "../../state/threads/verdicts.ts";

/** The choices of the review question that is about this file. A pick here is that question's own, and goes with Send. */
export function VerdictBar({ editor, file }: { editor: Editor; file: Shown }): VNode | null {
  const asked = editor.questions.value.map((each) => underReview(editor, each))
    .findLast((each) => each?.file.id === file.id);
  if (!asked) return null;
  const [{ question, newer }, { unsent }] = [asked, editor];
  const { selected = [] } = unsent.answerTo(question);
  return (
    <div class="line verdict-bar" role="group" aria-label="Your verdict">
      {newer && <Button look="quiet" label="Open the newer version" run={() => viewed.value = newer} />}
      {VERDICTS.map((label) => (
        <Button
          key={label}
          icon={label === APPROVE ? Check : Undo2}
          label={label}
          pressed={selected.includes(label)}
          run={() => unsent.replace(question, { selected: selected.includes(label) ? [] : [label] })}
        />
      ))}
    </div>
  );
}
