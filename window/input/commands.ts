/** What each key does. */
import { isDiff, isImage, isText } from "../../core/attachments.ts";
import type { Question } from "../../core/wire.ts";
import { commentOnSelection, quoteSelection } from "../composer/quote.ts";
import { viewed } from "../files/files.ts";
import { rows } from "../list/list.ts";
import { go, openId, query } from "../navigation/address.ts";
import { open, openSelected, step } from "../navigation/navigation.ts";
import { currentSet } from "../questions/current_set.ts";
import type { QuestionSet } from "../questions/question_set.ts";
import { reviewKeys } from "../review/review_keys.ts";
import { dismiss, sendAnswer, sendMessage } from "../sessions/actions.ts";
import { openPrompt } from "../sessions/open_prompt.ts";
import { openSession } from "../sessions/open_session.ts";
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

function move(by: 1 | -1): void {
  const question = currentSet()?.neighbour(by);
  if (question) focusQuestion(question);
}

/** A key that answers brings its question into view, so that nothing is answered unseen. */
function onQuestion(run: (question: Question, set: QuestionSet) => unknown): Command {
  return () => {
    const set = currentSet();
    const question = set?.current;
    if (!question || !set.takesKeys) return;
    if (question.kind === "text") cardOf(question)?.scrollIntoView({ block: "nearest" });
    else focusQuestion(question);
    return run(question, set);
  };
}

function pick(number: number): Command {
  return onQuestion((question, { picks }) => {
    const choice = question.choices[number - 1];
    if (number - 1 === question.choices.length) focusIn(question, ".typed");
    if (!choice) return;
    picks.choose(question, choice.label);
    if (question.kind === "single") move(1);
  });
}

function enter(): Promise<void> | void {
  const isBesideSearch = query.peek() && rows.peek()[0] &&
    !rows.peek().some((row) => row.thread_id === openId.peek());
  if (!openId.peek() || isBesideSearch) return openSelected();
  const question = currentSet()?.current;
  if (question) focusIn(question, "input, textarea");
  else focusReply();
}

/** Goes round the files of the newest message that has any, a diff first. */
function openNextFile({ editor }: Reading): void {
  const all = editor.agentMessages.peek().findLast(({ attachments }) => attachments.length)?.attachments ??
    [];
  const files = all.filter((file) => isText(file) || isImage(file)).sort((a, b) =>
    Number(isDiff(b)) - Number(isDiff(a))
  );
  viewed.value = files[(files.findIndex(({ id }) => id === viewed.peek()?.id) + 1) % files.length] ??
    viewed.peek();
}

function escape(): Promise<void> | void {
  if (viewed.peek()) viewed.value = null;
  else if (openId.peek()) return open(null);
  else if (query.peek()) go({ q: "" });
}

/** With `now`, into the running turn. */
export function sendCommand(now: boolean): Command {
  return () => {
    const [reading, prompt, session] = [currentReading(), openPrompt.peek(), openSession.peek()];
    if (reading) return send(reading.editor, { now });
    return prompt ? prompt.takesKeys && sendAnswer(prompt) : session && sendMessage(session, now);
  };
}

function resolveOrDismiss(): Promise<void> | undefined {
  const [reading, session] = [currentReading(), openSession.peek()];
  return reading ? resolve(reading.editor) : session ? dismiss(session) : undefined;
}

export const COMMANDS: ReadonlyMap<string, Command> = new Map<string, Command>([
  ["j", () => step(1)],
  ["k", () => step(-1)],
  ["Enter", enter],
  ["Escape", escape],
  ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((number): [string, Command] => [`${number}`, pick(number)]),
  ["n", () => move(1)],
  ["p", () => move(-1)],
  ["a", onQuestion(() => currentReading()?.takeRecommendations())],
  ["s", onQuestion((question, { picks, takes }) => takes.skip ? picks.toggleSkip(question) : undefined)],
  [
    "m",
    onQuestion((question, { picks, takes }) => takes.remember ? picks.toggleRemember(question) : undefined),
  ],
  ["r", focusReply],
  ["q", inThread(({ editor }) => quoteSelection(editor))],
  ["o", inThread(openNextFile)],
  ["]", () => reviewKeys.peek()?.stepFile?.(1)],
  ["[", () => reviewKeys.peek()?.stepFile?.(-1)],
  [".", () => reviewKeys.peek()?.stepHunk(1)],
  [",", () => reviewKeys.peek()?.stepHunk(-1)],
  ["v", () => reviewKeys.peek()?.toggleViewed?.()],
  ["c", () => void (commentOnSelection() || reviewKeys.peek()?.comment())],
  ["e", resolveOrDismiss],
  ["z", undoResolve],
  ["#", inThread(({ editor }) => deleteThread(editor))],
  ["/", focusSearch],
  ["?", () => dialog.value = "help"],
]);
