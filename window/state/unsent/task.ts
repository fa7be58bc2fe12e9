/** What the person has filled in for a new session. This browser keeps it until that session has it. */
import { type Signal, signal } from "@preact/signals";

const STORED = "inbox.task";

export interface Task {
  /** Empty for this machine. */
  machine: string;
  host: string;
  folder: string;
  /** The branch of a new worktree, or null for none. */
  worktree: string | null;
  words: string;
  /** It changes with the task, so that however often one task is sent, it starts one session. */
  key: string;
}

const EMPTY: Task = {
  machine: "",
  host: "",
  folder: "",
  worktree: null,
  words: "",
  key: crypto.randomUUID(),
};

export const task: Signal<Task> = signal({ ...EMPTY, ...JSON.parse(localStorage.getItem(STORED) ?? "{}") });

export function editTask(change: Partial<Task>): void {
  task.value = { ...task.peek(), ...change, key: crypto.randomUUID() };
  localStorage.setItem(STORED, JSON.stringify(task.peek()));
}
