/** Send, resolve and undo, by key or by button, and the step to the next thread that follows them. */
import { hasCode } from "../../core/errors.ts";
import { CLOSING_WORDS } from "../../core/reply_text.ts";
import { isEmptyDraft } from "../../core/states.ts";
import type { Question } from "../../core/wire.ts";
import { isEmpty } from "../composer/outgoing.ts";
import { senderOf, type SendOptions } from "../composer/sender.ts";
import { call } from "../connection/api.ts";
import { holdKeysFor, isRepeat } from "../input/pace.ts";
import { refreshList } from "../list/list.ts";
import { moveOn } from "../navigation/move_on.ts";
import { open } from "../navigation/navigation.ts";
import { dialog, showToast, toast } from "../ui/overlays.ts";
import type { Editor } from "./editor.ts";
import { currentReading, openThread } from "./open_thread.ts";
import { setResolved } from "./resolved.ts";

/** The threads that this tab resolved, newest last. */
const undoable = new Set<string>();

async function sendAndMoveOn(editor: Editor, options?: SendOptions): Promise<boolean> {
  const sender = senderOf(editor);
  if (!await sender.send(options)) {
    const problem = sender.problem.peek();
    // The composer that says why is not on screen if the person has gone elsewhere.
    if (problem && currentReading()?.editor !== editor) showToast(`${editor.title}: ${problem.message}`);
    return false;
  }
  const isStillWriting = !isEmptyDraft(editor.unsent.draft.value.peek());
  await (isStillWriting ? openThread.peek()?.refresh() : moveOn(editor.id, "send"));
  return true;
}

/** Sends, and goes on to the next waiting thread. Resolves with whether it did. */
export async function send(editor: Editor, options?: SendOptions): Promise<boolean> {
  return !isRepeat("send") && await holdKeysFor(sendAndMoveOn(editor, options));
}

export async function reopen(id: string): Promise<void> {
  await setResolved(id, false);
  undoable.delete(id);
  if (toast.peek()?.undo) toast.value = null;
  await refreshList();
  await (currentReading()?.editor.id === id ? openThread.peek()?.refresh() : open(id));
}

export function isUndoable(id: string): boolean {
  return undoable.has(id);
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
  await setResolved(editor.id, true, knownSeq);
  undoable.delete(editor.id);
  undoable.add(editor.id);
  showToast(`Resolved: ${editor.title}`, () => reopen(editor.id));
  await moveOn(editor.id, "resolve");
}

/** A reply cannot be taken back, so this has no undo. */
async function tellAndResolve(editor: Editor, knownSeq: number, stopped: Question[]): Promise<void> {
  await editor.unsent.flush();
  // Skips address the reply to every session that is stopped.
  const questions = stopped.map((question) => {
    const { message_id, key } = question;
    return { message_id, key, revision: editor.unsent.pick(question).revision, answer: { skipped: true } };
  });
  await call("POST /messages/:id/reply", {
    id: stopped.at(-1)!.message_id,
    within: editor.id,
    body: {
      idempotency_key: crypto.randomUUID(),
      words: CLOSING_WORDS,
      questions,
    },
  });
  try {
    await setResolved(editor.id, true, knownSeq);
    undoable.delete(editor.id);
  } catch (error) {
    if (!hasCode(error, "thread_changed")) throw error;
    return showToast("The agent was told. A new message came meanwhile, so the thread stays open.");
  }
  showToast(`Told the agent, and resolved: ${editor.title}`);
  await moveOn(editor.id, "resolve");
}

export async function resolve(editor: Editor): Promise<void> {
  if (isRepeat("resolve") || editor.thread.peek().resolved_by === "person") return;
  const knownSeq = editor.knownSeq.peek();
  const stopped = editor.questions.peek().filter(({ stopped, state }) => stopped && state !== "closed");
  if (!stopped.length) return await holdKeysFor(resolveOnly(editor, knownSeq));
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
