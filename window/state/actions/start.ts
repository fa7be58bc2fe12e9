/** Starts a session, or reopens one that has closed. */
import { type Signal, signal } from "@preact/signals";
import { hasCode } from "../../../core/errors.ts";
import type { Start } from "../../../core/sessions/starts.ts";
import { dialog, showToast } from "../../basics/overlays.ts";
import { call } from "../connection/api.ts";
import { startsByMachine } from "../lists/starts.ts";
import { editTask, type Task, task } from "../unsent/task.ts";
import { openRow } from "./navigation.ts";

export const isStarting: Signal<boolean> = signal(false);
/** The ids of the threads whose sessions are being reopened. */
export const resuming: Signal<ReadonlySet<string>> = signal(new Set());

/** Undefined if its host stopped on the way. The Inbox then has that start, with its screen and its task. */
async function unlessStopped<T>(starting: Promise<T>): Promise<T | undefined> {
  try {
    return await starting;
  } catch (error) {
    if (!hasCode(error, "start_failed")) throw error;
    await startsByMachine.refresh();
    if (!dialog.peek() || dialog.peek() === "new_session") dialog.value = "starts";
  }
}

export async function startSession({ machine, host, folder, worktree, words, key }: Task): Promise<void> {
  if (isStarting.peek()) return;
  if (!words.trim()) throw new Error("Write its task first.");
  if (worktree?.trim() === "") throw new Error("Name the new worktree's branch first.");
  isStarting.value = true;
  try {
    const body = { idempotency_key: key, host, folder, words, worktree: worktree?.trim() };
    const started = await unlessStopped(call("POST /sessions", { machine: machine || undefined, body }));
    if (task.peek().key === key) editTask({ machine, host, folder, words: "", worktree: null });
    if (!started) return;
    if (dialog.peek() !== "new_session") return showToast("The new session has started.");
    dialog.value = null;
    await openRow(started.thread_id);
  } finally {
    isStarting.value = false;
  }
}

export async function resume(id: string): Promise<void> {
  if (resuming.peek().has(id)) return;
  resuming.value = resuming.peek().union(new Set([id]));
  try {
    if (await unlessStopped(call("POST /threads/:id/resume", { id }))) {
      showToast("The session is open again.");
    }
  } finally {
    resuming.value = resuming.peek().difference(new Set([id]));
  }
}

/** Its task goes back into the form for a new session, so that nothing typed is lost. */
export async function cancelStart({ id, machine = "", host, folder, worktree, words }: Start): Promise<void> {
  const before = task.peek();
  const both = [...new Set([before.words, words])].filter(Boolean).join("\n\n");
  if (words) editTask({ machine, host, folder, worktree, words: both });
  try {
    await call("POST /starts/:id/cancel", { id });
  } catch (error) {
    // It has become a session, which has the task.
    if (hasCode(error, "not_found")) editTask(before);
    throw error;
  } finally {
    await startsByMachine.refresh();
  }
  dialog.value = words ? "new_session" : null;
}
