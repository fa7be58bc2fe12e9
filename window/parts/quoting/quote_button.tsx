import { MessageSquarePlus, Quote } from "lucide-preact";
import type { VNode } from "preact";
import { Button } from "../../basics/parts.tsx";
import type { Editor } from "../../state/threads/editor.ts";
import { commentOnSelection, isDragging, quoteSelection, selectedPassages, selection } from "./quote.ts";

/** Floats under selected text. */
export function QuoteButton({ editor }: { editor: Editor }): VNode | null {
  const box = selection.value?.getBoundingClientRect();
  if (!box || isDragging.value) return null;
  const style = {
    top: `${Math.min(box.bottom + 6, innerHeight - 44)}px`,
    left: `${Math.max(8, Math.min(box.left, innerWidth - 240))}px`,
  };
  return (
    // A press would otherwise clear the selection before the click.
    <div class="quoting" style={style} onMouseDown={(event) => event.preventDefault()}>
      <Button icon={Quote} label="Quote" chord="quote" run={() => quoteSelection(editor)} />
      {selectedPassages().at(-1)?.comment && (
        <Button icon={MessageSquarePlus} label="Comment" chord="comment" run={commentOnSelection} />
      )}
    </div>
  );
}
