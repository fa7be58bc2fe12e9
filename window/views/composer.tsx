import { Sparkles } from "lucide-preact";
import type { VNode } from "preact";
import { count, oneLine } from "../../core/text.ts";
import { send } from "../state/actions.ts";
import { type Editor, TYPING_DELAY } from "../state/editor.ts";
import { SEND_KEY } from "../state/keys.ts";
import { FieldNotes } from "./field_notes.tsx";
import { Button } from "./parts.tsx";

function progress(editor: Editor): string {
  const total = editor.questions.value.length;
  const answered = editor.answered.value.length;
  const picks = total ? `${answered} of ${count(total, "question")} answered` : "";
  const unsaved = editor.fields.map((field) => field.unsaved.value).includes(true);
  const saved = unsaved ? "Saving…" : answered || editor.draft.value.value.text ? "Saved" : "";
  return editor.sender.sending.value ? "Sending…" : [picks, saved].filter(Boolean).join(" · ");
}

export function Composer({ editor }: { editor: Editor }): VNode {
  const { draft } = editor;
  const problem = editor.sender.problem.value;
  const recommendable = editor.recommendable.length;
  return (
    <div class="composer">
      {problem && (
        <div class="problem" role="alert">
          <span>{problem.message}</span>
          {problem.remedy === "retry" && <Button label="Retry" run={() => send(editor)} />}
          {problem.remedy === "reopen" && (
            <Button
              label="Reopen and Send"
              run={() => send(editor, { reopen: true })}
            />
          )}
        </div>
      )}
      <FieldNotes field={draft} describe={({ text }) => text || "(nothing)"} />
      <div class="box">
        <textarea
          id="reply"
          rows={1}
          dir="auto"
          aria-label="Reply"
          placeholder={`Reply to ${oneLine(editor.target.value.author.name, 40)}…`}
          value={draft.value.value.text}
          onInput={({ currentTarget }) =>
            draft.edit({ ...draft.value.peek(), text: currentTarget.value }, TYPING_DELAY)}
        />
        <div class="line">
          <span class="progress">{progress(editor)}</span>
          {recommendable > 0 && (
            <Button
              look="quiet"
              icon={Sparkles}
              label="Pick recommended"
              hint="a"
              run={() => editor.takeRecommendations()}
            />
          )}
          <Button look="primary" label="Send" hint={SEND_KEY} run={() => send(editor)} />
        </div>
      </div>
    </div>
  );
}
