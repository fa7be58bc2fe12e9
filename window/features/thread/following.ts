import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isReply } from "../../../core/posts.ts";
import type { Message } from "../../../core/wire.ts";
import { focusedField, reveal } from "../../parts/focus/focus.ts";

export const LAST_POST = ".post:not(:has(~ .post))";

/** In pixels. */
const NEAR_END = 40;

function isAtEnd({ scrollHeight, scrollTop }: HTMLElement, height: number): boolean {
  return scrollHeight - scrollTop - height < NEAR_END;
}

/** In pixels from the top of the frame. */
function distanceTo(element: Element, frame: HTMLElement): number {
  return element.getBoundingClientRect().top - frame.getBoundingClientRect().top;
}

/** The end, or the start of the last post if that has not been passed, so that a long answer is read from its top. */
function scrollOn(frame: HTMLElement): void {
  const post = frame.querySelector(LAST_POST);
  const toPost = post ? distanceTo(post, frame) : -Infinity;
  const isWorking = frame.querySelector(".steps[open]:not([hidden])");
  frame.scrollBy(0, isWorking || toPost < -1 ? frame.scrollHeight : toPost);
}

/** A question that left the screen would lose the keys in mid-sentence. */
function questionBeingAnswered(): Element | null {
  return focusedField()?.value ? focusedField()!.closest(".question") : null;
}

/** Keeps a frame at its end whatever grows in it, until the person scrolls back or unfolds something. */
function followGrowth(frame: HTMLElement, follows: { current: boolean }): () => void {
  const present = frame.querySelector(".present")!;
  let [top, height, presentHeight] = [frame.scrollTop, frame.clientHeight, present.clientHeight];
  function follow(): void {
    if (isAtEnd(frame, height)) frame.scrollBy(0, height - frame.clientHeight);
    const [prompt, grown] = [frame.querySelector(".open-prompt"), present.clientHeight - presentHeight];
    [height, presentHeight] = [frame.clientHeight, present.clientHeight];
    // A prompt brings itself on screen, and then only keeps its place as steps come above it.
    // To follow anything below it would move another prompt's Allow under the pointer.
    if (prompt) {
      if (follows.current) frame.scrollBy(0, Math.max(0, Math.min(grown, distanceTo(prompt, frame))));
      return;
    }
    if (follows.current && !questionBeingAnswered()) scrollOn(frame);
    [follows.current, top] = [isAtEnd(frame, height), frame.scrollTop];
  }
  const sizes = new ResizeObserver(follow);
  function observe(): void {
    sizes.disconnect();
    for (const each of [frame, frame.querySelector(LAST_POST), present]) {
      if (each) sizes.observe(each);
    }
  }
  const posts = new MutationObserver(() => (observe(), follow()));
  posts.observe(frame, { childList: true });
  observe();
  const stop = new AbortController();
  frame.addEventListener("scroll", () => {
    follows.current = isAtEnd(frame, frame.clientHeight) || (follows.current && frame.scrollTop >= top);
    top = frame.scrollTop;
  }, stop);
  frame.addEventListener("click", ({ target }) => {
    if ((target as Element).closest("summary, .fold")) follows.current = false;
  }, stop);
  return () => {
    stop.abort();
    posts.disconnect();
    sizes.disconnect();
  };
}

/** As in a chat, a conversation that is read at its end follows what comes, and the person's own reply returns it there. */
export function useFollowing(
  scroller: RefObject<HTMLElement | null>,
  isConversation: boolean,
  last?: Message,
): void {
  const follows = useRef(false);
  useLayoutEffect(() => {
    const answering = questionBeingAnswered();
    if (answering) reveal(answering);
    else if (last && isReply(last)) follows.current = true;
  }, [last?.message_id]);
  useLayoutEffect(() => {
    if (!isConversation) return;
    follows.current = isAtEnd(scroller.current!, scroller.current!.clientHeight);
    return followGrowth(scroller.current!, follows);
  }, []);
}
