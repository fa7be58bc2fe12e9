/** The title, the favicon and the browser's notifications. */
import { effect, type Signal, signal } from "@preact/signals";
import { NOTIFICATION_INTERVAL, notificationText } from "../../core/notification.ts";
import { throttle } from "../../core/throttle.ts";
import { isReply, type Thread } from "../../core/wire.ts";
import { get } from "../connection/api.ts";
import { waitingCount } from "../list/projects.ts";
import { open } from "../navigation/navigation.ts";

const STORED_CHOICE = "inbox.notify";
/** Held by whichever tab has the focus, so that the tab which notifies can tell. */
const FOCUS_LOCK = "inbox.focus";

function isAllowed(): boolean {
  return localStorage.getItem(STORED_CHOICE) === "on" && globalThis.Notification?.permission === "granted";
}

export const notifying: Signal<boolean> = signal(isAllowed());

export async function setNotifying(on: boolean): Promise<void> {
  localStorage.setItem(STORED_CHOICE, on ? "on" : "off");
  notifying.value = on;
  if (on) await globalThis.Notification?.requestPermission();
  notifying.value = isAllowed();
  if (on && !notifying.peek()) {
    throw new Error("The browser blocks notifications for this address. Allow them in its site settings.");
  }
}

async function notify(threadIds: string[]): Promise<void> {
  const { held = [] } = await navigator.locks.query();
  if (held.some(({ name }) => name === FOCUS_LOCK)) return;
  const { thread } = await get<{ thread: Thread }>(`threads/${threadIds.at(-1)}?fold=true`);
  const agent = thread.messages.flatMap((message) => isReply(message) ? [] : message.author.name).at(-1) ??
    "";
  const { title, body } = notificationText(
    { agent, project: thread.project.name, subject: thread.subject },
    threadIds.length,
  );
  const notification = new Notification(title, { body });
  notification.onclick = () => {
    globalThis.focus();
    notification.close();
    void open(thread.thread_id);
  };
}

// The thread may be deleted, or the Inbox stopped, by the time its turn comes.
const notifyInTurn = throttle<string>(NOTIFICATION_INTERVAL, (ids) => notify(ids).catch(() => {}));

export function notifyOf(threadId: string): void {
  if (isAllowed()) notifyInTurn(threadId);
}

function favicon(waiting: number): string {
  const glyph = waiting
    ? `<text x="16" y="23" text-anchor="middle" font-family="sans-serif" font-weight="700" font-size="20" fill="#fff">${
      waiting > 9 ? "9+" : waiting
    }</text>`
    : '<path d="M7 17h5l2 3h4l2-3h5v7H7zM7 17l3-9h12l3 9" fill="none" stroke="#fff" stroke-width="2" stroke-linejoin="round"/>';
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="${
      waiting ? "#5348d8" : "#74747f"
    }"/>${glyph}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

function holdFocusLock(): void {
  void navigator.locks.request(
    FOCUS_LOCK,
    { mode: "shared" },
    () => document.hasFocus() && new Promise((blurred) => addEventListener("blur", blurred, { once: true })),
  );
}

export function keepAttention(): void {
  effect(() => {
    const waiting = waitingCount.value;
    document.title = waiting ? `(${waiting}) Inbox` : "Inbox";
    document.querySelector("link[rel=icon]")?.setAttribute("href", favicon(waiting));
  });
  holdFocusLock();
  addEventListener("focus", holdFocusLock);
}
