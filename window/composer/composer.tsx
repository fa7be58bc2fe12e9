import { Paperclip, Sparkles } from "lucide-preact";
import type { VNode } from "preact";
import { count } from "../../core/text.ts";
import { Attachments } from "../files/attachments.tsx";
import { focusFoldedQuestions } from "../input/focus.ts";
import { SEND_KEY } from "../input/key_help.tsx";
import { canSteer } from "../sessions/sessions.ts";
import { send } from "../thread/actions.ts";
import type { Editor } from "../thread/editor.ts";
import type { Reading } from "../thread/reading.ts";
import { Button, Failure, Time } from "../ui/parts.tsx";
import { type Safety, TYPING_DELAY } from "../unsent/field.ts";
import { FieldNotes } from "../unsent/field_notes.tsx";
import type { DraftValue } from "../unsent/savers.ts";
import { chooseFiles, useDroppedFiles } from "./attaching.ts";
import { isEmpty, type Outgoing, readersOf } from "./outgoing.ts";
import { OutgoingList, showQuestion } from "./outgoing_list.tsx";
import { linesText } from "./passages.ts";
import { senderOf } from "./sender.ts";
import { UploadList } from "./upload_list.tsx";
import { warningsOf } from "./warnings.ts";

/** Worst first. */
const SAFETY_TEXTS: [Safety, string][] = [
  ["tab", "Not saved: keep this tab open"],
  ["browser", "Kept in this browser"],
  ["saving", "Saving…"],
];

function statusOf({ thread, fields }: Editor, outgoing: Outgoing): string {
  const { answerable } = thread.value;
  const unsaved = SAFETY_TEXTS.find(([safety]) => fields.some((field) => field.safety.value === safety));
  return [
    answerable && `${outgoing.answers.length} of ${count(answerable, "question")} answered`,
    unsaved?.[1] ?? (outgoing.uploading.length ? "" : !isEmpty(outgoing) && "Saved"),
  ].filter(Boolean).join(" · ");
}

function describeDraft({ text, comments = [] }: DraftValue): string {
  const parts = [text, ...comments.map((each) => `on ${linesText(each)}: ${each.text}`)];
  return parts.filter(Boolean).join("; ") || "nothing, so it was sent or erased there";
}

function Warnings({ reading, canSend }: { reading: Reading; canSend: boolean }): VNode {
  const { editor } = reading;
  return (
    <div class="warnings" aria-live="assertive">
      {warningsOf(editor).map((warning) => (
        <div key={warning.id} class="warning">
          <span>{warning.text}</span>
          {warning.instead && <Button label="Show it" run={() => showQuestion(reading, warning.instead!)} />}
          {warning.reopens && canSend && (
            <Button
              label="Reopen and Send"
              run={() => send(editor, { heeded: warning })}
            />
          )}
        </div>
      ))}
    </div>
  );
}

/** The questions that take no keys, since they are not drawn. */
function FoldedQuestions({ reading }: { reading: Reading }): VNode | null {
  const folded = reading.editor.thread.value.answerable - reading.questions.value.length;
  if (folded <= 0) return null;
  return <Button look="quiet" label={`${folded} folded away`} run={focusFoldedQuestions} />;
}

export function Composer({ reading }: { reading: Reading }): VNode {
  const { editor, editor: { unsent, unsent: { draft, uploads } } } = reading;
  const { outgoing: { value: outgoing }, problem: { value: problem }, sending } = senderOf(editor);
  const { text, attachments } = draft.value.value;
  const readers = readersOf(editor, editor.target.value).map((agent) => editor.nameOf(agent));
  useDroppedFiles(uploads);
  return (
    <div class="composer">
      {editor.thread.value.typed_at && (
        <p class="warning">
          <span>
            You typed in this session's terminal at{" "}
            <Time at={editor.thread.value.typed_at} clock />, so this may be settled.
          </span>
        </p>
      )}
      <Warnings reading={reading} canSend={!isEmpty(outgoing)} />
      {problem && (
        <Failure
          text={problem.message}
          retry={problem.canRetry ? () => send(editor) : undefined}
        />
      )}
      <FieldNotes field={draft} describe={describeDraft} />
      <div class="box">
        <OutgoingList reading={reading} outgoing={outgoing} />
        <textarea
          id="reply"
          rows={1}
          dir="auto"
          aria-label="Reply"
          placeholder={`Reply to ${readers.join(", ")}…`}
          value={text}
          onInput={({ currentTarget }) => unsent.write({ text: currentTarget.value }, TYPING_DELAY)}
        />
        <Attachments
          files={attachments}
          remove={(at) => unsent.write({ attachments: attachments.toSpliced(at, 1) })}
        />
        <UploadList uploads={uploads} />
        <div class="line">
          <span class="progress">{sending.value ? "Sending…" : statusOf(editor, outgoing)}</span>
          <FoldedQuestions reading={reading} />
          {reading.recommendable.length > 0 && (
            <Button
              look="quiet"
              icon={Sparkles}
              label="Pick recommended"
              hint="a"
              run={() => reading.takeRecommendations()}
            />
          )}
          <Button look="icon" icon={Paperclip} label="Attach a file" run={() => chooseFiles(uploads)} />
          {canSteer(editor.machine, isEmpty(outgoing) ? [] : outgoing.to) && (
            <Button
              label="Send now"
              run={() => send(editor, { now: true })}
            />
          )}
          <Button look="primary" label="Send" hint={SEND_KEY} run={() => send(editor)} />
        </div>
      </div>
    </div>
  );
}
