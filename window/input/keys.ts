/** The one reader of the keyboard. It decides whether a key is text, a command or a slip. */
import { selection } from "../composer/quote.ts";
import { attempt, dialog, showToast, toast } from "../ui/overlays.ts";
import { type Command, COMMANDS, sendCommand } from "./commands.ts";
import { focusedField, highlightedTextField, leaveField } from "./focus.ts";
import { awaited, holdKeysFor, noteSurprise, PATIENCE, wasBlind } from "./pace.ts";

/** Keys this many milliseconds apart are taken as one run of typing. */
const TYPING_GAP = 700;
const MODIFIERS = ["Shift", "Control", "Meta", "Alt", "AltGraph", "CapsLock"];

/** The keys that came while the window was busy, oldest first. */
const held: KeyboardEvent[] = [];
/** The last key that was text, and the field that took it, if one did. */
let typed: { at: number; field: HTMLElement | null } | undefined;
/** The key of the last command, until another is pressed. */
let commandKey: string | undefined;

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

/** Whether the person is in the middle of words that have no field: they never had one, or it has gone. */
function isStrayTyping({ timeStamp }: KeyboardEvent): boolean {
  return typed !== undefined && !typed.field?.isConnected && timeStamp - typed.at < TYPING_GAP;
}

function run(command: Command, { key }: KeyboardEvent): "taken" {
  [typed, commandKey] = [undefined, key];
  let result: unknown;
  // The keys after one that failed counted on it.
  const done = attempt(() => result = command()).then((worked) => worked || noteSurprise());
  if (result instanceof Promise) void holdKeysFor(done);
  return "taken";
}

function ignoreAsTyping({ timeStamp }: KeyboardEvent): "taken" {
  typed = { at: timeStamp, field: null };
  if (!toast.peek()) {
    showToast("That was not typed into a field. Press r to write a reply, or ? for all keys.");
  }
  return "taken";
}

/** Acts on a key, or says that it is the browser's to handle. */
function handle(event: KeyboardEvent): "taken" | "native" {
  const { key } = event;
  // A key that is held down stays what it was, also when it has led into a text question.
  if (event.repeat && key === commandKey) {
    return key === "j" || key === "k" ? run(COMMANDS.get(key)!, event) : "taken";
  }
  commandKey = undefined;
  if (isSend(event)) return dialog.peek() || event.repeat ? "taken" : run(sendCommand, event);

  const isQuote = key === "q" && selection.peek();
  if (
    isText(event) && !isQuote && !focusedField() &&
    !(key === " " && document.activeElement?.matches("button"))
  ) {
    highlightedTextField()?.focus();
  }
  const field = focusedField();
  if (field && !(isQuote && field.matches(".typed:placeholder-shown"))) {
    if (key === "Escape" || (key === "Enter" && field.id === "search")) return run(leaveField, event);
    typed = { at: event.timeStamp, field };
    return "native";
  }
  if (isStrayTyping(event) && (isText(event) || key === "Enter")) return ignoreAsTyping(event);
  const command = COMMANDS.get(key);
  if (!command && /^\p{L}$/u.test(key)) return ignoreAsTyping(event);
  const isForControl = key === "Enter" && document.activeElement?.matches("button, a:not([aria-current])");
  return !command || dialog.peek() || isForControl || event.repeat ? "native" : run(command, event);
}

/** Does for a held key what the browser would have done in a text field. */
function type(event: KeyboardEvent): void {
  if (event.key === "Backspace") document.execCommand("delete");
  else document.execCommand("insertText", false, event.key === "Enter" ? "\n" : event.key);
}

function release(): void {
  for (let event; !awaited.peek() && (event = held.shift());) {
    const staysText = focusedField() === event.target && !isSend(event);
    // Undo is about the thread that was left, so it needs no look at the next.
    const isStale = performance.now() - event.timeStamp > PATIENCE || (wasBlind(event) && event.key !== "z");
    if (isStale && !staysText) continue;
    // What a Send holds has to be on screen when it is pressed, so it is never done later.
    if (isSend(event)) showToast("Not sent: the thread was not on screen yet. Check it, then Send.");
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

/** The person has turned to the pointer, so their next key is no part of the last words. */
export function endTyping(): void {
  typed = undefined;
}
