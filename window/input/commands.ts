/** What each key does. */
import type { Question } from "../../core/wire.ts";
import { quoteSelection } from "../composer/quote.ts";
import { viewed } from "../files/files.ts";
import { rows } from "../list/list.ts";
import { go, openId, query } from "../navigation/address.ts";
import { open, openSelected, step } from "../navigation/navigation.ts";
import { resolve, send, undoResolve } from "../thread/actions.ts";
import { deleteThread } from "../thread/delete.ts";
import { currentReading } from "../thread/open_thread.ts";
import type { Reading } from "../thread/reading.ts";
import { dialog } from "../ui/overlays.ts";
import { cardOf, focusIn, focusQuestion, focusReply, focusSearch } from "./focus.ts";

export type Command = () => unknown;

function inThread(run: (reading: Reading) => unknown): Command {
  return () => {
    const reading = currentReading();
    return reading ? run(reading) : undefined;
  };
}

/** A key that answers brings its question into view, so that nothing is answered unseen. */
function onQuestion(run: (question: Question, reading: Reading) => unknown): Command {
  return inThread((reading) => {
    const question = reading.current;
    if (!question) return;
    if (question.kind === "text") cardOf(question)?.scrollIntoView({ block: "nearest" });
    else focusQuestion(question);
    return run(question, reading);
  });
}

function move(reading: Reading, by: 1 | -1): void {
  const question = reading.neighbour(by);
  if (question) focusQuestion(question);
}

function pick(number: number): Command {
  return onQuestion((question, reading) => {
    const choice = question.choices[number - 1];
    if (number - 1 === question.choices.length) focusIn(question, ".typed");
    if (!choice) return;
    reading.editor.unsent.choose(question, choice.label);
    if (question.kind === "single") move(reading, 1);
  });
}

function enter(): Promise<void> | void {
  const isBesideSearch = query.peek() && rows.peek()[0] &&
    !rows.peek().some((row) => row.thread_id === openId.peek());
  if (!openId.peek() || isBesideSearch) return openSelected();
  const question = currentReading()?.current;
  if (question) focusIn(question, "input, textarea");
  else focusReply();
}

function escape(): Promise<void> | void {
  if (viewed.peek()) viewed.value = null;
  else if (openId.peek()) return open(null);
  else if (query.peek()) go({ q: "" });
}

export const sendCommand: Command = inThread(({ editor }) => send(editor));

export const COMMANDS: ReadonlyMap<string, Command> = new Map<string, Command>([
  ["j", () => step(1)],
  ["k", () => step(-1)],
  ["Enter", enter],
  ["Escape", escape],
  ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((number): [string, Command] => [`${number}`, pick(number)]),
  ["n", inThread((reading) => move(reading, 1))],
  ["p", inThread((reading) => move(reading, -1))],
  ["a", onQuestion((_, reading) => reading.takeRecommendations())],
  ["s", onQuestion((question, { editor }) => editor.unsent.toggleSkip(question))],
  ["r", focusReply],
  ["q", inThread(({ editor }) => quoteSelection(editor))],
  ["e", inThread(({ editor }) => resolve(editor))],
  ["z", undoResolve],
  ["#", inThread(({ editor }) => deleteThread(editor))],
  ["/", focusSearch],
  ["?", () => dialog.value = "help"],
]);
