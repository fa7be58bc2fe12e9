/** A picture in a frame that scrolls. Zooming sets its width, so the wheel, the arrows and one finger pan it as they do any page. */
import { useSignal } from "@preact/signals";
import { ZoomIn, ZoomOut } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Picture } from "../../basics/overlays.ts";
import { Button } from "../../basics/parts.tsx";
import { READABLE_SCALE } from "./pictures.ts";

const STEP = 1.5;
const LARGEST_SCALE = 8;
/** With Ctrl or Cmd, as in the browser. */
const KEY_FACTORS: Record<string, number> = { "+": STEP, "=": STEP, "-": 1 / STEP };

interface Point {
  clientX: number;
  clientY: number;
}

function middleOf(element: Element): Point {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { clientX: left + width / 2, clientY: top + height / 2 };
}

function pinchOf({ touches }: TouchEvent): Point & { spread: number } | undefined {
  const [a, b] = [touches[0], touches[1]];
  return a && b && {
    clientX: (a.clientX + b.clientX) / 2,
    clientY: (a.clientY + b.clientY) / 2,
    spread: Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1,
  };
}

export function ZoomableView({ picture: { name, src, drawnWidth } }: { picture: Picture }): VNode {
  const [frame, image] = [useRef<HTMLDivElement>(null), useRef<HTMLImageElement>(null)];
  const scale = useSignal(1);
  const pinch = useRef<ReturnType<typeof pinchOf>>(undefined);
  const fullWidth = (): number => drawnWidth ?? (image.current!.naturalWidth || frame.current!.clientWidth);

  /** The scale at which all of it shows. */
  function fitting(): number {
    const { width, height } = image.current!.getBoundingClientRect();
    const { offsetWidth, offsetHeight } = frame.current!;
    return Math.min(1, Math.min(offsetWidth, offsetHeight * width / height || Infinity) / fullWidth());
  }
  /** What was at `from` on the screen ends up at `to`. */
  function zoomTo(wanted: number, from = middleOf(frame.current!), to = from): void {
    const before = image.current!.getBoundingClientRect();
    scale.value = Math.min(LARGEST_SCALE, Math.max(wanted, fitting()));
    image.current!.style.width = `${Math.floor(scale.value * fullWidth())}px`;
    const after = image.current!.getBoundingClientRect();
    const growth = after.width / before.width;
    frame.current!.scrollBy(
      after.left + (from.clientX - before.left) * growth - to.clientX,
      after.top + (from.clientY - before.top) * growth - to.clientY,
    );
  }
  function onLoad(): void {
    zoomTo(Math.min(1, Math.max(frame.current!.clientWidth / fullWidth(), drawnWidth ? READABLE_SCALE : 0)));
    frame.current!.scrollTo(0, 0);
  }
  /** A pinch on a trackpad comes as a wheel with Ctrl. */
  function onWheel(event: WheelEvent): void {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomTo(scale.value * Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 100), event);
  }
  function onTouch(event: TouchEvent): void {
    const [from, to] = [pinch.current, pinch.current = pinchOf(event)];
    if (to && event.cancelable) event.preventDefault();
    if (from && to && event.type === "touchmove") zoomTo(scale.value * to.spread / from.spread, from, to);
  }
  function onKeyDown(event: KeyboardEvent): void {
    const factor = event.key === "0" ? 0 : KEY_FACTORS[event.key];
    if (factor === undefined || !(event.ctrlKey || event.metaKey) || event.altKey) return;
    event.preventDefault();
    zoomTo(scale.value * factor);
  }
  function onPointerMove({ pointerId, movementX, movementY }: PointerEvent): void {
    if (image.current!.hasPointerCapture(pointerId)) frame.current!.scrollBy(-movementX, -movementY);
  }
  useLayoutEffect(() => {
    // Preact gets the names of these events wrong in a browser that started with no touch screen.
    for (const type of ["touchstart", "touchmove"] as const) {
      frame.current!.addEventListener(type, onTouch, { passive: false });
    }
    // The dialog gives the focus to its Close button, before or after this is drawn.
    queueMicrotask(() => frame.current?.closest("dialog") && frame.current.focus());
  }, []);
  return (
    <div class="zoomable" onKeyDown={onKeyDown}>
      <div class="line file-tools">
        <span class="count">{Math.round(scale.value * 100)}%</span>
        <Button look="icon" icon={ZoomOut} label="Zoom out" run={() => zoomTo(scale.value / STEP)} />
        <Button look="icon" icon={ZoomIn} label="Zoom in" run={() => zoomTo(scale.value * STEP)} />
        <Button look="quiet" label="Fit" run={() => zoomTo(0)} />
        <Button look="quiet" label="Actual size" run={() => zoomTo(1)} />
      </div>
      <div ref={frame} class="content" tabIndex={0} role="group" aria-label={name} onWheel={onWheel}>
        <img
          ref={image}
          src={src}
          alt={name}
          draggable={false}
          onLoad={onLoad}
          onDblClick={(event) => zoomTo(scale.value < 1 ? 1 : scale.value < 2 ? 2 : 0, event)}
          onPointerDown={({ pointerType, pointerId, button }) =>
            pointerType === "mouse" && !button && image.current!.setPointerCapture(pointerId)}
          onPointerMove={(event) => event.pointerType === "mouse" && onPointerMove(event)}
        />
      </div>
    </div>
  );
}
