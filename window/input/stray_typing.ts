/** Words that are typed where no field takes them. Their letters are no commands, not even the first few. */
import { isUndoable, reopen } from "../thread/actions.ts";
import { currentReading } from "../thread/open_thread.ts";
import { attempt, dialog, showToast } from "../ui/overlays.ts";

/** Keys less than this many milliseconds apart are one run of typing. */
export const TYPING_GAP = 700;

/** The last key that was text, and the field that took it, if one did. */
let typed: { at: number; field: HTMLElement | null } | undefined;
/** The letters of this run that were taken as commands, each with the way to take it back. */
let letters: { at: number; takeBack(): Promise<void> }[] = [];

export function isLetter({ key }: KeyboardEvent): boolean {
  return /^\p{L}$/u.test(key);
}

/** Returns the function that puts the open thread's picks and resolve back as they are now. */
function snapshot(): () => Promise<void> {
  const editor = currentReading()?.editor;
  const wasResolved = !editor || isUndoable(editor.id);
  const picks = editor?.questions.peek().map((question) => editor.unsent.pick(question))
    .map((field) => ({ field, value: field.value.peek() }));
  return async () => {
    for (const { field, value } of picks ?? []) if (field.value.peek() !== value) field.edit(value);
    if (!wasResolved && isUndoable(editor.id)) await reopen(editor.id);
  };
}

function lettersBefore({ timeStamp }: KeyboardEvent): typeof letters {
  return timeStamp - (letters.at(-1)?.at ?? -Infinity) < TYPING_GAP ? letters : [];
}

/** Runs a key's command, and keeps the way to take it back once it has ended. */
export function runNoted(event: KeyboardEvent, command: () => Promise<unknown>): void {
  const [before, putBack] = [lettersBefore(event), snapshot()];
  const done = command();
  typed = undefined;
  letters = isLetter(event) ? [...before, { at: event.timeStamp, takeBack: () => done.then(putBack) }] : [];
}

/** A letter that was dropped does nothing, but it keeps its word in one piece. */
export function noteDropped(event: KeyboardEvent): void {
  const last = lettersBefore(event).at(-1);
  if (last && isLetter(event)) last.at = event.timeStamp;
}

export function noteTyped({ timeStamp }: KeyboardEvent, field: HTMLElement): void {
  [typed, letters] = [{ at: timeStamp, field }, []];
}

/** The person has turned to the pointer, so their next key is no part of the last words. */
export function endTyping(): void {
  [typed, letters] = [undefined, []];
}

/** Whether the key goes on with words that have no field: they never had one, or it has gone. */
export function isStray({ timeStamp }: KeyboardEvent): boolean {
  return typed !== undefined && !typed.field?.isConnected && timeStamp - typed.at < TYPING_GAP;
}

/** Whether the key comes right after a letter that was a command. */
export function followsLetter(event: KeyboardEvent): boolean {
  return lettersBefore(event).length > 0;
}

/** Takes the key as part of such words, and takes back what their first letters did. */
export function takeAsStray(event: KeyboardEvent): void {
  const undone = lettersBefore(event).toReversed();
  const isFirst = !isStray(event);
  [typed, letters] = [{ at: event.timeStamp, field: null }, []];
  void attempt(async () => {
    if (undone.length) dialog.value = null;
    for (const { takeBack } of undone) await takeBack();
    if (isFirst) {
      showToast("That was not typed into a field, so it changed nothing. Press r to write a reply.");
    }
  });
}
