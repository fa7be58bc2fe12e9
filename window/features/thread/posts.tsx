/** A thread's posts, with a marker for each fold and a divider above the first that is new. */
import { ChevronsUpDown } from "lucide-preact";
import { Fragment, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { LIMITS } from "../../../core/limits.ts";
import { isOpening, isReply } from "../../../core/posts.ts";
import { count } from "../../../core/text.ts";
import type { Fold } from "../../../core/wire.ts";
import { Found } from "../../basics/marks.tsx";
import { Button } from "../../basics/parts.tsx";
import { focusDrawn, followScroll } from "../../parts/focus/focus.ts";
import { readThread } from "../../state/threads/editors.ts";
import type { Reading } from "../../state/threads/reading.ts";
import { MessageView } from "./message.tsx";
import { useOnScreen } from "./on_screen.ts";
import { ReplyView } from "./reply.tsx";

/** Where a thread opens: at the first of these that it has. */
const STARTS = [
  ".hit mark",
  ".hit",
  ".divider",
  ".message.fresh",
  ".message:has(.current)",
  ".post:last-child",
];

/** New messages unfold from the top, as they are read, and earlier ones from the bottom. */
function FoldMarker({ reading, fold }: { reading: Reading; fold: Fold }): VNode {
  const { after, before, posts, unseen, asking } = fold;
  const isForward = after !== null && unseen + asking > 0;
  const part = posts > LIMITS.unfolded ? `${LIMITS.unfolded} of ` : "";
  return (
    <p class={`fold ${asking ? "hides-questions" : ""}`} data-last-seq={fold.last_seq}>
      <Button
        look="quiet"
        icon={ChevronsUpDown}
        label={`Show ${part}${count(posts, unseen ? "new message" : "earlier message")}`}
        run={() => readThread(reading.editor.id, isForward ? { after } : { before })}
      />
      {asking > 0 && <span class="tag accent">{asking} with a question</span>}
    </p>
  );
}

export function Posts({ reading }: { reading: Reading }): VNode {
  const { editor, hit, readSeq } = reading;
  const { messages, folds } = editor.thread.value;
  const foldsBefore = new Map(folds.map((fold) => [fold.before, fold]));
  const firstNew = editor.agentMessages.value.find(({ seq }) => seq > readSeq);
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const start = STARTS.map((selector) => scroller.current?.querySelector(selector)).find(Boolean);
    start?.scrollIntoView({ block: start.matches("mark") ? "center" : "start" });
    focusDrawn();
  }, []);
  useOnScreen(scroller, reading.seen);

  return (
    <div
      class="scroll messages"
      ref={scroller}
      tabIndex={0}
      role="group"
      aria-label="Messages"
      onScroll={followScroll}
    >
      {messages.filter((post) => !isOpening(post)).map((post) => {
        const fold = foldsBefore.get(post.message_id);
        const isHit = post.message_id === hit?.messageId;
        return (
          <Fragment key={post.message_id}>
            {fold && <FoldMarker reading={reading} fold={fold} />}
            {post === firstNew && post.message_id !== post.thread_id && <p class="divider">New</p>}
            <div class={`post ${isHit ? "hit" : ""}`}>
              <Found.Provider value={isHit ? hit.pattern : null}>
                {isReply(post)
                  ? <ReplyView editor={editor} reply={post} />
                  : <MessageView reading={reading} message={post} />}
              </Found.Provider>
            </div>
          </Fragment>
        );
      })}
    </div>
  );
}
