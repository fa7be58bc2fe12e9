/** A double click on a control or a row is one press. Its second half would land on whatever the first put there. */
import { isTouch } from "../basics/screen.ts";

const CONTROL = "button, .row, label:has([type=radio], [type=checkbox]), [type=radio], [type=checkbox]";
/** In milliseconds and pixels. Not every browser counts taps as it counts clicks. */
const DOUBLE_TAP = { time: 500, distance: 10 };

/** The last press that counted, if it was on a control. */
let first: MouseEvent | null = null;
let isSecond = false;

function repeats({ timeStamp, clientX, clientY }: MouseEvent, press: MouseEvent): boolean {
  if (press.detail > 1) return true;
  return isTouch() && press.timeStamp - timeStamp < DOUBLE_TAP.time &&
    Math.hypot(press.clientX - clientX, press.clientY - clientY) < DOUBLE_TAP.distance;
}

export function onMouse(event: MouseEvent): void {
  const { type, target, detail } = event;
  if (type === "mousedown") {
    isSecond = first !== null && repeats(first, event);
    if (!isSecond) first = target instanceof Element && target.closest(CONTROL) ? event : null;
    // On the same words of a choice, the second half selects one of them.
    else if (target === first?.target && (target as Element).closest("label")) return;
  }
  // The click that a key makes has no count.
  if (!isSecond || !detail) return;
  event.preventDefault();
  event.stopPropagation();
}
