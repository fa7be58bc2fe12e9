/** Keeps the place in the open file for this tab, and returns to it after a reload or Forward. */
import { type Signal, useSignal, useSignalEffect } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { keyOf, returnedTo, viewed } from "../../state/place/viewed.ts";

/** What is not drawn has only an estimated height, so a place is counted from one of these and not from the top. */
const LANDMARK = ".part, .file-diff, .document .line-number";
/** In milliseconds: how long a place is held while what is around it gets its real height. */
const SETTLING_TIME = 2_000;
const INPUTS = ["wheel", "pointerdown", "keydown"];

interface Place {
  /** The index of a landmark, then of one inside that, and so on. */
  path: number[];
  /** Pixels from the top of the frame to the top of the last. */
  offset: number;
}

interface Kept<Value> {
  /** Only if the person is returning to the file. */
  earlier?: Value;
  keep(value: Value): void;
}

function keptAs<Value>(name: string): Kept<Value> {
  const file = viewed.peek();
  const key = `inbox.place/${file && keyOf(file)}/${name}`;
  if (returnedTo.peek() !== file) sessionStorage.removeItem(key);
  return {
    earlier: JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined,
    keep: (value) => sessionStorage.setItem(key, JSON.stringify(value)),
  };
}

/** A choice of how the open file shows, which its place depends on. */
export function useKeptChoice<Value>(name: string, initial: Value): Signal<Value> {
  const { earlier, keep } = useMemo(() => keptAs<Value>(name), []);
  const choice = useSignal(earlier ?? initial);
  useSignalEffect(() => keep(choice.value));
  return choice;
}

function landmarksIn(parent: Element): Element[] {
  const own = parent.closest(LANDMARK);
  return [...parent.querySelectorAll(LANDMARK)].filter((each) =>
    each.parentElement!.closest(LANDMARK) === own
  );
}

function placeIn(frame: Element): Place {
  const { top } = frame.getBoundingClientRect();
  const path: number[] = [];
  for (let last = frame;;) {
    const inside = landmarksIn(last);
    const index = inside.findIndex((each) => each.getBoundingClientRect().bottom > top);
    if (index < 0) {
      return { path, offset: path.length ? last.getBoundingClientRect().top - top : -frame.scrollTop };
    }
    path.push(index);
    last = inside[index]!;
  }
}

/** Goes as near as what is drawn allows, which has the rest drawn. Says whether the file shows at all. */
function approach(frame: Element | null, { path, offset }: Place): boolean {
  if (!frame?.querySelector(LANDMARK)) return false;
  let [last, depth] = [frame, 0];
  for (let next; (next = landmarksIn(last)[path[depth] ?? -1]); depth++) last = next;
  const isThere = depth === path.length && !last.matches(".undrawn");
  const distance = depth
    ? last.getBoundingClientRect().top - frame.getBoundingClientRect().top
    : -frame.scrollTop;
  frame.scrollTop += distance - (isThere ? offset : 0);
  return true;
}

export function useKeptPlace(viewer: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const [element, stop] = [viewer.current!, new AbortController()];
    const frame = (): Element | null => element.querySelector(".content.windowed");
    const { earlier, keep } = keptAs<Place>("scroll");
    let [held, shownAt] = [earlier, Infinity];
    function hold(now: number): void {
      if (now > shownAt + SETTLING_TIME || stop.signal.aborted) held = undefined;
      if (!held) return;
      if (approach(frame(), held)) shownAt = Math.min(shownAt, now);
      requestAnimationFrame(hold);
    }
    requestAnimationFrame(hold);
    const options = { capture: true, passive: true, signal: stop.signal };
    for (const type of INPUTS) {
      addEventListener(type, () => shownAt < Infinity && (held = undefined), options);
    }
    let noting = 0;
    function note(): void {
      noting ||= requestAnimationFrame(() => {
        noting = 0;
        const shown = frame();
        if (!held && shown?.isConnected) keep(placeIn(shown));
      });
    }
    element.addEventListener("scroll", note, options);
    // After a long jump the lines are drawn only once the scrolling is over.
    const drawing = new MutationObserver(note);
    drawing.observe(element, { childList: true, subtree: true });
    return () => {
      stop.abort();
      drawing.disconnect();
    };
  }, []);
}
