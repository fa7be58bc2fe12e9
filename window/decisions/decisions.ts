/** The decisions that the view lists, and the person's changes to them. */
import { type Signal, signal } from "@preact/signals";
import { coalesced } from "../../core/coalesced.ts";
import { messageOf } from "../../core/errors.ts";
import { lateText } from "../../core/machines/text.ts";
import { oneLine } from "../../core/text.ts";
import type { Decision, DecisionList } from "../../core/wire.ts";
import { call } from "../connection/api.ts";
import { projectId } from "../navigation/address.ts";
import { dialog, showToast } from "../ui/overlays.ts";

export const PAGE = 100;

export const listed: Signal<DecisionList | null> = signal(null);
export const failure: Signal<string | null> = signal(null);
export const search: Signal<string> = signal("");
export const limit: Signal<number> = signal(PAGE);
/** What is typed and not saved, by the decision's id or the project's for a new one. It outlasts a look at a thread. */
export const typed: Signal<Record<string, string | undefined>> = signal({});

export function type(id: string, text: string | undefined): void {
  typed.value = { ...typed.peek(), [id]: text };
}

export const refreshDecisions: () => Promise<void> = coalesced(async () => {
  const query = { project: projectId.peek(), q: search.peek(), limit: limit.peek(), machines: true };
  try {
    const found = listed.value = await call("GET /decisions", { query });
    failure.value = found.missing?.length ? lateText(found.missing) : null;
  } catch (error) {
    failure.value = messageOf(error);
  }
});

/** What was typed while it was being saved stays. */
async function save(id: string, write: (text: string) => Promise<unknown>): Promise<void> {
  const text = typed.peek()[id] ?? "";
  await write(text);
  await refreshDecisions();
  if (typed.peek()[id] === text) type(id, undefined);
}

export function addDecision(project: string): Promise<void> {
  return save(project, (text) => call("POST /decisions", { body: { project, text } }));
}

export function rewordDecision({ id }: Decision): Promise<void> {
  return save(id, (text) => call("POST /decisions/:id", { id, body: { text } }));
}

export function deleteDecision({ id, text }: Decision): void {
  async function run(): Promise<void> {
    await call("POST /decisions/:id/delete", { id });
    await refreshDecisions();
    showToast("Deleted the decision");
  }
  dialog.value = {
    title: "Delete this decision?",
    text: `“${
      oneLine(text, 200)
    }” will be erased from disk. Sessions that have started keep what they were told.`,
    actions: [{ label: "Delete decision", tone: "danger", run }],
  };
}
