/** The one owner of the focus. A question is highlighted exactly while the focus is in its card. */
import { type Signal, signal } from "@preact/signals";
import type { Question } from "../../core/wire.ts";
import { currentSet } from "../questions/current_set.ts";
import { questionId } from "../unsent/savers.ts";

const TEXT_FIELD = "textarea, select, input:not([type=radio], [type=checkbox])";

export const focusedQuestionId: Signal<string | null> = signal(null);

function find(selector: string): HTMLElement | null {
  return document.querySelector(selector);
}

export function cardOf(question: Question): HTMLElement | null {
  return find(`[data-question="${CSS.escape(questionId(question))}"]`);
}

export function focusedField(): HTMLElement | null {
  return document.activeElement?.closest(TEXT_FIELD) ?? null;
}

/** The field of the highlighted question, if that is answered in text. */
export function highlightedTextField(): HTMLElement | null {
  return document.activeElement?.closest(".question.text:not(.locked)")?.querySelector(".typed") ?? null;
}

/** Call it whenever the focus has moved. */
export function noteFocus(): void {
  const card = document.activeElement?.closest<HTMLElement>(".question:not(.locked)");
  const id = focusedQuestionId.value = card?.dataset.question ?? null;
  const set = currentSet();
  if (id && set) set.currentId.value = id;
}

function isInView(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  const frame = find(".messages")?.getBoundingClientRect();
  return frame !== undefined && top < frame.bottom && bottom > frame.top;
}

/**
 * A text question's field takes the focus. Otherwise the card does, where Space and the arrows only scroll. So it is
 * for a field that is still out of view, until the first letter is typed.
 */
export function focusQuestion(question: Question, { scroll = true } = {}): void {
  const card = cardOf(question);
  const field = question.kind === "text" ? card?.querySelector("textarea") : null;
  (field && (scroll || isInView(field)) ? field : card)?.focus({ preventScroll: true });
  if (scroll) card?.scrollIntoView({ block: "nearest" });
  // A window in the background gets no focus event.
  noteFocus();
}

/** Goes to a control in a question's card. */
export function focusIn(question: Question, selector: string): void {
  cardOf(question)?.querySelector<HTMLElement>(selector)?.focus();
}

/** Goes to the button that unfolds the first question which is not drawn. */
export function focusFoldedQuestions(): void {
  find(".hides-questions .button")?.focus();
}

export function focusSearch(): void {
  find("#search")?.focus();
}

/** With `text`, the box has it at once, with the cursor at its end, for a key that comes before the next drawing. */
export function focusReply(text?: string): void {
  const box = document.querySelector<HTMLTextAreaElement>("#reply");
  if (box && text) box.value = text;
  box?.focus();
}

function focusMessages(): void {
  find(".messages")?.focus({ preventScroll: true });
}

/** Takes the focus into a thread that has just been drawn, unless the person is typing a search. */
export function enterThread(question?: Question): void {
  if (focusedField()?.id === "search") return;
  if (question) focusQuestion(question, { scroll: false });
  else focusMessages();
}

/** Leaves a text field for a place where keys are commands. */
export function leaveField(): void {
  focusedField()?.blur();
  const question = currentSet()?.current;
  enterThread(question?.kind === "text" ? undefined : question);
}

/** A control that was clicked gives the focus to its card, so that a later Space or arrow key does not work it. */
export function releaseClicked(card: HTMLElement): void {
  function release(): void {
    if (card.querySelector(":focus:not(:focus-visible)")) card.focus({ preventScroll: true });
  }
  release();
  // WebKit focuses the control of a label only after the click, and a quick key can come before a timer does.
  card.addEventListener("focusin", release);
  setTimeout(() => card.removeEventListener("focusin", release));
}
