/** What the window and the terminal say of a session. */
import { lastLineOf } from "../prose.ts";
import type { Turn } from "../wire.ts";
import type { SessionSummary } from "./wire.ts";

/** The name by which the person tells a session from others. */
export function sessionLabel({ name, title }: Pick<SessionSummary, "name" | "title">): string {
  return title ? `${name}: ${title}` : name;
}

/** The line of its last words that is most likely to hold their point. */
export function lastLine({ last_words }: SessionSummary): string {
  return lastLineOf(last_words ?? "", 200);
}

/** Why a turn did not finish. It is empty for one that did. */
export function turnText({ outcome, error, resets_at }: Turn): string {
  const what = {
    finished: "",
    failed: "Failed",
    interrupted: "Interrupted",
    cut_off: "Cut off: its host has gone",
  };
  const resets = resets_at ? ` (the limit resets ${new Date(resets_at).toLocaleString()})` : "";
  return what[outcome] && `${what[outcome]}${error ? `: ${error}` : ""}${resets}`;
}

/** What the person is told once their answer to a prompt has been handed over. */
export function outcomeText({ name }: SessionSummary, confirmed: boolean): string {
  return confirmed
    ? `${name} took your answer.`
    : `Handed to ${name}, which has not confirmed it. Look at its terminal.`;
}

/** What the person is told when the request failed with no answer. Inbox never repeats an answer to a prompt by itself. */
export const MAYBE_UNANSWERED =
  "Your answer may not have arrived. If the prompt stays open, answer it again.";
