/** Measures which messages are on screen. */
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Seen } from "./seen.ts";

/** A message counts once this many pixels of it show, which is its author and a line. */
const ENOUGH = 60;

function seqsOnScreen(scroller: HTMLElement): number[] {
  const frame = scroller.getBoundingClientRect();
  return [...scroller.querySelectorAll<HTMLElement>("[data-seq]")].filter((message) => {
    const { top, bottom, height } = message.getBoundingClientRect();
    return Math.min(bottom, frame.bottom) - Math.max(top, frame.top) >= Math.min(height - 1, ENOUGH);
  }).map(({ dataset }) => Number(dataset.seq));
}

/** Tells `seen` after every drawing, scroll and resize, while the tab shows. */
export function useOnScreen(scroller: RefObject<HTMLElement | null>, seen: Seen): void {
  function look(): void {
    if (scroller.current && !document.hidden) seen.note(seqsOnScreen(scroller.current));
  }
  useLayoutEffect(look);
  useLayoutEffect(() => {
    const stop = new AbortController();
    const resizes = new ResizeObserver(look);
    resizes.observe(scroller.current!);
    scroller.current?.addEventListener("scroll", look, { signal: stop.signal });
    document.addEventListener("visibilitychange", look, { signal: stop.signal });
    return () => {
      stop.abort();
      resizes.disconnect();
    };
  }, []);
}
