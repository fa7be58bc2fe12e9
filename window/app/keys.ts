/** The one reader of the keyboard. A printable key is never a command: it only finds its field. */
import { chordOf, CHORDS, isTyping } from "../basics/chords.ts";
import { closeDialog } from "../basics/dialogs.tsx";
import { attempt, dialog } from "../basics/overlays.ts";
import { focusedField, focusForTyping, focusReply, restFocus, showQuestion } from "../parts/focus/focus.ts";
import { openSelected, select } from "../state/actions/navigation.ts";
import { openId } from "../state/place/address.ts";
import { currentReading } from "../state/threads/open_thread.ts";
import { COMMANDS, comment } from "./commands.ts";

/** In pixels, for an arrow key. */
const SCROLL_STEP = 48;

/** Puts the focus where the browser should insert what is being typed or pasted. */
export function findField(): void {
  if (focusedField()) return;
  closeDialog();
  if (!focusedField()) void attempt(comment);
  // A comment's box is drawn in a microtask, which still comes before the browser inserts the text.
  queueMicrotask(() => focusedField() || focusForTyping());
}

async function goIntoList(): Promise<void> {
  const before = openId.peek();
  await openSelected();
  if (openId.peek() === before) restFocus();
}

/** Enter moves on: from the list into a thread, from a question to the next, and from the last to the reply box. */
function enter(field: HTMLInputElement | null): (() => unknown) | undefined {
  const [focused, reading] = [document.activeElement, currentReading()];
  if (focused?.matches("button, a, summary, select")) return;
  if (field?.id === "search" || (!field && !openId.peek())) return goIntoList;
  if (reading?.current && focused?.closest(".question.current")) {
    const [question, next] = [reading.current, reading.neighbour(1)];
    return () => {
      reading.picksOf(question).change(question, {});
      // After a number at a permission, the reason can follow in the same field.
      return reading.picksOf(question).isPermission || (next ? showQuestion(next) : focusReply());
    };
  }
  const first = reading?.current ?? reading?.undecided[0];
  if (!field || (field.id === "reply" && !field.value)) return first ? () => showQuestion(first) : focusReply;
}

/** In a field that has no use for them, the arrows walk the list, or scroll what is open. */
function arrow(field: HTMLInputElement | null, by: 1 | -1, isPage: boolean): (() => unknown) | undefined {
  if (field?.id === "search" || (!openId.peek() && !field)) return isPage ? undefined : () => select(by);
  const frame = document.querySelector(".viewer .content") ?? document.querySelector(".messages");
  if (!frame || !field?.matches("#reply, .typed") || (field.value && !isPage)) return;
  return () => frame.scrollBy(0, by * (isPage ? frame.clientHeight - SCROLL_STEP : SCROLL_STEP));
}

function actionOf(event: KeyboardEvent): (() => unknown) | undefined {
  const chord = chordOf(event);
  if (chord === CHORDS.palette) return () => dialog.peek() ? closeDialog() : dialog.value = "palette";
  if (dialog.peek()) return;
  if (chord === "Enter") return enter(focusedField());
  const [, kind, way] = /^(Arrow|Page)(Up|Down)$/.exec(chord) ?? [];
  if (way) return arrow(focusedField(), way === "Up" ? -1 : 1, kind === "Page");
  const command = COMMANDS.find((each) => each.chord && CHORDS[each.chord] === chord);
  return command && (command.action() ?? (() => {}));
}

export function onKey(event: KeyboardEvent): void {
  // Space also presses a control or scrolls, and no sentence starts with it.
  if (isTyping(event)) return event.key === " " ? undefined : findField();
  // Firefox pastes where the focus was before the event `paste`.
  if (["Mod+V", "Mod+Shift+V", "Shift+Insert"].includes(chordOf(event))) return findField();
  // Safari ends a composition before its last keydown, which only the key code gives away.
  if (event.defaultPrevented || event.isComposing || event.keyCode === 229) return;
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down only travels.
  if (!event.repeat || /^(Arrow|Page|Alt\+[JKNP.,]$)/.test(chordOf(event))) void attempt(action);
}
