/** Every command, with what it acts on. The chords and the palette both read this list. */
import { isDiff, isImage, isText } from "../../core/attachments.ts";
import type { Attachment, Question } from "../../core/wire.ts";
import type { ChordName } from "../basics/chords.ts";
import { dialog } from "../basics/overlays.ts";
import { chooseFiles } from "../features/thread/attaching.ts";
import { focusReply, focusSearch, questionOnScreen, showQuestion } from "../parts/focus/focus.ts";
import { type ReviewKeys, reviewKeys } from "../parts/lines/review_keys.ts";
import { commentOnSelection, quoteSelection, selection } from "../parts/quoting/quote.ts";
import { deleteThread } from "../state/actions/delete.ts";
import { openRow, select } from "../state/actions/navigation.ts";
import { stopTurn } from "../state/actions/on_sessions.ts";
import { resolve, resumeAndSend, send, undoResolve } from "../state/actions/on_threads.ts";
import { showChanges } from "../state/actions/show_changes.ts";
import { go, openId, showDecisions } from "../state/place/address.ts";
import { viewed } from "../state/place/viewed.ts";
import { Editor } from "../state/threads/editor.ts";
import { currentReading } from "../state/threads/open_thread.ts";

export interface Command {
  label: string;
  chord?: ChordName;
  /** What the command would do now. It is undefined while there is nothing to do it to. */
  action(): (() => unknown) | undefined;
}

function command<Subject>(
  label: string,
  chord: ChordName | undefined,
  subjectOf: () => Subject | null | undefined | false,
  run: (subject: Subject) => unknown,
): Command {
  return {
    label,
    chord,
    action() {
      const subject = subjectOf();
      return subject ? () => run(subject) : undefined;
    },
  };
}

const always = (): true => true;
const editor = (): Editor | undefined => currentReading()?.editor;
const resolvable = (): Editor | false | undefined => currentReading()?.canResolve && editor();
function threadQuestion(): Question | undefined {
  return currentReading()?.asked.peek().find((question) => question === questionOnScreen());
}
const lines = (): ReviewKeys | null => reviewKeys.peek();

/** From anywhere else, the first step is into the highlighted question. */
function questionBeside(by: 1 | -1): Question | undefined {
  const reading = currentReading();
  const isInIt = document.activeElement?.closest(".question, dialog");
  return (isInIt ? reading?.neighbour(by) : undefined) ?? reading?.current ?? reading?.neighbour(by);
}

async function step(by: 1 | -1): Promise<void> {
  const id = await select(by);
  if (id) await openRow(id);
}

function back(): unknown {
  return viewed.peek() ? viewed.value = null : openId.peek() ? openRow(null) : go({ q: "" });
}

/** The file after the open one, among those of the newest message that has any. A diff comes first. */
function nextFile(): Attachment | undefined {
  const all = editor()?.agentMessages.peek().findLast(({ attachments }) => attachments.length)?.attachments ??
    [];
  const files = all.filter((file) => isText(file) || isImage(file)).sort((a, b) =>
    Number(isDiff(b)) - Number(isDiff(a))
  );
  return files[(files.findIndex(({ id }) => id === viewed.peek()?.id) + 1) % files.length];
}

function writeToNext(editor: Editor): void {
  const { addressable, targets } = editor;
  const at = addressable.findLastIndex((message) => editor.reaches(targets.peek(), message));
  editor.writeTo([addressable[(at + 1) % addressable.length]!]);
}

export function comment(): void {
  if (!commentOnSelection()) lines()?.comment();
}

export const COMMANDS: Command[] = [
  command("Next thread", "nextRow", always, () => step(1)),
  command("Previous thread", "previousRow", always, () => step(-1)),
  command("Send, and go to the next waiting thread", "send", currentReading, (reading) => send(reading)),
  command("Send now, into the running turn", "sendNow", currentReading, (reading) => send(reading, true)),
  command(
    "Resume the closed session, and send",
    undefined,
    () => currentReading()?.canResume && currentReading(),
    resumeAndSend,
  ),
  command("Stop the running turn", "stop", () => currentReading()?.canStop && currentReading(), stopTurn),
  command("New session", "newSession", always, () => dialog.value = "new_session"),
  command("Accept the warning above Send", "accept", currentReading, ({ guard }) => guard.accept()),
  command("Next question", "nextQuestion", () => questionBeside(1), showQuestion),
  command("Previous question", "previousQuestion", () => questionBeside(-1), showQuestion),
  command("Pick all recommendations", "recommended", currentReading, (each) => each.takeRecommendations()),
  command("Skip the question", "skip", threadQuestion, (each) => editor()?.unsent.toggleSkip(each)),
  command("Remember the answer", "remember", threadQuestion, (each) => editor()?.unsent.toggleRemember(each)),
  command("Write a reply", "reply", editor, focusReply),
  command("Write to another agent of the thread", "nextReader", editor, writeToNext),
  command("Quote the selected text", "quote", () => selection.peek() && editor(), quoteSelection),
  command("Attach a file", undefined, editor, ({ unsent }) => chooseFiles(unsent.uploads)),
  command("Open the next attached file", "openFile", nextFile, (file) => viewed.value = file),
  command(
    "Show the session's changes",
    "changes",
    () => currentReading()?.canShowChanges && currentReading(),
    showChanges,
  ),
  command("Next file of the diff", "nextFile", lines, (each) => each.stepFile?.(1)),
  command("Previous file of the diff", "previousFile", lines, (each) => each.stepFile?.(-1)),
  command("Next hunk", "nextHunk", lines, (each) => each.stepHunk(1)),
  command("Previous hunk", "previousHunk", lines, (each) => each.stepHunk(-1)),
  command("Comment on the marked or selected lines", "comment", () => selection.peek() ?? lines(), comment),
  command("Show the whole of the diff's file", undefined, lines, (each) => each.showWholeFile?.()),
  command("Tick the file as viewed", "viewed", lines, (each) => each.toggleViewed?.()),
  command("Resolve the thread, or be done with the turn", "resolve", resolvable, resolve),
  command("Undo the last resolve", "undo", always, undoResolve),
  command("Delete the thread", "delete", editor, deleteThread),
  command("Close the file, the thread or the search", "back", always, back),
  command("Search", "search", always, focusSearch),
  command("Show the decisions", undefined, always, showDecisions),
  command("Settings", undefined, always, () => dialog.value = "settings"),
];
