import { type Signal, useSignal } from "@preact/signals";
import { ChevronDown, ChevronUp, Paperclip, Sparkles } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { count } from "../../../core/text.ts";
import { chordText } from "../../basics/chords.ts";
import { Button, Failure, Key, Time } from "../../basics/parts.tsx";
import { isTouch } from "../../basics/screen.ts";
import { Attachments } from "../../parts/files/attachments.tsx";
import { focusFoldedQuestions, restFocus } from "../../parts/focus/focus.ts";
import { FieldNotes } from "../../parts/questions/field_notes.tsx";
import { linesText } from "../../parts/quoting/passages.ts";
import { resumeAndSend, send } from "../../state/actions/on_threads.ts";
import { canSteer } from "../../state/lists/sessions.ts";
import { viewed } from "../../state/place/viewed.ts";
import type { Editor } from "../../state/threads/editor.ts";
import type { OpenThread } from "../../state/threads/open_thread.ts";
import { isEmpty, type Outgoing } from "../../state/threads/outgoing.ts";
import type { Reading } from "../../state/threads/reading.ts";
import { senderOf } from "../../state/threads/sender.ts";
import type { Safety } from "../../state/unsent/field.ts";
import type { DraftValue } from "../../state/unsent/savers.ts";
import { chooseFiles, useDroppedFiles } from "./attaching.ts";
import { CommandMenu } from "./command_menu.tsx";
import { OutgoingAnswer, OutgoingList } from "./outgoing_list.tsx";
import { ReplyField } from "./reply_field.tsx";
import { Stops } from "./stops.tsx";
import { UploadList } from "./upload_list.tsx";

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

/** Who gets the words, where more than one agent has written. */
function Readers({ editor }: { editor: Editor }): VNode | null {
  const { addressable, targets: { value: targets } } = editor;
  if (addressable.length < 2) return null;
  const chosen = addressable.filter((message) => editor.reaches(targets, message));
  return (
    <fieldset class="line readers" aria-label="Who gets your words">
      <span class="count">Your words go to</span>
      {addressable.map((message) => (
        <label class="tick" key={message.message_id}>
          <input
            type="checkbox"
            checked={chosen.includes(message)}
            disabled={chosen.length === 1 && chosen[0] === message}
            onChange={() => editor.writeTo([...new Set(chosen).symmetricDifference(new Set([message]))])}
          />
          <bdi>{editor.nameOf(editor.readersOf(message)[0]!)}</bdi>
        </label>
      ))}
      <Key>{chordText("nextReader")}</Key>
    </fieldset>
  );
}

function tuckedLabel({ answers, remarks, comments, files, text }: Outgoing): string {
  const total = answers.length + remarks.length + comments.length + files.length + (text.trim() ? 1 : 0);
  return total ? `${total} to send` : "Send…";
}

/** What stands above the box: what to know before a Send, and the session's commands. */
function Notices({ reading }: { reading: Reading }): VNode {
  const { editor, answering } = reading;
  const { typed_at } = editor.thread.value;
  const problem = senderOf(editor).problem.value;
  const failure = answering ? answering.problem.value : problem?.message;
  const retry = !answering && problem?.canRetry ? () => send(reading) : undefined;
  return (
    <>
      {typed_at && (
        <p class="warning">
          <span>
            You typed in this session's terminal at <Time at={typed_at} clock />, so this may be settled.
          </span>
        </p>
      )}
      <Stops guard={reading.guard} />
      {failure && <Failure text={failure} retry={retry} />}
      <FieldNotes field={editor.unsent.draft} describe={describeDraft} />
      <CommandMenu reading={reading} />
    </>
  );
}

/** What a Send holds besides the words, and who gets it. */
function Contents({ reading, isTucked }: { reading: Reading; isTucked: Signal<boolean> }): VNode {
  const { editor, answering } = reading;
  const outgoing = senderOf(editor).outgoing.value;
  const Chevron = isTucked.value ? ChevronUp : ChevronDown;
  return (
    <>
      <button
        type="button"
        class="button tuck"
        aria-expanded={!isTucked.value}
        onClick={() => isTucked.value = !isTucked.value}
      >
        <Chevron />
        {isTucked.value ? tuckedLabel(outgoing) : "Back to the file"}
      </button>
      {answering
        ? <OutgoingAnswer prompt={answering} keepsDraft={!isEmpty(outgoing)} />
        : !reading.commands.chosen && <OutgoingList editor={editor} outgoing={outgoing} />}
      <Readers editor={editor} />
    </>
  );
}

/** What stands below the words: the files and the buttons. */
function Controls({ reading }: { reading: Reading }): VNode {
  const { editor, editor: { unsent, unsent: { uploads } }, answering } = reading;
  const { outgoing: { value: outgoing }, sending } = senderOf(editor);
  const isSending = answering ? answering.state.value === "sending" : sending.value;
  const command = answering ? undefined : reading.commands.chosen;
  const steers = !answering && !command && canSteer(editor.machine, outgoing.to);
  const isHeld = reading.refusal !== null;
  const folded = editor.thread.value.answerable - reading.asked.value.length;
  useDroppedFiles(uploads);
  // What is typed while a Send is on its way begins the next reply, and is no part of an answer that has gone.
  useLayoutEffect(() => {
    if (!isSending) return;
    reading.currentId.value = null;
    restFocus();
  }, [isSending]);
  return (
    <>
      <Attachments
        files={outgoing.files}
        remove={(at) => unsent.write({ attachments: outgoing.files.toSpliced(at, 1) })}
      />
      <UploadList uploads={uploads} />
      <div class="line">
        <span class="progress">{isSending ? "Sending…" : statusOf(editor, outgoing)}</span>
        {folded > 0 && <Button look="quiet" label={`${folded} folded away`} run={focusFoldedQuestions} />}
        {reading.recommendable.length > 0 && (
          <Button
            look="quiet"
            icon={Sparkles}
            label="Pick recommended"
            chord="recommended"
            run={() => reading.takeRecommendations()}
          />
        )}
        <Button look="icon" icon={Paperclip} label="Attach a file" run={() => chooseFiles(uploads)} />
        {steers && <Button label="Send now" isHeld={isHeld} run={() => send(reading, true)} />}
        {reading.canResume && (
          <Button
            label="Resume and send"
            isHeld={isHeld}
            run={() => resumeAndSend(reading)}
          />
        )}
        <Button
          look="primary"
          label={command ? `Run /${command.name}` : "Send"}
          chord="send"
          isHeld={isHeld}
          run={() => send(reading)}
        />
      </div>
    </>
  );
}

/** It is there before its thread is read, so that typing has somewhere to go. Its field stays when the thread comes. */
export function Composer({ opened }: { opened: OpenThread }): VNode {
  const reading = opened.reading.value;
  // Under an open file on a phone it is one line, until the person turns to it. The style sheet says where that holds.
  const isTucked = useSignal(true);
  const comments = reading?.editor.unsent.comments;
  useLayoutEffect(() => void (isTucked.value = true), [
    viewed.value,
    comments?.writingAt.value,
    comments?.wanted.value,
  ]);
  const untuck = (): void => void (isTucked.value = false);
  return (
    <div class={`composer ${!reading ? "early" : isTucked.value ? "tucked" : ""}`}>
      {reading && <Notices reading={reading} />}
      <div
        class="box"
        onInput={untuck}
        onFocusIn={({ target }) => isTouch() && target instanceof HTMLTextAreaElement && untuck()}
      >
        {reading && <Contents reading={reading} isTucked={isTucked} />}
        <ReplyField opened={opened} />
        {reading && <Controls reading={reading} />}
      </div>
    </div>
  );
}
