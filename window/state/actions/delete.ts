/** Deleting a thread or a project, after asking. */
import { onMachine } from "../../../core/machines/names.ts";
import { count } from "../../../core/text.ts";
import type { ProjectSummary } from "../../../core/wire.ts";
import { dialog, showToast } from "../../basics/overlays.ts";
import { call } from "../connection/api.ts";
import { refreshList } from "../lists/list.ts";
import { labelOf } from "../lists/projects.ts";
import type { Editor } from "../threads/editor.ts";
import { forgetThreads } from "../threads/editors.ts";
import { currentReading } from "../threads/open_thread.ts";
import { openRow, rowsAfter, selectedId } from "./navigation.ts";

function confirmDelete(what: "thread" | "project", id: string, subject: string, warning?: string): void {
  async function run(): Promise<void> {
    const openId = currentReading()?.editor.id ?? "";
    const [next = null] = rowsAfter(openId);
    const { deleted } = await call(`POST /${what}s/:id/delete`, { id });
    forgetThreads(deleted);
    if (deleted.includes(openId)) {
      await openRow(null);
      selectedId.value = next;
    }
    await refreshList();
    showToast(`Deleted the ${what}`);
  }
  dialog.value = {
    title: `Delete this ${what}?`,
    text: `${subject} will be erased from disk. This cannot be undone.${
      what === "thread" ? " Decisions that you kept from it stay." : ""
    }`,
    warning,
    actions: [{ label: `Delete ${what}`, tone: "danger", run }],
  };
}

export function deleteThread({ id, title, thread }: Editor): void {
  const { project, answerable, resolved_by } = thread.peek();
  confirmDelete(
    "thread",
    id,
    `“${title}” in ${labelOf(project)}, with all its messages,`,
    answerable && !resolved_by
      ? `It has ${count(answerable, "open question")}. No agent will get an answer.`
      : undefined,
  );
}

export function deleteProject({ id, machine, root, threads, waiting }: ProjectSummary): void {
  confirmDelete(
    "project",
    id,
    `The ${count(threads, "thread")} and the decisions of ${
      onMachine(machine, root)
    }, but none of the project's own files,`,
    waiting
      ? `It has open questions in ${count(waiting, "thread")}. No agent will get an answer.`
      : undefined,
  );
}
