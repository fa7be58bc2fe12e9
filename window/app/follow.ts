/** Keeps the list and the open thread up to date, and reads no more than that takes. */
import { hasCode } from "../../core/errors.ts";
import { throttle } from "../../core/throttle.ts";
import { IS_DEVICE } from "../basics/screen.ts";
import { keepReporting, reportWindow } from "../features/notices/reporting.ts";
import { retryContents } from "../parts/files/files.ts";
import { followEvents, type StoredLine } from "../state/connection/events.ts";
import { listFailure, refreshList } from "../state/lists/list.ts";
import { connectedNames } from "../state/lists/machines.ts";
import { fetchedSessions } from "../state/lists/sessions.ts";
import { startsByMachine } from "../state/lists/starts.ts";
import { saveLeftovers, saveUnsaved } from "../state/threads/editors.ts";
import { openThread } from "../state/threads/open_thread.ts";
import { isOwnSave } from "../state/unsent/savers.ts";

/** In milliseconds: the least time between two reads for events, and the time to the next try of a read that failed. */
const TIMES = { betweenReads: 60, retry: 3_000 };

const refreshListSoon = throttle<void>(TIMES.betweenReads, refreshList);
const refreshSessionsSoon = throttle<void>(TIMES.betweenReads, fetchedSessions.refresh);
const refreshThreadSoon = throttle<void>(TIMES.betweenReads, () => openThread.peek()?.refresh());

function refreshAll(): void {
  refreshListSoon();
  refreshThreadSoon();
}

async function changed(line?: StoredLine, names?: string[]): Promise<void> {
  if (names?.some((name) => name === "starts" || name === "machines")) void startsByMachine.refresh();
  if (names?.includes("notifications")) void reportWindow();
  if (names?.join() === "notifications") return;
  if (names?.join() === "sessions") return refreshSessionsSoon();
  if (!line?.thread_id) return refreshAll();
  if ((line.kind === "draft" || line.kind === "picks") && await isOwnSave(line)) return;
  refreshListSoon();
  const opened = openThread.peek();
  const isOpen = line.thread_id === (opened?.reading.peek()?.editor.id ?? opened?.id);
  if (isOpen && line.kind !== "seen") refreshThreadSoon();
}

function connected(): void {
  refreshAll();
  void startsByMachine.refresh();
  void reportWindow();
  saveUnsaved();
  saveLeftovers();
  retryContents();
}

function retryFailed(): void {
  const failure = openThread.peek()?.failure.peek();
  if (listFailure.peek()) refreshListSoon();
  if (failure && !hasCode(failure, "thread_not_found")) refreshThreadSoon();
}

/** Follows the Inbox until the returned function is called. */
export function follow(key: string): () => void {
  const stop = new AbortController();
  const retries = setInterval(retryFailed, TIMES.retry);
  const handlers = { connected, changed };
  let stopEvents = followEvents(key, handlers, IS_DEVICE);
  function wake(): void {
    refreshAll();
    if (!IS_DEVICE) return;
    // A phone that slept may hold a stream that is dead and looks open, or hold it in a tab that is frozen.
    stopEvents();
    stopEvents = followEvents(key, handlers, true);
  }
  // A browser may freeze or close a tab that is hidden.
  document.addEventListener("visibilitychange", () => document.hidden ? saveUnsaved() : wake(), stop);
  addEventListener("online", wake, stop);
  const stopMachines = connectedNames.subscribe((names) => names && connected());
  saveLeftovers();
  keepReporting(stop);
  return () => {
    stop.abort();
    clearInterval(retries);
    stopEvents();
    stopMachines();
  };
}
