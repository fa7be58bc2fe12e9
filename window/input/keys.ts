/** The one reader of the keyboard. It decides whether a key is text, a command or a slip. */
import { selectedPassages, selection } from "../composer/quote.ts";
import { attempt, dialog, showToast } from "../ui/overlays.ts";
import { type Command, COMMANDS, sendCommand } from "./commands.ts";
import { focusedField, highlightedTextField, leaveField } from "./focus.ts";
import { awaited, holdKeysFor, noteSurprise, PATIENCE, wasBlind } from "./pace.ts";
import {
  followsLetter,
  isLetter,
  isStray,
  noteDropped,
  noteTyped,
  runNoted,
  takeAsStray,
  TYPING_GAP,
} from "./stray_typing.ts";

const MODIFIERS = ["Shift", "Control", "Meta", "Alt", "AltGraph", "CapsLock"];
/** The keys that go to another thread. */
const TRAVELLING = ["j", "k", "e"];

/** The keys that came while the window was busy, oldest first. */
const held: KeyboardEvent[] = [];
/** The key of the last command, until another is pressed. */
let lastCommand: KeyboardEvent | undefined;

function isText({ key }: KeyboardEvent): boolean {
  return [...key].length === 1;
}

function isSend({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return key === "Enter" && (ctrlKey || metaKey);
}

function isBrowserShortcut(event: KeyboardEvent): boolean {
  const { ctrlKey, metaKey, altKey } = event;
  return (ctrlKey || metaKey || altKey) && !event.getModifierState("AltGraph") && !isSend(event);
}

/** A key that is held down or pressed again stays a command, also when it has led into a text question. */
function repeatsCommand({ key, repeat, timeStamp }: KeyboardEvent): boolean {
  if (key !== lastCommand?.key || dialog.peek()) return false;
  return repeat || (TRAVELLING.includes(key) && timeStamp - lastCommand.timeStamp < TYPING_GAP);
}

/** The field that takes the key. A highlighted text question takes any letter, wherever in its card the focus is. */
function fieldFor(event: KeyboardEvent): HTMLElement | null {
  const answerField = highlightedTextField();
  const field = focusedField() ?? (isText(event) && event.key !== " " ? answerField : null);
  const isQuote = (event.key === "q" || (event.key === "c" && selectedPassages().length)) &&
    selection.peek() && field === answerField;
  return isQuote ? null : field;
}

function run(command: Command, event: KeyboardEvent): "taken" {
  lastCommand = event;
  runNoted(event, () => {
    let result: unknown;
    // When a command fails, the keys that wait behind it were meant for a screen that never came.
    const done = attempt(() => result = command()).then((worked) => worked || noteSurprise());
    return result instanceof Promise ? holdKeysFor(done) : done;
  });
  return "taken";
}

/** Acts on a key, or says that it is the browser's to handle. */
function handle(event: KeyboardEvent): "taken" | "native" {
  const { key, repeat } = event;
  const command = dialog.peek() ? undefined : COMMANDS.get(key);
  if (command && repeatsCommand(event)) {
    return repeat && key !== "j" && key !== "k" ? "taken" : run(command, event);
  }
  lastCommand = undefined;
  if (isSend(event)) return dialog.peek() || repeat ? "taken" : run(sendCommand(event.shiftKey), event);

  const field = fieldFor(event);
  if (field) {
    if (key === "Escape" || (key === "Enter" && field.id === "search")) return run(leaveField, event);
    field.focus();
    noteTyped(event, field);
    return "native";
  }
  // A word that ends in "e" opens a dialog, and the space after it must not press that dialog's button.
  const endsWord = key === " " && dialog.peek() && followsLetter(event);
  if (endsWord || (isLetter(event) && !command) || (isStray(event) && (isText(event) || key === "Enter"))) {
    takeAsStray(event);
    return "taken";
  }
  const isForControl = key === "Enter" && document.activeElement?.matches("button, a:not([aria-current])");
  return !command || isForControl || repeat ? "native" : run(command, event);
}

/** Does for a held key what the browser would have done in a text field. */
function type(event: KeyboardEvent): void {
  if (event.key === "Backspace") document.execCommand("delete");
  else document.execCommand("insertText", false, event.key === "Enter" ? "\n" : event.key);
}

/** A key is dropped if its screen is long gone, or was never seen. Undo is about the thread that was left. */
function isStale(event: KeyboardEvent): boolean {
  return performance.now() - event.timeStamp > PATIENCE || (wasBlind(event) && event.key !== "z");
}

function release(): void {
  for (let event; !awaited.peek() && (event = held.shift());) {
    // Text is always kept, since the rest of its sentence could mean the opposite without it.
    const isTyping = fieldFor(event) && !isSend(event) && !repeatsCommand(event) &&
      (isText(event) || event.key === "Backspace" || event.target === focusedField());
    const isWord = isLetter(event) && !COMMANDS.has(event.key);
    if (isStale(event) && !isTyping && !isWord) noteDropped(event);
    // What a Send holds has to be on screen when it is pressed, so it is never done later.
    else if (isSend(event)) showToast("Not sent: the thread was not on screen yet. Check it, then Send.");
    else if (handle(event) === "native" && focusedField()) type(event);
  }
}

awaited.subscribe(release);

export function onKey(event: KeyboardEvent): void {
  // Safari ends a composition before its last keydown, which only the key code gives away.
  if (event.isComposing || event.keyCode === 229) return;
  if (MODIFIERS.includes(event.key) || isBrowserShortcut(event)) return;
  const isSearching = focusedField()?.id === "search" && !held.length && event.key !== "Enter";
  const canWait = isText(event) || ["Enter", "Escape", "Backspace"].includes(event.key);
  if (awaited.peek() && canWait && !isSearching && !dialog.peek()) {
    event.preventDefault();
    if (!event.repeat) held.push(event);
  } else if (handle(event) === "taken") event.preventDefault();
}
