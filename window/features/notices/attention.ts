/** The title, the favicon and the browser's notifications. */
import { effect } from "@preact/signals";
import { InboxError } from "../../../core/errors.ts";
import { newsOfRow, NOTIFICATION_INTERVAL, notificationText } from "../../../core/notification.ts";
import { newsOfWait, watchOverdue } from "../../../core/sessions/overdue.ts";
import { type SessionWait, waitsOf } from "../../../core/sessions/waits.ts";
import { throttle } from "../../../core/throttle.ts";
import { openRow } from "../../state/actions/navigation.ts";
import { call } from "../../state/connection/api.ts";
import { waitingInAll } from "../../state/lists/projects.ts";
import { sessions } from "../../state/lists/sessions.ts";
import { isAllowed } from "../../state/notifying/notifying.ts";

/** Held by whichever tab has the focus, so that the tab which notifies can tell. */
const FOCUS_LOCK = "inbox.focus";

/** Shows a notification that opens a row, unless a tab has the focus. Tabs that show the same one share its tag. */
async function show(rowId: string, { title, body }: { title: string; body: string }): Promise<void> {
  const { held = [] } = await navigator.locks.query();
  if (held.some(({ name }) => name === FOCUS_LOCK)) return;
  const notification = new Notification(title, { body, tag: rowId });
  notification.onclick = () => {
    globalThis.focus();
    notification.close();
    void openRow(rowId);
  };
}

async function notify(threadIds: string[]): Promise<void> {
  const id = threadIds.at(-1)!;
  const { thread } = await call("GET /threads/:id", { id, query: { fold: true } });
  await show(thread.thread_id, notificationText(newsOfRow(thread), threadIds.length));
}

async function notifyOfWait(wait: SessionWait): Promise<void> {
  if (!isAllowed() || (!wait.prompt && !(await call("GET /settings")).finished_turn_notifications)) {
    return;
  }
  await show(wait.session.conversation_id, notificationText(newsOfWait(wait), 1));
}

// The thread may be deleted, or the Inbox stopped, by the time its turn comes.
const notifyInTurn = throttle<string>(
  NOTIFICATION_INTERVAL,
  (ids) => notify(ids).catch((error) => error instanceof InboxError || reportError(error)),
);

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
    const waiting = waitingInAll.value;
    document.title = waiting ? `(${waiting}) Inbox` : "Inbox";
    document.querySelector("link[rel=icon]")?.setAttribute("href", favicon(waiting));
  });
  const update = watchOverdue((wait) => notifyOfWait(wait).catch(reportError));
  sessions.subscribe((all) => update(waitsOf(all)));
  holdFocusLock();
  addEventListener("focus", holdFocusLock);
}
