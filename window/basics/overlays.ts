/** What shows beside the page: one dialog, and one toast. */
import { type Signal, signal } from "@preact/signals";
import { messageOf } from "../../core/errors.ts";

const TOAST_TIME = 6_000;

export interface Confirmation {
  title: string;
  text: string;
  warning?: string;
  actions: { label: string; tone?: "primary" | "danger"; run(): Promise<unknown> }[];
}

export interface Picture {
  name: string;
  src: string;
  /** Only of an SVG: the width in pixels at which its text has the size that was meant. */
  drawnWidth?: number;
}

export const dialog: Signal<
  "palette" | "settings" | "new_session" | "starts" | Confirmation | Picture | null
> = signal(
  null,
);
export const toast: Signal<{ text: string; undo?: () => Promise<void> } | null> = signal(null);

export function showToast(text: string, undo?: () => Promise<void>): void {
  const shown = toast.value = { text, undo };
  setTimeout(() => toast.peek() === shown && (toast.value = null), TOAST_TIME);
}

/** Runs something that the person asked for, and tells them if it fails. Resolves with whether it worked. */
export async function attempt(action: () => unknown): Promise<boolean> {
  try {
    return await action() !== false;
  } catch (error) {
    showToast(messageOf(error));
    return false;
  }
}

export function copy(text: string): Promise<boolean> {
  return attempt(async () => {
    await navigator.clipboard.writeText(text);
    showToast("Copied");
  });
}
