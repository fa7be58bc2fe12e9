import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { focusedField, reveal } from "../../parts/focus/focus.ts";

export const LAST_POST = ".post:not(:has(~ .post))";

/** In pixels. */
const NEAR_END = 40;

function isAtEnd({ scrollHeight, scrollTop }: HTMLElement, height: number): boolean {
  return scrollHeight - scrollTop - height < NEAR_END;
}

/** As in a chat, a conversation that is read at its end follows what comes, and stays there when the composer grows. */
export function useFollowing(
  scroller: RefObject<HTMLElement | null>,
  isConversation: boolean,
  lastId?: string,
): void {
  const follows = isConversation && scroller.current &&
    isAtEnd(scroller.current, scroller.current.clientHeight);
  useLayoutEffect(() => {
    // A question that left the screen would lose the keys in mid-sentence.
    const answering = focusedField()?.value && focusedField()?.closest(".question");
    if (answering) reveal(answering);
    else if (follows) scroller.current?.querySelector(LAST_POST)?.scrollIntoView({ block: "start" });
  }, [lastId]);
  useLayoutEffect(() => {
    const frame = scroller.current!;
    let height = frame.clientHeight;
    const resizes = new ResizeObserver(() => {
      if (isAtEnd(frame, height)) frame.scrollBy(0, height - frame.clientHeight);
      height = frame.clientHeight;
    });
    if (isConversation) resizes.observe(frame);
    return () => resizes.disconnect();
  }, []);
}

/** Keeps a frame at its end when something is added there, unless the person has scrolled away. */
export function useStayingAtEnd(frame: HTMLElement | null | undefined, lastId?: string): void {
  const follows = frame && isAtEnd(frame, frame.clientHeight) && !frame.querySelector(".open-prompt");
  useLayoutEffect(() => void (follows && frame.scrollTo(0, frame.scrollHeight)), [lastId]);
}
