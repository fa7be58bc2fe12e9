/** What the window and the terminal say of a session. */
import { plainLine } from "../prose.ts";
import { oneLine, spelledOut } from "../text.ts";
import type { Prompt, Session } from "./wire.ts";

/** The name by which the person tells a session from others. */
export function sessionLabel({ name, title }: Pick<Session, "name" | "title">): string {
  return title ? `${name}: ${title}` : name;
}

/** One line for a list. */
export function promptTitle({ kind, questions, detail }: Prompt): string {
  return oneLine(
    `${questions[0]?.prompt} ${kind === "permission" ? spelledOut(detail.slice(0, 200)) : ""}`,
    200,
  );
}

/** The line of its last words that is most likely to hold their point. */
export function lastLine({ last_words }: Session): string {
  return plainLine(last_words?.split("\n").at(-1) ?? "", 200);
}

/** What the person is told once their answer to a prompt has been handed over. */
export function outcomeText({ name }: Session, confirmed: boolean): string {
  return confirmed
    ? `${name} took your answer.`
    : `Handed to ${name}, which has not confirmed it. Look at its terminal.`;
}

/** What the person is told when the request failed with no answer. Inbox never repeats an answer to a prompt by itself. */
export const MAYBE_UNANSWERED =
  "Your answer may not have arrived. If the prompt stays open, answer it again.";
