import type { VNode } from "preact";
import { currentReading } from "../../state/threads/open_thread.ts";

export function ReplyField(
  { placeholder, text, write }: { placeholder: string; text: string; write(text: string): void },
): VNode {
  function endHighlight(): void {
    const reading = currentReading();
    if (reading) reading.currentId.value = null;
  }
  return (
    <textarea
      id="reply"
      rows={1}
      dir="auto"
      aria-label="Reply"
      placeholder={placeholder}
      value={text}
      onFocus={endHighlight}
      onPointerDown={endHighlight}
      onInput={({ currentTarget }) => {
        endHighlight();
        write(currentTarget.value);
      }}
    />
  );
}
