/** The decisions that the view lists, and the person's changes to them. */
import { type Signal, signal } from "@preact/signals";
import { oneLine } from "../../../core/text.ts";
import type { Decision, DecisionList } from "../../../core/wire.ts";
import { dialog, showToast } from "../../basics/overlays.ts";
import { call } from "../../state/connection/api.ts";
import { Fetched } from "../../state/connection/fetched.ts";
import { projectId } from "../../state/place/address.ts";

export const PAGE = 100;

export const search: Signal<string> = signal("");
export const limit: Signal<number> = signal(PAGE);
/** What is typed and not saved, by the decision's id or the project's for a new one. It outlasts a look at a thread. */
export const typed: Signal<Record<string, string | undefined>> = signal({});

export function type(id: string, text: string | undefined): void {
  typed.value = { ...typed.peek(), [id]: text };
}

export const listed: Fetched<DecisionList> = new Fetched(() =>
  call("GET /decisions", {
    query: { project: projectId.peek(), q: search.peek(), limit: limit.peek(), machines: true },
  })
);

/** What was typed while it was being saved stays. */
async function save(id: string, write: (text: string) => Promise<unknown>): Promise<void> {
  const text = typed.peek()[id] ?? "";
  await write(text);
  await listed.refresh();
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
    await listed.refresh();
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
