/** Measures which messages are on screen. */
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { isInFront, isOnScreen } from "../../basics/screen.ts";
import type { Seen } from "../../state/threads/seen.ts";

function seqsOnScreen(scroller: HTMLElement): number[] {
  return [...scroller.querySelectorAll<HTMLElement>("[data-seq]")].filter((message) => isOnScreen(message))
    .map(({ dataset }) => Number(dataset.seq));
}

/** Tells `seen` after every drawing, scroll and resize, while the tab shows. */
export function useOnScreen(scroller: RefObject<HTMLElement | null>, seen: Seen): void {
  function look(): void {
    if (scroller.current && !document.hidden) seen.note(seqsOnScreen(scroller.current), isInFront());
  }
  useLayoutEffect(look);
  useLayoutEffect(() => {
    const stop = new AbortController();
    const resizes = new ResizeObserver(look);
    resizes.observe(scroller.current!);
    scroller.current?.addEventListener("scroll", look, { signal: stop.signal });
    document.addEventListener("visibilitychange", look, { signal: stop.signal });
    addEventListener("focus", look, { signal: stop.signal });
    return () => {
      stop.abort();
      resizes.disconnect();
    };
  }, []);
}
