/** Tells the server what this window is looking at, and shows the notifications that the server gives it. */
import { effect } from "@preact/signals";
import type { WindowReport } from "../../../core/attention/wire.ts";
import { coalesced } from "../../../core/coalesced.ts";
import { InboxError } from "../../../core/errors.ts";
import { isInFront } from "../../basics/screen.ts";
import { openRow } from "../../state/actions/navigation.ts";
import { key } from "../../state/connection/api.ts";
import { isAllowed, notifying } from "../../state/notifying/notifying.ts";
import { report, reportGone } from "../../state/notifying/presence.ts";
import { showInBrowser } from "../../state/notifying/show.ts";
import { currentReading, openThread } from "../../state/threads/open_thread.ts";

/** In milliseconds. The server forgets a look that is not renewed. */
const RENEW_EVERY = 10_000;

function lookedAt(): string | null {
  return isInFront() && currentReading()?.editor.id || null;
}

async function exchange(shown?: WindowReport["shown"]): Promise<void> {
  const { notification } = await report({ looks_at: lookedAt(), notifies: isAllowed(), shown });
  if (!notification) return;
  const failure = await showInBrowser(notification, () => {
    globalThis.focus();
    void openRow(notification.thread);
  });
  await exchange({ id: notification.id, failure });
}

export const reportWindow: () => Promise<void> = coalesced(async () => {
  try {
    if (key.peek()) await exchange();
  } catch (error) {
    // The banner shows an outage, and the window reports again once it is connected.
    if (!(error instanceof InboxError)) throw error;
  }
});

/** Reports every change until the signal aborts. */
export function keepReporting({ signal }: AbortController): void {
  const stop = effect(() => void [notifying.value, openThread.value?.reading.value, reportWindow()]);
  const renewals = setInterval(() => lookedAt() && reportWindow(), RENEW_EVERY);
  signal.addEventListener("abort", () => {
    stop();
    clearInterval(renewals);
  });
  for (const type of ["focus", "blur", "pageshow"]) addEventListener(type, reportWindow, { signal });
  for (const type of ["visibilitychange", "resume"]) {
    document.addEventListener(type, reportWindow, { signal });
  }
  addEventListener("pagehide", reportGone, { signal });
  document.addEventListener("freeze", reportGone, { signal });
}
