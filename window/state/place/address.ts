/** Where the window is. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";

/** `message` is the one that the search `q` found in `thread`. `file` is open beside it, and `reply` has that file if it is the person's. */
const FIELDS = ["view", "project", "q", "thread", "message", "file", "reply"] as const;

/** A field that is not set is empty. */
export type Address = Record<(typeof FIELDS)[number], string>;

export function addressIn(hash: string): Address {
  const given = new URLSearchParams(hash.slice(1));
  return Object.fromEntries(FIELDS.map((name) => [name, given.get(name) ?? ""])) as Address;
}

/** With `replaces`, Back skips the place that was left. */
export const address: Signal<Address & { replaces?: boolean }> = signal(addressIn(""));

export const projectId: ReadonlySignal<string> = computed(() => address.value.project);
export const query: ReadonlySignal<string> = computed(() => address.value.q);
export const openId: ReadonlySignal<string> = computed(() => address.value.thread);
/** The decisions take the place of both the list and the open row, so they give way to a row that is opened. */
export const showsDecisions: ReadonlySignal<boolean> = computed(() =>
  address.value.view === "decisions" && !openId.value
);
export const hitId: ReadonlySignal<string> = computed(() => address.value.message);
export const openFileKey: ReadonlySignal<string> = computed(() => address.value.file);

export function linkTo(place: Partial<Address>): string {
  const fields = `${new URLSearchParams(FIELDS.flatMap((name) => place[name] ? [[name, place[name]]] : []))}`;
  return fields ? `#${fields}` : "/";
}

export function go(change: Partial<Address>, { replaces = false } = {}): void {
  const [from, to] = [address.peek(), { ...address.peek(), ...change }];
  const leavesThread = to.thread !== from.thread || to.message !== from.message;
  address.value = { ...to, ...leavesThread && { file: change.file ?? "", reply: "" }, replaces };
}

export function showDecisions(): void {
  go({ view: "decisions", thread: "", message: "" });
}
