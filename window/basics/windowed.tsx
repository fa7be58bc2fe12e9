/** Draws only those items of a long list that are near the screen. The rest is empty space of about their height. */
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Pixels above and below the screen that are drawn too. */
const MARGIN = 400;
const SETTLING_FRAMES = 6;

/** The element that is being scrolled to. */
let destination: Element | undefined;

/** What is around an element gets its real height only once it is drawn, which takes a few frames and can push it away. */
export function scrollTo(element: Element, block: ScrollLogicalPosition): void {
  destination = element;
  function follow(frames: number): void {
    if (destination !== element) return;
    element.scrollIntoView({ block });
    if (frames) requestAnimationFrame(() => follow(frames - 1));
  }
  follow(SETTLING_FRAMES);
}

interface PartProps {
  estimate(): number;
  isPinned: boolean;
  draw(): ComponentChildren;
}

function isInUse(part: Element): boolean {
  return part.contains(document.activeElement) || Boolean(getSelection()?.containsNode(part, true));
}

function Part({ estimate, isPinned, draw }: PartProps): VNode {
  const element = useRef<HTMLDivElement>(null);
  const height = useRef<number>(undefined);
  const [isNear, setNear] = useState(false);
  useLayoutEffect(() => {
    const part = element.current!;
    const observer = new IntersectionObserver((entries) => {
      const { isIntersecting, boundingClientRect } = entries.at(-1)!;
      height.current = boundingClientRect.height || undefined;
      setNear((was) => isIntersecting || (was && isInUse(part)));
    }, { root: part.closest(".windowed"), rootMargin: `${MARGIN}px` });
    observer.observe(part);
    // The observer reports only after the next frame, which would be blank.
    const { top, bottom } = part.getBoundingClientRect();
    setNear(top < innerHeight && bottom > 0);
    return () => observer.disconnect();
  }, []);
  return isNear || isPinned
    ? <div ref={element} class="part">{draw()}</div>
    : <div ref={element} class="part undrawn" style={{ height: `${height.current ??= estimate()}px` }} />;
}

interface Props<Item> {
  items: Item[];
  /** How many are drawn together. */
  size: number;
  heightOf(item: Item): number;
  draw(item: Item, index: number): VNode;
  /** The index of an item that is drawn wherever it is, so that it can be scrolled to. */
  pinned?: number;
}

/** It goes inside a scrolling element of the class `windowed`. */
export function Windowed<Item>({ items, size, heightOf, draw, pinned = -1 }: Props<Item>): VNode {
  const starts = Array.from({ length: Math.ceil(items.length / size) }, (_, i) => i * size);
  return (
    <>
      {starts.map((start) => (
        <Part
          key={start}
          isPinned={pinned >= start && pinned < start + size}
          estimate={() => items.slice(start, start + size).reduce((sum, item) => sum + heightOf(item), 0)}
          draw={() => items.slice(start, start + size).map((item, i) => draw(item, start + i))}
        />
      ))}
    </>
  );
}
