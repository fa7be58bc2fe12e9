/** A comment under its lines. One that is not sent yet is a field, saved as it is typed. */
import { Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { placeKey } from "../../../core/review/comments.ts";
import type { LineRange } from "../../../core/review/lines.ts";
import { controlsSpelledOut } from "../../../core/text.ts";
import { Button } from "../../basics/parts.tsx";
import { scrollTo } from "../../basics/windowed.tsx";
import { currentReading } from "../../state/threads/open_thread.ts";
import { type Comments, isSamePlace } from "../../state/unsent/comments.ts";
import { linesText } from "../quoting/passages.ts";
import type { Earlier, FileComments, Listed } from "./file_comments.ts";

/** The lines that an earlier comment quoted. They are open where nothing else shows what it is about. */
function Quoted({ earlier: { lines }, isOpen }: { earlier: Earlier; isOpen: boolean }): VNode {
  return (
    <details class="quoted" open={isOpen}>
      <summary class="count">The lines as they were</summary>
      <pre>{controlsSpelledOut(lines.join("\n"))}</pre>
    </details>
  );
}

function CommentBox(
  { all, placed: { place, range, sent, earlier } }: { all: Comments; placed: Listed },
): VNode {
  const box = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  const wanted = all.wanted.value;
  useLayoutEffect(() => {
    // An earlier comment is asked for by its own `now`, since a new one can stand on the same lines.
    if (!isSamePlace(place, wanted) && earlier?.now !== wanted) return;
    for (const fold of document.querySelectorAll("details")) fold.open ||= fold.contains(box.current);
    field.current?.focus({ preventScroll: true });
    scrollTo(box.current!, "nearest");
    all.wanted.value = null;
  }, [wanted]);

  function leave(): void {
    box.current?.closest<HTMLElement>(".windowed")?.focus({ preventScroll: true });
    all.end(place);
  }
  /** On a code host this key ends a comment, so here it must not send the whole review. Nor must its repeat. */
  function onKeyDown(event: KeyboardEvent): void {
    const isSend = event.key === "Enter" && (event.ctrlKey || event.metaKey);
    if (event.isComposing || !(isSend || event.key === "Escape")) return;
    event.stopPropagation();
    event.preventDefault();
    if (isSend) currentReading()?.guard.holdBack();
    leave();
  }
  const lines = linesText(range ?? place);
  return (
    <div class={`comment ${sent ? "sent" : ""}`} ref={box}>
      <p class="line">
        <span class="count">
          On {lines} · {earlier ? "Earlier review" : sent ? "Sent" : "Goes with Send"}
        </span>
        {earlier && (
          <span class={`tag ${earlier.isChanged ? "answered" : "unanswered"}`}>
            {earlier.isChanged ? "Changed since" : "Not changed since"}
          </span>
        )}
        {!sent && <Button look="quiet" label="Done" run={leave} />}
        {!sent && (
          <Button
            look="icon"
            icon={Trash2}
            label={`Delete the comment on ${lines}`}
            run={() => {
              all.write(place, "");
              leave();
            }}
          />
        )}
      </p>
      {earlier && (earlier.isChanged || !range) && <Quoted earlier={earlier} isOpen={!range} />}
      {sent ? <p class="as-typed" dir="auto">{sent}</p> : (
        <textarea
          ref={field}
          rows={2}
          dir="auto"
          aria-label={`Comment on ${lines}`}
          placeholder="Comment…"
          value={all.textAt(place) || (field.current?.value.trim() ? "" : field.current?.value)}
          onFocus={() => all.writingAt.value = place}
          onKeyDown={onKeyDown}
          onInput={({ currentTarget }) => all.write(place, currentTarget.value)}
        />
      )}
    </div>
  );
}

export function CommentBoxes({ all, placed }: { all: Comments; placed: Listed[] }): VNode {
  return (
    <>
      {placed.map((each, i) => (
        <CommentBox key={each.sent ? i : placeKey(each.place)} all={all} placed={each} />
      ))}
    </>
  );
}

/** The comments that have no line to stand at, for the top of their file. `isShown` says which lines a view has, if not all. */
export function StrayComments(
  { comments, isShown = () => true }: { comments?: FileComments; isShown?(range: LineRange): boolean },
): VNode | null {
  if (!comments) return null;
  const strays = comments.listed.value.filter(({ range }) => !range || !isShown(range));
  return <CommentBoxes all={comments.all} placed={strays.map((each) => ({ ...each, range: undefined }))} />;
}
