/** Whether this browser shows notifications. */
import { type Signal, signal } from "@preact/signals";

const STORED_CHOICE = "inbox.notify";

export function isAllowed(): boolean {
  return localStorage.getItem(STORED_CHOICE) === "on" && globalThis.Notification?.permission === "granted";
}

export const notifying: Signal<boolean> = signal(isAllowed());

// Another tab may switch them on or off.
addEventListener("storage", () => notifying.value = isAllowed());

export async function setNotifying(on: boolean): Promise<void> {
  localStorage.setItem(STORED_CHOICE, on ? "on" : "off");
  notifying.value = on;
  if (on) await globalThis.Notification?.requestPermission();
  notifying.value = isAllowed();
  if (on && !notifying.peek()) {
    throw new Error("The browser blocks notifications for this address. Allow them in its site settings.");
  }
}
