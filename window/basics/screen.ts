/** What kind of screen the window is on, and what shows on it. */

/** The Inbox itself speaks plain HTTP, so a page with TLS has come through a proxy to the devices' port. */
export const IS_DEVICE: boolean = location.protocol === "https:";

/** A window that only shows, as on a second screen, is not being looked at. */
export function isInFront(): boolean {
  return !document.hidden && document.hasFocus();
}

export function isTouch(): boolean {
  return matchMedia("(hover: none)").matches;
}

/** Whether so many pixels of an element show in its scrolling frame. The default is a heading and a line. */
export function isOnScreen(element: Element, enough = 60): boolean {
  const { top, bottom, height } = element.getBoundingClientRect();
  const frame = element.closest(".scroll")!.getBoundingClientRect();
  return height > 0 &&
    Math.min(bottom, frame.bottom) - Math.max(top, frame.top) >= Math.min(height - 1, enough);
}
