import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isTouch } from "../../basics/screen.ts";
import { earlyWords, type OpenThread } from "../../state/threads/open_thread.ts";
import type { Reading } from "../../state/threads/reading.ts";
import { senderOf } from "../../state/threads/sender.ts";
import { TYPING_DELAY } from "../../state/unsent/field.ts";

function placeholderOf({ editor, undecided }: Reading): string {
  const readers = editor.readersOf(...editor.targets.value).map((agent) => editor.nameOf(agent));
  const orQuestion = undecided.length && !isTouch() ? ", or press Enter for the question" : "";
  return `Reply to ${readers.join(", ")}${orQuestion}…`;
}

export function ReplyField({ opened }: { opened: OpenThread }): VNode {
  const reading = opened.reading.value;
  const text = reading ? senderOf(reading.editor).outgoing.value.text : earlyWords.get(opened.id) ?? "";
  const field = useRef<HTMLTextAreaElement>(null);
  // A saved draft comes with the thread and goes before the early words, so the caret moves along with those.
  const { value = "", selectionStart = 0, selectionEnd = 0 } = field.current ?? {};
  useLayoutEffect(() => {
    const shift = text.length - value.length;
    if (shift && value) field.current?.setSelectionRange(selectionStart + shift, selectionEnd + shift);
  }, [reading]);
  function endHighlight(): void {
    if (reading) reading.currentId.value = null;
  }
  return (
    <textarea
      id="reply"
      ref={field}
      rows={1}
      dir="auto"
      aria-label="Reply"
      placeholder={reading ? placeholderOf(reading) : "Reply…"}
      value={text}
      onFocus={endHighlight}
      onPointerDown={endHighlight}
      onInput={({ currentTarget: { value: text } }) => {
        endHighlight();
        if (reading) reading.editor.unsent.write({ text }, TYPING_DELAY);
        else earlyWords.set(opened.id, text);
      }}
    />
  );
}
