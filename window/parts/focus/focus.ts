/** The one owner of the focus. It rests in the field that typing belongs in, so that an input method works there too. */
import type { Question } from "../../../core/wire.ts";
import { isOnScreen, isTouch } from "../../basics/screen.ts";
import { viewed } from "../../state/place/viewed.ts";
import { currentReading } from "../../state/threads/open_thread.ts";
import { questionId } from "../../state/unsent/savers.ts";

const TEXT_FIELD = ":is(textarea, input:not([type=radio], [type=checkbox])):not([readonly])";

function find(selector: string): HTMLElement | undefined {
  return [...document.querySelectorAll<HTMLElement>(selector)].find((each) => each.getClientRects().length);
}

function cardWith(id: string | null | undefined): HTMLElement | undefined {
  return id ? find(`[data-question="${CSS.escape(id)}"]`) : undefined;
}

export function focusedField(): HTMLInputElement | null {
  return document.activeElement?.closest(TEXT_FIELD) ?? null;
}

/** The highlighted question, if it is on screen. No other takes a key. */
export function questionOnScreen(): Question | undefined {
  const question = currentReading()?.current;
  const card = question && cardWith(questionId(question));
  return card && isOnScreen(card) ? question : undefined;
}

/** Goes to the highlighted question, or else to the reply box, or else to the search. */
export function focusForTyping(): void {
  const [reading, question] = [currentReading(), questionOnScreen()];
  const id = reading?.currentId.peek() ?? null;
  const field = question
    ? cardWith(id)?.querySelector<HTMLElement>(".typed")
    : find("#reply") ?? find("#search");
  field?.focus({ preventScroll: true });
  // A question that is off screen keeps its highlight, for when it is scrolled to.
  if (reading) reading.currentId.value = id;
}

/** The same before anything is typed. On a touch screen that would raise the keyboard unasked. */
export function restFocus(): void {
  if (!isTouch() || focusedField()) focusForTyping();
}

/** The highlighted question has the focus only while it is on screen. */
export function followScroll(): void {
  const [field, card] = [focusedField(), cardWith(currentReading()?.currentId.peek())];
  if (!field || !card || card.matches(".locked")) return;
  if (card.contains(field) ? !isOnScreen(card, 1) : field.id === "reply" && !isTouch()) focusForTyping();
}

/** A permission's card floats over its command, so it is the two together that have to show. */
export function reveal(card: Element | undefined): void {
  (card?.closest(".open-prompt:has(.verdict)") ?? card)?.scrollIntoView({ block: "nearest" });
}

/** Goes to a question, also to one in the part of a long message that is not drawn yet. */
export function showQuestion(question: Question): void {
  // On a phone an open file takes the messages' place.
  if (!find(".messages")) viewed.value = null;
  currentReading()?.drawWhole(question.message_id);
  currentReading()?.highlight(question);
  // Those changes are drawn in a microtask.
  queueMicrotask(() => {
    reveal(cardWith(questionId(question)));
    restFocus();
  });
}

/** Goes to the button that unfolds the first question which is not drawn. */
export function focusFoldedQuestions(): void {
  find(".hides-questions .button")?.focus();
}

export function focusSearch(): void {
  find("#search")?.focus();
}

export function focusReply(): void {
  find("#reply")?.focus();
}

/** A control that was clicked gives the focus to its card's field, so that a later Space or arrow key does not work it. */
export function releaseClicked(card: HTMLElement): void {
  function release(): void {
    if (card.querySelector(":focus:not(:focus-visible)")) restFocus();
  }
  release();
  // WebKit focuses the control of a label only after the click, and a quick key can come before a timer does.
  card.addEventListener("focusin", release);
  setTimeout(() => card.removeEventListener("focusin", release));
}
