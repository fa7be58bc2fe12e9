/** What the person does to a thread or a project, by key or by button. */
import { count, oneLine } from "../../core/text.ts";
import type { ProjectSummary } from "../../core/wire.ts";
import { post } from "../connection/api.ts";
import type { Editor } from "./editor.ts";
import { refreshList } from "../list/list.ts";
import { nextWaiting, noteOrder, open, openId, selectedId } from "../navigation/navigation.ts";
import { dialog, showToast, toast } from "../ui/overlays.ts";
import { loadThread } from "./editors.ts";

const CLOSING_WORDS =
  "I am closing this without an answer. This is not approval: do not go ahead with what depends on it.";

/** The threads that this tab resolved, newest last. */
const resolved: string[] = [];

async function leave(editor: Editor): Promise<void> {
  // The person may have gone elsewhere meanwhile.
  const going = openId.peek() === editor.id ? open(nextWaiting(editor.id)) : undefined;
  // With nothing left, Enter is for the next thread to arrive.
  if (!openId.peek()) selectedId.value = null;
  await Promise.all([going, refreshList()]);
  noteOrder();
}

/** Sends, and goes on to the next waiting thread. */
export async function send(editor: Editor, options?: { reopen: boolean }): Promise<boolean> {
  const { activeElement } = document;
  // The next keys are commands for the next thread, not more of this reply.
  if (activeElement instanceof HTMLElement) activeElement.blur();
  const sent = await editor.sender.send(options);
  const reading = loadThread(editor.id);
  if (!sent) {
    if (activeElement instanceof HTMLElement) activeElement.focus();
    return false;
  }
  showToast(`Sent: ${oneLine(editor.thread.peek().subject, 60)}`);
  await Promise.all([reading, leave(editor)]);
  return true;
}

export async function reopen(id: string): Promise<void> {
  await post(`messages/${id}/resolve`, { resolved: false });
  await refreshList();
  await open(id);
}

async function resolveNow(editor: Editor): Promise<void> {
  await post(`messages/${editor.target.peek().message_id}/resolve`, { resolved: true });
  resolved.push(editor.id);
  showToast(`Resolved: ${oneLine(editor.thread.peek().subject, 60)}`, undoResolve);
  await leave(editor);
}

export async function resolve(editor: Editor): Promise<void> {
  if (editor.thread.peek().resolved_by === "person") return;
  const stopped = editor.questions.peek().filter(({ stopped, state }) => stopped && state !== "closed");
  if (!stopped.length) return await resolveNow(editor);
  const idempotency_key = crypto.randomUUID();
  async function tell(): Promise<void> {
    // Skips address the reply to every session that is stopped.
    const questions = stopped.map((question) => {
      const { message_id, key } = question;
      return { message_id, key, revision: editor.pick(question).revision, answer: { skipped: true } };
    });
    await post(`messages/${editor.target.peek().message_id}/reply`, {
      idempotency_key,
      words: CLOSING_WORDS,
      questions,
    });
    await resolveNow(editor);
  }
  dialog.value = {
    title: "An agent is stopped on this",
    text: "It cannot go on until it hears from you. Tell it that no answer is coming?",
    actions: [{ label: "Tell it and resolve", tone: "primary", run: tell }, {
      label: "Resolve only",
      run: () => resolveNow(editor),
    }],
  };
}

export async function undoResolve(): Promise<void> {
  const id = resolved.at(-1);
  if (!id) return;
  await reopen(id);
  resolved.pop();
  toast.value = null;
}

function confirmDelete(what: string, text: string, path: string): void {
  async function run(): Promise<void> {
    const { deleted } = await post<{ deleted: string[] }>(`${path}/delete`);
    if (deleted.includes(openId.peek() ?? "")) await open(null);
    await refreshList();
    showToast(`Deleted the ${what}`);
  }
  dialog.value = {
    title: `Delete this ${what}?`,
    text: `${text} will be erased from disk. This cannot be undone.`,
    actions: [{ label: `Delete ${what}`, tone: "danger", run }],
  };
}

export function deleteThread(editor: Editor): void {
  confirmDelete(
    "thread",
    `“${oneLine(editor.thread.peek().subject, 80)}” and all its messages`,
    `threads/${editor.id}`,
  );
}

export function deleteProject({ id, name, threads }: ProjectSummary): void {
  confirmDelete(
    "project",
    `The ${count(threads, "thread")} of “${name}”, but none of the project's own files,`,
    `projects/${id}`,
  );
}
