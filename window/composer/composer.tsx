import { Paperclip, Sparkles } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { count, oneLine } from "../../core/text.ts";
import { send } from "../thread/actions.ts";
import { type Editor, TYPING_DELAY } from "../thread/editor.ts";
import { attachFiles } from "./uploads.ts";
import { SEND_KEY } from "../input/keys.ts";
import { attempt } from "../ui/overlays.ts";
import { Attachments } from "../files/attachments.tsx";
import { FieldNotes } from "../unsent/field_notes.tsx";
import { Button } from "../ui/parts.tsx";

function progress(editor: Editor): string {
  const total = editor.questions.value.length;
  const answered = editor.answered.value.length;
  const picks = total ? `${answered} of ${count(total, "question")} answered` : "";
  const { text, attachments } = editor.draft.value.value;
  const unsaved = editor.fields.map((field) => field.unsaved.value).includes(true);
  const saved = unsaved ? "Saving…" : answered || text || attachments.length ? "Saved" : "";
  return editor.sender.sending.value ? "Sending…" : [picks, saved].filter(Boolean).join(" · ");
}

/** While a thread is open, a file pasted or dropped anywhere goes into its reply. */
function useDroppedFiles(editor: Editor): void {
  useLayoutEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    function take(event: Event, data: DataTransfer | null): void {
      if (!data?.files.length) return;
      event.preventDefault();
      void attempt(() => attachFiles(editor, [...data.files]));
    }
    // An office program puts a picture of the copied text beside it.
    addEventListener(
      "paste",
      (event) => event.clipboardData?.types.includes("text/rtf") || take(event, event.clipboardData),
      { signal },
    );
    addEventListener("drop", (event) => take(event, event.dataTransfer), { signal });
    addEventListener(
      "dragover",
      (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
      { signal },
    );
    return () => stop.abort();
  }, [editor]);
}

function chooseFiles(editor: Editor): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => attempt(() => attachFiles(editor, [...input.files ?? []]));
  input.click();
}

export function Composer({ editor }: { editor: Editor }): VNode {
  const { draft } = editor;
  const problem = editor.sender.problem.value;
  useDroppedFiles(editor);
  const { attachments } = draft.value.value;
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
        <Attachments
          files={attachments}
          remove={(file) =>
            draft.edit({ ...draft.value.peek(), attachments: attachments.filter((each) => each !== file) })}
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
          <Button look="icon" icon={Paperclip} label="Attach a file" run={() => chooseFiles(editor)} />
          <Button look="primary" label="Send" hint={SEND_KEY} run={() => send(editor)} />
        </div>
      </div>
    </div>
  );
}
