/** A thread's posts, with a marker for each fold and a divider above the first that is new. */
import { ChevronsUpDown } from "lucide-preact";
import { Fragment, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { LIMITS } from "../../../core/limits.ts";
import { isOpening, isReply, isTyped } from "../../../core/posts.ts";
import { count } from "../../../core/text.ts";
import type { Fold } from "../../../core/wire.ts";
import { Found } from "../../basics/marks.tsx";
import { Button } from "../../basics/parts.tsx";
import { isTouch } from "../../basics/screen.ts";
import { focusedField, followScroll, restFocus } from "../../parts/focus/focus.ts";
import { readThread } from "../../state/threads/editors.ts";
import type { Reading } from "../../state/threads/reading.ts";
import { LAST_POST, useFollowing } from "./following.ts";
import { MessageView } from "./message.tsx";
import { useOnScreen } from "./on_screen.ts";
import { Present } from "./present.tsx";
import { ReplyView, TypedView } from "./reply.tsx";

/** Where a thread opens: at the first of these that it has. */
const STARTS = [
  ".hit mark",
  ".hit",
  ".divider",
  ".message.fresh",
  ".message:has(.current)",
  LAST_POST,
];

/** New messages unfold from the top, as they are read, and earlier ones from the bottom. */
function FoldMarker({ reading, fold }: { reading: Reading; fold: Fold }): VNode {
  const { after, before, posts, unseen, asking } = fold;
  const isForward = after !== null && unseen + asking > 0;
  const part = posts > LIMITS.unfolded ? `${LIMITS.unfolded} of ` : "";
  return (
    <p class={`line fold ${asking ? "hides-questions" : ""}`} data-last-seq={fold.last_seq}>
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
  const { messages, turns, folds } = editor.thread.value;
  const posts = [...messages.filter((post) => !isOpening(post)), ...turns].sort((a, b) => a.seq - b.seq);
  const foldsBefore = new Map(folds.map((fold) => [fold.before, fold]));
  const firstNew = editor.agentMessages.value.find(({ seq, turn }) => seq > readSeq && !turn);
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const start = STARTS.map((selector) => scroller.current?.querySelector(selector)).find(Boolean);
    start?.scrollIntoView({ block: start.matches("mark") ? "center" : "start" });
    const field = focusedField();
    // On a touch screen the person has tapped the reply box, so what they type next is meant for it.
    if (isTouch() && field?.id === "reply") reading.currentId.value = null;
    else if (!field?.value) restFocus();
  }, []);
  useFollowing(scroller, editor.isConversation, posts.at(-1));
  useOnScreen(scroller, reading.seen);

  return (
    <div
      class="scroll messages windowed"
      ref={scroller}
      tabIndex={0}
      role="group"
      aria-label="Messages"
      onScroll={followScroll}
    >
      {posts.map((post) => {
        const fold = foldsBefore.get(post.message_id);
        const isHit = post.message_id === hit?.messageId;
        return (
          <Fragment key={post.message_id}>
            {fold && <FoldMarker reading={reading} fold={fold} />}
            {post === firstNew && post.message_id !== post.thread_id && <p class="line divider">New</p>}
            <div class={`post ${isHit ? "hit" : ""}`}>
              <Found.Provider value={isHit ? hit.pattern : null}>
                {isReply(post)
                  ? <ReplyView editor={editor} reply={post} />
                  : isTyped(post)
                  ? <TypedView post={post} />
                  : <MessageView reading={reading} message={post} />}
              </Found.Provider>
            </div>
          </Fragment>
        );
      })}
      {editor.isConversation && <Present reading={reading} />}
    </div>
  );
}
