/** Send, resolve and undo, by key or by button, and the step to the next thread that follows them. */
import { hasCode } from "../../../core/errors.ts";
import { CARRY_ON, CLOSING_WORDS } from "../../../core/reply_text.ts";
import { commandForm } from "../../../core/sessions/control.ts";
import type { AgentMessage, Question } from "../../../core/wire.ts";
import { dialog, showToast, toast } from "../../basics/overlays.ts";
import { call } from "../connection/api.ts";
import { refreshList } from "../lists/list.ts";
import type { Editor } from "../threads/editor.ts";
import { currentReading, openThread } from "../threads/open_thread.ts";
import { isEmpty } from "../threads/outgoing.ts";
import { Reading } from "../threads/reading.ts";
import { setResolved } from "../threads/resolved.ts";
import { senderOf } from "../threads/sender.ts";
import { watchTyping } from "../unsent/typing.ts";
import { sendAnswer } from "./answer_prompt.ts";
import { movingOnFrom } from "./move_on.ts";
import { openRow } from "./navigation.ts";
import { runCommand } from "./on_sessions.ts";
import { resume } from "./start.ts";

/** The threads that this tab resolved, newest last. */
const undoable = new Set<string>();

/** Sends what the composer shows, and after a reply goes on to the next waiting thread. With `now`, into the running turn. */
export async function send(reading: Reading, now = false): Promise<void> {
  const { editor, answering } = reading;
  reading.hasTyped = watchTyping();
  if (answering) return await sendAnswer(reading, answering);
  const { commands } = reading;
  if (commandForm(commands.text) && !commands.list.last.peek()) await commands.list.refresh();
  if (commands.chosen) return await runCommand(reading, commands.chosen);
  if (commands.offered.length) {
    return showToast("Not sent. Choose a command, or add a space to send this as text.");
  }
  const [sender, moveOn] = [senderOf(editor), movingOnFrom(editor.id, editor.isConversation)];
  if (await sender.send(now)) return await moveOn();
  const problem = sender.problem.peek();
  // The composer that says why is not on screen if the person has gone elsewhere.
  if (problem && currentReading()?.editor !== editor) showToast(`${editor.title}: ${problem.message}`);
}

/** The words are stored first, so that they are kept if the session does not come back. */
export async function resumeAndSend({ editor }: Reading): Promise<void> {
  if (await senderOf(editor).send()) await resume(editor.id);
}

/** Tells an agent whose turn failed to go on. However often it is pressed, it goes once for that turn. */
export async function carryOn({ id }: Editor, { message_id, seq }: AgentMessage): Promise<void> {
  const body = { idempotency_key: `carry on ${message_id}`, words: CARRY_ON, known_seq: seq };
  await call("POST /messages/:id/reply", { id, body });
}

export async function reopen(id: string): Promise<void> {
  const hasTyped = watchTyping();
  await setResolved(id, false);
  undoable.delete(id);
  if (toast.peek()?.undo) toast.value = null;
  await refreshList();
  if (currentReading()?.editor.id === id) await openThread.peek()?.refresh();
  else if (!hasTyped()) await openRow(id);
}

/** Reopens the last thread that was resolved and still exists. */
export async function undoResolve(): Promise<void> {
  for (const id of [...undoable].reverse()) {
    try {
      return await reopen(id);
    } catch (error) {
      if (!hasCode(error, "message_not_found")) throw error;
      undoable.delete(id);
    }
  }
}

async function resolveOnly(editor: Editor, knownSeq: number): Promise<void> {
  const moveOn = movingOnFrom(editor.id);
  await setResolved(editor.id, true, knownSeq);
  undoable.delete(editor.id);
  undoable.add(editor.id);
  showToast(`${editor.isConversation ? "Done" : "Resolved"}: ${editor.title}`, () => reopen(editor.id));
  await moveOn();
}

/** A reply cannot be taken back, so this has no undo. */
async function tellAndResolve(editor: Editor, knownSeq: number, stopped: Question[]): Promise<void> {
  const moveOn = movingOnFrom(editor.id);
  await editor.unsent.flush();
  // Skips address the reply to every session that is stopped.
  const questions = stopped.map((question) => {
    const { message_id, key } = question;
    return { message_id, key, revision: editor.unsent.pick(question).revision, answer: { skipped: true } };
  });
  const body = { idempotency_key: crypto.randomUUID(), words: CLOSING_WORDS, questions };
  await call("POST /messages/:id/reply", { id: stopped.at(-1)!.message_id, within: editor.id, body });
  try {
    await setResolved(editor.id, true, knownSeq);
    undoable.delete(editor.id);
  } catch (error) {
    if (!hasCode(error, "thread_changed")) throw error;
    return showToast("The agent was told. A new message came meanwhile, so the thread stays open.");
  }
  showToast(`Told the agent, and resolved: ${editor.title}`);
  await moveOn();
}

export async function resolve(editor: Editor): Promise<void> {
  if (senderOf(editor).guard.isFresh.peek()) return;
  const knownSeq = editor.knownSeq.peek();
  const stopped = editor.questions.peek().filter(({ stopped, state }) => stopped && state !== "closed");
  if (!stopped.length) return await resolveOnly(editor, knownSeq);
  dialog.value = {
    title: "An agent is stopped on this",
    text: "It cannot go on until it hears from you. Tell it that no answer is coming? That cannot be undone.",
    warning: isEmpty(senderOf(editor).outgoing.peek())
      ? undefined
      : "What you have picked or written here is not sent.",
    actions: [
      { label: "Tell it and resolve", tone: "primary", run: () => tellAndResolve(editor, knownSeq, stopped) },
      { label: "Resolve only", run: () => resolveOnly(editor, knownSeq) },
    ],
  };
}
