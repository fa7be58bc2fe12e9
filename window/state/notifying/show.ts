/** Shows one of the browser's notifications. */
import type { Notification as Words } from "../../../core/attention/wire.ts";
import { messageOf } from "../../../core/errors.ts";

/** In milliseconds. Some browsers show a notification and never say so. */
const ASSUMED_SHOWN_AFTER = 1_500;

/** Resolves with why it was not shown, or with null. */
export function showInBrowser({ title, body }: Words, onClick?: () => void): Promise<string | null> {
  return new Promise<string | null>((resolve) => {
    const shown = new Notification(title, { body });
    shown.onshow = () => resolve(null);
    shown.onerror = () => resolve("The browser did not show it.");
    shown.onclick = () => {
      shown.close();
      onClick?.();
    };
    setTimeout(resolve, ASSUMED_SHOWN_AFTER, null);
  }).catch(messageOf);
}
