/** The keyboard. */
import { deleteThread, resolve, send, undoResolve } from "../thread/actions.ts";
import type { Editor } from "../thread/editor.ts";
import { viewed } from "../files/files.ts";
import { query } from "../list/list.ts";
import { filter, open, openId, openSelected, step } from "../navigation/navigation.ts";
import { attempt, dialog } from "../ui/overlays.ts";
import { quoteSelection } from "../composer/quote.ts";
import { editors } from "../thread/editors.ts";

/** A key that waited longer than this for the one before it is dropped: its screen is long gone. */
const PATIENCE = 1_500;

export const SEND_KEY: string = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘ Enter" : "Ctrl Enter";

export const KEY_HELP: [keys: string[], does: string][] = [
  [["j", "k"], "Next and previous thread"],
  [["Enter"], "Open the thread, or go into its question"],
  [["Esc"], "Leave the field, the file, the thread or the search"],
  [["1–9"], "Pick a choice"],
  [["n", "p"], "Next and previous question"],
  [["a"], "Pick all recommendations"],
  [["s"], "Skip the question"],
  [["r"], "Write a reply"],
  [["q"], "Quote the selected text"],
  [[SEND_KEY], "Send, and go to the next waiting thread"],
  [["e"], "Resolve"],
  [["z"], "Undo the resolve"],
  [["#"], "Delete the thread"],
  [["/"], "Search"],
  [["?"], "This help"],
];

type Command = () => unknown;

function focus(selector: string): void {
  document.querySelector<HTMLElement>(selector)?.focus();
}

function withThread(run: (editor: Editor) => unknown): Command {
  return () => {
    const editor = editors.peek().get(openId.peek() ?? "");
    return editor ? run(editor) : undefined;
  };
}

/** A key that answers brings its question into view, so that nothing is answered unseen. */
function withQuestion(run: (editor: Editor) => unknown): Command {
  return withThread((editor) => {
    document.querySelector(".question.active")?.scrollIntoView({ block: "nearest" });
    return run(editor);
  });
}

function pick(number: number): Command {
  return withQuestion((editor) => {
    const question = editor.active;
    const choice = question?.choices[number - 1];
    if (question && choice) {
      editor.choose(question, choice.label);
      if (question.kind === "single") editor.move(1);
    } else if (number - 1 === question?.choices.length) focus(".question.active .typed");
  });
}

function enter(): Promise<void> | void {
  if (!openId.peek()) return openSelected();
  focus(document.querySelector(".question.active") ? ".question.active :is(input, textarea)" : "#reply");
}

function escape(): Promise<void> | void {
  if (viewed.peek()) return void (viewed.value = null);
  if (openId.peek()) return open(null);
  if (query.peek()) return filter({ q: "" });
}

const COMMANDS = new Map<string, Command>([
  ["j", () => step(1)],
  ["k", () => step(-1)],
  ["Enter", enter],
  ["Escape", escape],
  ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((number): [string, Command] => [`${number}`, pick(number)]),
  ["n", withThread((editor) => editor.move(1))],
  ["p", withThread((editor) => editor.move(-1))],
  ["a", withQuestion((editor) => editor.takeRecommendations())],
  ["s", withQuestion((editor) => editor.active && editor.toggleSkip(editor.active))],
  ["r", () => focus("#reply")],
  ["q", withThread(quoteSelection)],
  ["e", withThread(resolve)],
  ["z", undoResolve],
  ["#", withThread(deleteThread)],
  ["/", () => focus("#search")],
  ["?", () => dialog.value = "help"],
]);

function commandFor(event: KeyboardEvent): Command | undefined {
  // Safari ends a composition before its last keydown, which only the key code gives away.
  if (event.isComposing || event.keyCode === 229 || dialog.peek()) return undefined;
  const { target, key } = event;
  if (event.repeat && key !== "j" && key !== "k") return undefined;
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) return withThread((editor) => send(editor));
  if ((event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph")) {
    return undefined;
  }
  if (!(target instanceof HTMLElement)) return COMMANDS.get(key);
  if (target.matches("textarea, select, input:not([type=radio], [type=checkbox])")) {
    return key === "Escape" ? () => target.blur() : undefined;
  }
  if (key === "Enter" && target.matches("button, summary, a:not([aria-current])")) return undefined;
  return COMMANDS.get(key);
}

/** The commands that are still running, which resolves with whether the last one worked. */
let running: Promise<boolean> | null = null;

/** A key waits for the one before it, so that quick typing acts on the thread that it was meant for. */
export function onKey(event: KeyboardEvent): void {
  const command = commandFor(event);
  if (!command) return;
  event.preventDefault();
  const pressed = performance.now();
  const mine: Promise<boolean> =
    running?.then((worked) =>
      worked && performance.now() - pressed < PATIENCE && !dialog.peek() && attempt(command)
    ) ??
      attempt(command);
  running = mine;
  void mine.then(() => running === mine && (running = null));
}
